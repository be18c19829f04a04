package io.catamount.catctl.catimport;

import static java.util.Objects.requireNonNullElse;

import io.catamount.common.internal.KeyLength;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Walks the elements of a document that may come from anywhere. It reads no DTD, and so no entity and nothing outside. */
final class XmlCursor {
    private static final int MAX_DEPTH = 32;
    private static final String LIMITS = "http://www.oracle.com/xml/jaxp/properties/";

    private final XmlText text;
    private final XMLStreamReader reader;
    private int depth;
    private boolean passedText;

    /** It stands at the root. The caller closes the stream. */
    XmlCursor(InputStream bytes) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        // Later JDKs count each escaped ampersand against these, and no other entity can be there.
        factory.setProperty(LIMITS + "totalEntitySizeLimit", 0);
        factory.setProperty(LIMITS + "maxGeneralEntitySizeLimit", 0);
        text = new XmlText(bytes);
        try {
            reader = factory.createXMLStreamReader(text);
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
        if (!nextChild()) {
            throw new ImportException("it is not XML");
        }
    }

    /** Enters the next child of the current element, or else leaves that element. */
    boolean nextChild() {
        passedText = false;
        while (true) {
            switch (nextEvent()) {
                case XMLStreamConstants.START_ELEMENT -> {
                    if (++depth > MAX_DEPTH) {
                        throw new ImportException("its elements are over " + MAX_DEPTH + " deep");
                    }
                    return true;
                }
                case XMLStreamConstants.END_ELEMENT, XMLStreamConstants.END_DOCUMENT -> {
                    depth--;
                    return false;
                }
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> passedText |= !reader.isWhiteSpace();
                default -> {}
            }
        }
    }

    /** Whether the last {@link #nextChild} went past any text. */
    boolean passedText() {
        return passedText;
    }

    /** Leaves the current element. */
    void skip() {
        while (nextChild()) {
            skip();
        }
    }

    /** The start of the text of an element that has no children, which it leaves. */
    String text() {
        StringBuilder content = new StringBuilder();
        for (int event = nextEvent(); event != XMLStreamConstants.END_ELEMENT; event = nextEvent()) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                throw problem("it stands where text belongs");
            }
            if (event == XMLStreamConstants.CHARACTERS && content.length() < KeyLength.MAX_CHARS) {
                content.append(reader.getText());
            }
        }
        depth--;
        return content.toString().strip();
    }

    /** Reads to the end, so that a document that is cut short or has a second root is refused. */
    void finish() {
        while (depth >= 0) {
            skip();
        }
    }

    private int nextEvent() {
        int event;
        try {
            event = reader.next();
        } catch (ImportException e) {
            throw e;
        } catch (XMLStreamException | RuntimeException e) {
            // The JDK's parser has no message for some faults, and then throws for that.
            throw malformed(e);
        }
        if (event == XMLStreamConstants.DTD) {
            throw new ImportException("it has a DOCTYPE, which is not read");
        }
        text.passedEvent();
        return event;
    }

    private static ImportException malformed(Exception failure) {
        if (failure instanceof XMLStreamException bad && bad.getNestedException() instanceof IOException cause) {
            return new ImportException(
                    cause instanceof CharacterCodingException ? "it is not XML in UTF-8" : "it breaks off: " + cause,
                    failure);
        }
        String where = failure instanceof XMLStreamException bad && bad.getLocation() != null
                ? " at line " + bad.getLocation().getLineNumber()
                : "";
        return new ImportException("it is not well-formed XML" + where, failure);
    }

    String name() {
        return reader.getLocalName();
    }

    Optional<String> attribute(String name) {
        return Optional.ofNullable(reader.getAttributeValue(null, name));
    }

    String required(String name) {
        return attribute(name).orElseThrow(() -> problem("it has no " + name));
    }

    Map<String, String> attributes() {
        Map<String, String> attributes = new LinkedHashMap<>();
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            String prefix = requireNonNullElse(reader.getAttributePrefix(i), "");
            attributes.put(
                    (prefix.isEmpty() ? "" : prefix + ":") + reader.getAttributeLocalName(i),
                    reader.getAttributeValue(i));
        }
        return attributes;
    }

    /** A fault of the element that was just entered. */
    ImportException problem(String complaint) {
        return new ImportException(
                "<" + name() + "> at line " + reader.getLocation().getLineNumber() + ": " + complaint);
    }
}
