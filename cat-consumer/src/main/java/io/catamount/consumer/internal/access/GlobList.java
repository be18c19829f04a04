package io.catamount.consumer.internal.access;

import io.catamount.common.internal.input.PastedText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@link Glob}s with commas between, any of which may match. {@code \,} is a comma within one. Immutable. */
public final class GlobList {
    private final List<Glob> globs;

    /** The empty text matches the empty name, which is the server's own domain. */
    public GlobList(String patterns) {
        List<String> items = PastedText.items(patterns);
        globs = (items.isEmpty() ? List.of("") : items)
                .stream()
                        .map(item -> new Glob(item.replaceAll("\\\\(?=[,，、;；])", "")))
                        .toList();
    }

    /** The one spelling that is stored. */
    public static String normalize(String patterns) {
        return String.join(", ", PastedText.items(patterns));
    }

    /** Patterns that match each new name whose old name these match. The map is from old names to new ones. */
    public static String withRenames(String patterns, Map<String, String> renamed) {
        GlobList before = new GlobList(patterns);
        List<String> items = new ArrayList<>(PastedText.items(patterns));
        renamed.forEach((old, name) -> {
            if (items.contains(old)) {
                items.set(items.indexOf(old), name);
            } else if (before.matches(old) && !before.matches(name)) {
                items.add(name);
            }
        });
        return String.join(", ", items);
    }

    /** Whether a pattern of one list, less its namespace, matches one of the other's as text. */
    public static boolean overlap(String one, String other) {
        return matchesAnyOf(one, other) || matchesAnyOf(other, one);
    }

    private static boolean matchesAnyOf(String patterns, String texts) {
        GlobList globs = new GlobList(patterns.replaceAll("[^,]*/", ""));
        return globs.matches(texts)
                || PastedText.items(texts.replaceAll("[^,]*/", "")).stream().anyMatch(globs::matches);
    }

    public boolean matches(String name) {
        String bare = PastedText.strip(name);
        return globs.stream().anyMatch(glob -> glob.matches(bare));
    }

    /** The patterns without a wildcard. */
    public List<String> names() {
        return globs.stream().flatMap(glob -> glob.exact().stream()).toList();
    }

    public boolean hasWildcard() {
        return names().size() < globs.size();
    }
}
