package io.catamount.catctl.catimport;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An element of CAT's configuration. It remembers what has been read of it, so that the rest can be listed. */
final class ConfigElement {
    private static final int MAX_ELEMENTS = 200_000;
    private static final int MAX_CHARS = 32 << 20;

    final String name;
    private final Map<String, String> attributes;
    private final Set<String> unread;
    private final List<ConfigElement> children = new ArrayList<>();
    private boolean hasText;
    private boolean taken;
    private boolean listed;

    /** What is left of a document's limits. */
    private static final class Room {
        int elements = MAX_ELEMENTS;
        int chars = MAX_CHARS;
    }

    /** The cursor stands at the root. */
    static ConfigElement read(XmlCursor xml) {
        ConfigElement root = new ConfigElement(xml, new Room());
        xml.finish();
        return root;
    }

    private ConfigElement(XmlCursor xml, Room room) {
        name = xml.name();
        attributes = xml.attributes();
        unread = new LinkedHashSet<>(attributes.keySet());
        attributes.forEach((key, value) -> room.chars -= key.length() + value.length());
        if (--room.elements < 0 || room.chars < 0) {
            throw new ImportException("it has over " + MAX_ELEMENTS + " elements, or over 32 MB");
        }
        boolean more;
        do {
            more = xml.nextChild();
            hasText |= xml.passedText();
            if (more) {
                children.add(new ConfigElement(xml, room));
            }
        } while (more);
    }

    Optional<String> optional(String attribute) {
        unread.remove(attribute);
        return Optional.ofNullable(attributes.get(attribute));
    }

    /** Empty if it is absent. */
    String text(String attribute) {
        return optional(attribute).orElse("");
    }

    /** As CAT reads it: any other word than "true" is false. */
    boolean flag(String attribute, boolean byDefault) {
        return optional(attribute).map(Boolean::parseBoolean).orElse(byDefault);
    }

    double number(String attribute, double byDefault) {
        return optional(attribute).map(text -> numberOf(attribute, text)).orElse(byDefault);
    }

    static double numberOf(String what, String text) {
        try {
            double value = Double.parseDouble(text);
            if (Double.isFinite(value)) {
                return value;
            }
        } catch (NumberFormatException e) {
            // It is refused below.
        }
        throw new ImportException(what + " \"" + text + "\" is not a number");
    }

    List<ConfigElement> children(String childName) {
        List<ConfigElement> named =
                children.stream().filter(child -> child.name.equals(childName)).toList();
        named.forEach(child -> child.taken = true);
        return named;
    }

    /** For an element that is listed as a whole. */
    void readAll() {
        listed = true;
    }

    /** How often each thing was never read. Values are left out, as they may be secrets. */
    void countUnread(Map<String, Integer> counts) {
        if (listed) {
            return;
        }
        unread.forEach(attribute -> counts.merge("the attribute " + attribute + " of <" + name + ">", 1, Integer::sum));
        if (hasText) {
            counts.merge("the text in <" + name + ">", 1, Integer::sum);
        }
        for (ConfigElement child : children) {
            if (child.taken) {
                child.countUnread(counts);
            } else {
                counts.merge("<" + child.name + "> in <" + name + ">", 1, Integer::sum);
            }
        }
    }
}
