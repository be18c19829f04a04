package io.catamount.server.internal.catreports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.TransformerConfigurationException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.sax.SAXTransformerFactory;
import javax.xml.transform.sax.TransformerHandler;
import javax.xml.transform.stream.StreamResult;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.AttributesImpl;

/**
 * Writes XML laid out as CAT does it, since scripts also read it line by line. It uses the JDK's SAX serializer, because
 * the StAX writer leaves tabs and line breaks in attributes unescaped.
 */
final class CatXml {
    private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";

    /** What XML 1.0 cannot hold, even escaped. */
    private static final Pattern FORBIDDEN =
            Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

    private final TransformerHandler out;
    private final String indent;

    private CatXml(TransformerHandler out, String indent) {
        this.out = out;
        this.indent = indent;
    }

    static byte[] page(String tag, CatElement root) {
        return write("", "   ", tag, root);
    }

    static byte[] model(String tag, CatElement root) {
        return write(DECLARATION, "", tag, root);
    }

    private static byte[] write(String preamble, String indent, String tag, CatElement root) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(preamble.getBytes(UTF_8));
        try {
            TransformerHandler out =
                    ((SAXTransformerFactory) TransformerFactory.newDefaultInstance()).newTransformerHandler();
            out.getTransformer().setOutputProperty(OutputKeys.METHOD, "xml");
            out.getTransformer().setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
            out.setResult(new StreamResult(bytes));
            out.startDocument();
            new CatXml(out, indent).element(tag, root, 0);
            out.endDocument();
        } catch (TransformerConfigurationException | SAXException e) {
            throw new IllegalStateException("the XML of " + tag + " could not be written", e);
        }
        bytes.write('\n');
        return bytes.toByteArray();
    }

    private void element(String tag, CatElement element, int depth) throws SAXException {
        AttributesImpl attributes = new AttributesImpl();
        for (CatElement.Part part : element.parts()) {
            if (part instanceof CatElement.Attribute attribute) {
                attributes.addAttribute(
                        "",
                        part.name(),
                        part.name(),
                        "CDATA",
                        allowed(attribute.value().toString()));
            }
        }
        out.startElement("", tag, tag, attributes);
        int written = 0;
        for (CatElement.Part part : element.parts()) {
            if (part instanceof CatElement.Text text) {
                written += texts(part.name(), List.of(text.value()), depth + 1);
            } else if (part instanceof CatElement.Texts texts) {
                written += texts(texts.tag(), texts.values(), depth + 1);
            } else if (part instanceof CatElement.Child child) {
                written += elements(part.name(), List.of(child.element()), depth + 1);
            } else if (part instanceof CatElement.Children children && children.wrapped()) {
                CatElement wrapper =
                        new CatElement().children(part.name(), children.tag(), children.elements().stream());
                written += elements(part.name(), List.of(wrapper), depth + 1);
            } else if (part instanceof CatElement.Children children) {
                written += elements(children.tag(), children.elements(), depth + 1);
            }
        }
        if (written > 0 || depth <= 1) {
            newLine(depth);
        }
        out.endElement("", tag, tag);
    }

    private int elements(String tag, List<CatElement> elements, int depth) throws SAXException {
        for (CatElement element : elements) {
            newLine(depth);
            element(tag, element, depth);
        }
        return elements.size();
    }

    private int texts(String tag, List<String> values, int depth) throws SAXException {
        for (String value : values) {
            newLine(depth);
            out.startElement("", tag, tag, new AttributesImpl());
            characters(allowed(value));
            out.endElement("", tag, tag);
        }
        return values.size();
    }

    private void newLine(int depth) throws SAXException {
        characters("\n" + indent.repeat(Math.max(0, depth - 1)));
    }

    private void characters(String text) throws SAXException {
        out.characters(text.toCharArray(), 0, text.length());
    }

    private static String allowed(String text) {
        return FORBIDDEN.matcher(text).replaceAll("\uFFFD");
    }
}
