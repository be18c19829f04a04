package io.catamount.server.internal.tuning;

import java.util.List;

/** What the groups' values are held to. Each throws an {@link IllegalArgumentException} with a sentence for the user. */
final class Checks {
    private static final int MAX_ITEMS = 1_000;
    private static final int MAX_CHARS = 1_024;

    private Checks() {}

    static void require(boolean holds, String complaint) {
        if (!holds) {
            throw new IllegalArgumentException(complaint);
        }
    }

    static <T> List<T> list(String field, List<T> items) {
        require(items.size() <= MAX_ITEMS, field + " may have at most " + MAX_ITEMS + " items.");

        return items;
    }

    static String text(String field, String text) {
        require(
                !text.isBlank() && text.length() <= MAX_CHARS,
                "A " + field + " must have 1 to " + MAX_CHARS + " characters.");
        return text;
    }
}
