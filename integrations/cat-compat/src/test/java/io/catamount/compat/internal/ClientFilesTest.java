package io.catamount.compat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dianping.cat.Cat;
import com.dianping.cat.configuration.client.entity.ClientConfig;
import com.dianping.cat.configuration.client.entity.Domain;
import io.catamount.client.internal.bridge.RawCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClientFilesTest {
    private static final String XML = """
            <?xml version="1.0" encoding="utf-8"?>
            <config mode="client" xmlns:xsi="http://www.w3.org/2001/XMLSchema" xsi:noNamespaceSchemaLocation="config.xsd">
              <!-- 生产环境 -->
              <servers>
                <server ip=" 127.0.0.1 " port="1" http-port="8080"/>
                <server ip="127.0.0.1" port="2" enabled="false"/>
                <server ip="::1"/>
              </servers>
            </config>
            """;

    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

    @TempDir
    Path home;

    @BeforeEach
    void useHome() throws IOException {
        System.setProperty("CAT_HOME", home.toString());
        System.setProperty("cat.close-millis", "0");
        Files.createDirectories(home.resolve("META-INF/cat"));
        Thread.currentThread()
                .setContextClassLoader(
                        new URLClassLoader(new URL[] {home.toUri().toURL()}, loader));
    }

    @AfterEach
    void restore() {
        List.of("CAT_HOME", "cat.domain", "cat.servers", "cat.close-millis").forEach(System::clearProperty);
        Thread.currentThread().setContextClassLoader(loader);
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,UTF-8,false",
        "UTF-8,UTF-8,true",
        "UTF-16,UTF-16LE,true",
        "UTF-16,UTF-16BE,true",
        "GBK,GBK,false",
        "gb2312,GB2312,false"
    })
    void readsXmlInTheEncodingThatItDeclares(String declared, String charset, boolean marked) throws IOException {
        String xml = XML.replace("utf-8", declared).replace("<servers>", "<domain id='商店'/><servers>");
        Files.write(
                home.resolve("client.xml"), ((marked ? "\uFEFF" : "") + xml.replace("\n", "\r\n")).getBytes(charset));

        assertThat(read().domain).isEqualTo("商店");
        assertThat(read().servers).isEqualTo("127.0.0.1:1,[::1]:2280");
    }

    @Test
    void xmlThatBeliesItsDeclarationIsRefusedWithTheCause() throws IOException {
        Files.write(home.resolve("client.xml"), XML.getBytes("GBK"));
        assertThatThrownBy(ClientFilesTest::read).hasMessageContainingAll("client.xml", "name the encoding");
        write("client.xml", "\n" + XML);
        assertThatThrownBy(ClientFilesTest::read).hasMessageContainingAll("client.xml, line 2", "must come first");
    }

    @Test
    void anApplicationsNameIsReadOrRefusedButNeverGarbled() throws IOException {
        Path file = home.resolve("META-INF/app.properties");
        for (byte[] saved :
                List.of("\uFEFFapp.name = shop \r\n".getBytes(UTF_8), "# 名\napp.name=shop".getBytes("GBK"))) {
            Files.write(file, saved);
            assertThat(read().domain).isEqualTo("shop");
        }
        for (String charset : List.of("GBK", "UTF-16")) {
            Files.write(file, "app.name=商店".getBytes(charset));
            assertThatThrownBy(ClientFilesTest::read).hasMessageContainingAll("app.properties", "save it as UTF-8");
        }
    }

    @Test
    void namesMayHaveAnyCaseAndAServerMayListAddresses() throws IOException {
        write("client.xml", "<Config><Domain ID='shop'/><Server IP='127.0.0.1, 127.0.0.2:3' Port='010'/></Config>");

        assertThat(read().domain + " " + read().servers).isEqualTo("shop 127.0.0.1:10,127.0.0.2:3");
    }

    @Test
    void aTildeInCatHomeIsTheHomeDirectory() throws IOException {
        write("client.xml", XML);
        System.setProperty(
                "CAT_HOME", "~/" + Path.of(System.getProperty("user.home")).relativize(home));

        assertThat(read().servers).startsWith("127.0.0.1:1,");
    }

    @Test
    void eachSourceOfTheDomainBeatsThoseAfterIt() throws IOException {
        write("client.xml", XML);
        assertThat(read().domain).isEqualTo("Unknown");
        write("META-INF/cat/client.xml", "<config><domain id='bundled'/></config>");
        assertThat(read().domain).isEqualTo("bundled");
        write("META-INF/app.properties", "app.name=商店");
        assertThat(read().domain).isEqualTo("商店");
        write("client.xml", "<config><domain id='machine' ip='192.0.2.7'/></config>");
        assertThat(read().domain + read().address).isEqualTo("machine192.0.2.7");
        System.setProperty("cat.domain", "property");
        assertThat(read().domain).isEqualTo("property");
        assertThat(new CompatSettings(new ClientConfig().addDomain(new Domain("code")), null).domain)
                .isEqualTo("code");
    }

    @Test
    void aPropertyRedirectsWithoutAnEditOfTheFile() throws IOException {
        write("client.xml", XML);
        System.setProperty("cat.servers", "127.0.0.1:3");

        assertThat(read().servers).isEqualTo("127.0.0.1:3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<config enabled='false'/>",
                "<config enabled='No'/>",
                "<config><domain id='shop' enabled='false'/></config>"
            })
    void aFileCanSwitchItOff(String xml) throws IOException {
        write("client.xml", xml);

        assertThat(read().enabled).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <config><servers></config>                     | line 1
            <config><server ip="a" port="http"/></config>  | a port must be a number, not "http"
            <!DOCTYPE config []><config/>                  | DOCTYPE
            <config enabled="flase"/>                      | true or false, not "flase"
            <config/>                                      | no domain is set
            """)
    void aBadFileIsNamedWithItsFault(String xml, String fault) throws IOException {
        write("client.xml", xml);

        assertThatThrownBy(ClientFilesTest::read).hasMessageContainingAll("client.xml", fault);
    }

    @Test
    void theFirstStartWinsUntilItIsDestroyed() throws IOException {
        io.catamount.client.Cat.install(RawCalls.disabled());
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Cat.initializeByDomain("bad", 70_000, 0, "127.0.0.1");
            assertThat(Cat.isInitialized()).isFalse();
            for (String domain : List.of("first", "second")) {
                Cat.initializeByDomain(domain, server.getLocalPort(), 0, "127.0.0.1");
                Cat.initializeByDomain("ignored", server.getLocalPort(), 0, "127.0.0.1");
                assertThat(Cat.getManager().getDomain()).isEqualTo(domain);
                Cat.destroy();
                assertThat(Cat.getManager().isCatEnabled()).isFalse();
            }
        }
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(home.resolve(name), text);
    }

    private static CompatSettings read() {
        return new CompatSettings(new ClientConfig(), null);
    }
}
