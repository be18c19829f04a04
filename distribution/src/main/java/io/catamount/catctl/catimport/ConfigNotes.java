package io.catamount.catctl.catimport;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What cannot be carried over from CAT's configuration, and what means something else here. */
final class ConfigNotes {
    private final Set<String> lines = new LinkedHashSet<>();

    /** The notes on one item. Those of changes wait until it is known to be carried over. */
    final class Item {
        private final String subject;
        private final List<String> changes = new ArrayList<>();

        private Item(String subject) {
            this.subject = subject;
        }

        void changed(String how) {
            changes.add(how);
        }

        /** Carries a part over, or else lists the {@link ImportException} that it throws, and returns false. */
        boolean carry(String part, Consumer<Item> work) {
            Item inner = new Item(subject);
            try {
                work.accept(inner);
                changes.addAll(inner.changes);
                return true;
            } catch (ImportException e) {
                leftOut(subject + ", " + part, String.valueOf(e.getMessage()));
                return false;
            }
        }
    }

    /** Carries an item over, or else lists the {@link ImportException} that the work throws, and returns false. */
    boolean carry(String subject, Consumer<Item> work) {
        Item item = new Item(subject);
        try {
            work.accept(item);
            item.changes.forEach(how -> changed(subject, how));
            return true;
        } catch (ImportException e) {
            leftOut(subject, String.valueOf(e.getMessage()));
            return false;
        }
    }

    /** The same for an item that is one element, whose parts are then not listed again. */
    void carry(String subject, ConfigElement element, Consumer<Item> work) {
        if (!carry(subject, work)) {
            element.readAll();
        }
    }

    /** CAT keeps these in a map, where a later one replaces an earlier. */
    Collection<ConfigElement> lastOfEach(String file, List<ConfigElement> elements, String key) {
        Map<String, ConfigElement> byKey = new LinkedHashMap<>();
        for (ConfigElement element : elements) {
            ConfigElement earlier = byKey.put(element.text(key), element);
            if (earlier != null) {
                earlier.readAll();
                leftOut(
                        file + ", an earlier <" + element.name + "> " + element.text(key),
                        "a later one has its " + key + ", and replaces it in CAT too");
            }
        }
        return byKey.values();
    }

    void changed(String subject, String how) {
        lines.add("Differs: " + subject + ": " + how);
    }

    void leftOut(String subject, String why) {
        lines.add("Not carried over: " + subject + ": " + why);
    }

    List<String> lines() {
        return List.copyOf(lines);
    }
}
