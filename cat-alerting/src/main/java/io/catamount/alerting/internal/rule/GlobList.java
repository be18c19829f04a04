package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.PastedText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@link Glob}s with commas between, any of which may fit. {@code \,} is a comma within one. Immutable. */
public final class GlobList {
    private final List<Glob> globs;

    /** The empty text fits the empty name, which is the server's own domain. */
    public GlobList(String patterns) {
        List<String> items = PastedText.items(patterns);
        globs = (items.isEmpty() ? List.of("") : items)
                .stream()
                        .map(item -> new Glob(item.replaceAll("\\\\(?=[,，、;；])", "")))
                        .toList();
    }

    /** The one spelling that is stored. */
    public static String tidy(String patterns) {
        return String.join(", ", PastedText.items(patterns));
    }

    /** Patterns that fit each new name whose old one these fit. The map is from old names to new ones. */
    public static String following(String patterns, Map<String, String> renamed) {
        GlobList before = new GlobList(patterns);
        List<String> items = new ArrayList<>(PastedText.items(patterns));
        renamed.forEach((old, name) -> {
            if (items.contains(old)) {
                items.set(items.indexOf(old), name);
            } else if (before.fits(old) && !before.fits(name)) {
                items.add(name);
            }
        });
        return String.join(", ", items);
    }

    public boolean fits(String name) {
        String bare = PastedText.strip(name);
        return globs.stream().anyMatch(glob -> glob.fits(bare));
    }

    /** Those without a wildcard. */
    public List<String> names() {
        return globs.stream().flatMap(glob -> glob.exact().stream()).toList();
    }

    public boolean hasWildcard() {
        return names().size() < globs.size();
    }
}
