package io.catamount.server.internal.runtimesettings;

import io.catamount.common.internal.input.BadFieldException;
import java.util.List;
import java.util.function.BiConsumer;

/** Checks that the groups of settings share. Each throws a {@link BadFieldException}. */
final class SettingChecks {
    private static final int MAX_ITEMS = 1_000;
    private static final int MAX_CHARS = 1_024;

    private SettingChecks() {}

    /** Gives each item to the check, after its path. */
    static <T> void each(String field, List<T> items, BiConsumer<String, T> check) {
        if (items.size() > MAX_ITEMS) {
            throw new BadFieldException(field, "It may have at most " + MAX_ITEMS + " items.").maxItems(MAX_ITEMS);
        }
        for (int i = 0; i < items.size(); i++) {
            check.accept(field + "[" + i + "]", items.get(i));
        }
    }

    static String text(String field, String text) {
        if (text.isBlank() || text.length() > MAX_CHARS) {
            BadFieldException bad = new BadFieldException(field, "It must have 1 to " + MAX_CHARS + " characters.");
            throw text.isBlank() ? bad.because("required") : bad.maxLength(MAX_CHARS);
        }
        return text;
    }
}
