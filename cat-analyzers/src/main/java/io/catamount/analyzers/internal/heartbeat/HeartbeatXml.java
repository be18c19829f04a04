package io.catamount.analyzers.internal.heartbeat;

import io.catamount.analyzers.internal.cells.GaugeReadings;
import io.catamount.common.internal.KeyLength;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** The XML of one heartbeat, as it was sent. Readings are by group and name; one that is no number is NaN. */
final class HeartbeatXml {
    /** Old clients put a dump of all threads inside. */
    private static final int MAX_CHARS = 4 << 20;

    private static final int MAX_DEPTH = 16;
    private static final int MAX_ENTRIES = 2_000;

    /** From {@code <extension id=GROUP><extensionDetail id=NAME value=…>}, which every client has. */
    final Map<List<String>, Double> extensions = new LinkedHashMap<>();

    /** The fixed elements of Java and C#, by element and attribute, and then the name of the collector or volume. */
    final Map<List<String>, Double> fixed = new LinkedHashMap<>();

    /** Versions and the like. */
    final Map<String, String> texts = new LinkedHashMap<>();

    /** Whether there were more entries than are kept. */
    boolean cut;

    private HeartbeatXml() {}

    /** Null if it is no well-formed {@code <status>} within the limits. */
    static @Nullable HeartbeatXml parse(String xml) {
        if (xml.length() > MAX_CHARS || xml.contains("<!DOCTYPE")) {
            return null;
        }
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        try {
            HeartbeatXml status = new HeartbeatXml();
            return status.read(factory.createXMLStreamReader(new StringReader(xml.strip()))) ? status : null;
        } catch (XMLStreamException e) {
            return null;
        }
    }

    private boolean read(XMLStreamReader xml) throws XMLStreamException {
        int depth = 0;
        String group = null;
        while (xml.hasNext()) {
            int event = xml.next();
            if (event == XMLStreamConstants.END_ELEMENT) {
                depth--;
            } else if (event == XMLStreamConstants.START_ELEMENT) {
                String element = xml.getLocalName();
                if (++depth > MAX_DEPTH || (depth == 1 && !element.equals("status"))) {
                    return false;
                }
                if (depth == 2) {
                    group = element.equals("extension") ? attribute(xml, "id") : null;
                }
                readElement(xml, element, group);
            }
        }
        return true;
    }

    private void readElement(XMLStreamReader xml, String element, @Nullable String group) {
        switch (element) {
            case "extensionDetail" -> {
                if (group != null) {
                    put(extensions, List.of(group, attribute(xml, "id")), GaugeReadings.parse(attribute(xml, "value")));
                }
            }
            case "customInfo" -> putText(attribute(xml, "key"), attribute(xml, "value"));
            case "runtime" -> putText("java-version", attribute(xml, "java-version"));
            case "os", "memory", "thread", "message" -> readNumbers(xml, element, "");
            case "gc" -> readNumbers(xml, element, attribute(xml, "name"));
            case "disk-volume" -> readNumbers(xml, element, attribute(xml, "id"));
            default -> {}
        }
    }

    private void readNumbers(XMLStreamReader xml, String element, String instance) {
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            double value = GaugeReadings.parse(xml.getAttributeValue(i));
            if (GaugeReadings.isUsable(value)) {
                put(fixed, List.of(element, xml.getAttributeLocalName(i), instance), value);
            }
        }
    }

    private void putText(String key, String text) {
        if (!text.isEmpty()) {
            put(texts, key, text);
        }
    }

    private <K, V> void put(Map<K, V> entries, K key, V value) {
        if (extensions.size() + fixed.size() + texts.size() < MAX_ENTRIES) {
            entries.put(key, value);
        } else {
            cut = true;
        }
    }

    private static String attribute(XMLStreamReader xml, String name) {
        // Shortened now, as a group's name is repeated in the key of each of its readings.
        String value = xml.getAttributeValue(null, name);
        return value == null ? "" : KeyLength.shorten(value);
    }

    /** NaN if there is none. */
    double extension(String group, String name) {
        return extensions.getOrDefault(List.of(group, name), Double.NaN);
    }

    /** The sum over a group's readings whose names end so, or NaN if there are none. */
    double extensionSum(String group, String suffix) {
        return sum(extensions, key -> key.get(0).equals(group) && key.get(1).endsWith(suffix));
    }

    /** The sum over all such elements, or NaN if there are none. */
    double fixed(String element, String attribute) {
        return sum(fixed, key -> key.get(0).equals(element) && key.get(1).equals(attribute));
    }

    private static double sum(Map<List<String>, Double> readings, Predicate<List<String>> wanted) {
        return readings.entrySet().stream()
                .filter(reading -> wanted.test(reading.getKey()))
                .mapToDouble(Map.Entry::getValue)
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }
}
