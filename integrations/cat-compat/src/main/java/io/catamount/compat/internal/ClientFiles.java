package io.catamount.compat.internal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.dianping.cat.configuration.client.entity.ClientConfig;
import com.dianping.cat.configuration.client.entity.Domain;
import com.dianping.cat.configuration.client.entity.Server;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URL;
import java.util.Properties;
import java.util.concurrent.Callable;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads CAT's files, however an editor saved them. A bad one gives an {@link IllegalArgumentException} that names it. */
final class ClientFiles {
    private static final int MAX_BYTES = 1 << 20;

    private ClientFiles() {}

    static ClientConfig clientXml(File file) {
        return parse(file, textOf(file, () -> new FileInputStream(file)));
    }

    /** Where applications named their domain before there was {@code app.properties}. */
    static ClientConfig bundledClientXml() {
        URL url = resource("META-INF/cat/client.xml");
        return url == null ? new ClientConfig() : parse(url, textOf(url, url::openStream));
    }

    /** Empty if there is none. */
    static String applicationName() {
        URL url = resource("META-INF/app.properties");
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(url == null ? "" : textOf(url, url::openStream)));
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException("META-INF/app.properties: " + e.getMessage(), e);
        }
        return properties.getProperty("app.name", "").trim();
    }

    private static @Nullable URL resource(String name) {
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        URL url = application == null ? null : application.getResource(name);
        return url != null ? url : ClientFiles.class.getResource("/" + name);
    }

    private static String textOf(Object source, Callable<InputStream> open) {
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        try (InputStream in = open.call()) {
            byte[] chunk = new byte[4_096];
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                read.write(chunk, 0, count);
                if (read.size() > MAX_BYTES) {
                    throw new IOException("it is over 1 MB");
                }
            }
        } catch (Exception e) {
            throw new IllegalArgumentException(source + " cannot be read: " + e.getMessage(), e);
        }
        byte[] bytes = read.toByteArray();
        boolean wide = bytes.length > 0 && (bytes[0] & 0xFE) == 0xFE;
        return new String(bytes, wide ? UTF_16 : UTF_8).replace("\uFEFF", "").trim();
    }

    private static ClientConfig parse(Object source, String text) {
        try {
            if (text.contains("<!DOCTYPE")) {
                throw new IllegalArgumentException("a DOCTYPE is not allowed");
            }
            DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
            // The default handler would print to standard error.
            parser.setErrorHandler(new DefaultHandler());
            return toConfig(
                    parser.parse(new InputSource(new StringReader(text))).getDocumentElement());
        } catch (SAXParseException e) {
            throw new IllegalArgumentException(source + ", line " + e.getLineNumber() + ": " + e.getMessage(), e);
        } catch (SAXException | IOException | ParserConfigurationException | IllegalArgumentException e) {
            throw new IllegalArgumentException(source + ": " + e.getMessage(), e);
        }
    }

    private static ClientConfig toConfig(Element root) {
        ClientConfig config = new ClientConfig().setEnabled(isEnabled(root));
        NodeList elements = root.getElementsByTagName("*");
        for (int i = 0; i < elements.getLength(); i++) {
            Element element = (Element) elements.item(i);
            String ip = element.getAttribute("ip").trim();
            String port = element.getAttribute("port").trim();
            if (element.getTagName().equals("domain")) {
                config.addDomain(
                        new Domain(element.getAttribute("id").trim()).setIp(ip).setEnabled(isEnabled(element)));
            } else if (element.getTagName().equals("server")) {
                if (!port.matches("\\d{0,5}")) {
                    throw new IllegalArgumentException("a port must be a number, not \"" + port + "\"");
                }
                Server server = new Server(ip).setEnabled(isEnabled(element));
                config.addServer(port.isEmpty() ? server : server.setPort(Integer.parseInt(port)));
            }
        }
        return config;
    }

    private static boolean isEnabled(Element element) {
        return !element.getAttribute("enabled").trim().equalsIgnoreCase("false");
    }
}
