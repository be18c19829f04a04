package io.catamount.common.internal.input;

import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Checks of a document's fields. Each takes the field's path, such as {@code rules[2].minutes}, and throws a
 * {@link BadFieldException} that names it.
 */
public final class FieldChecks {
    private static final int MAX_CHARS = 1_024;

    private FieldChecks() {}

    /** The path of a field in the object at {@code path}, which is empty for the document itself. */
    public static String join(String path, String field) {
        return path.isEmpty() ? field : path + "." + field;
    }

    public static void require(boolean holds, String path, String complaint) {
        if (!holds) {
            throw new BadFieldException(path, complaint);
        }
    }

    /** Bounds the list's size, and gives the check each item's path and the item. */
    public static <T> void each(String path, List<T> items, int maxItems, BiConsumer<String, T> check) {
        if (items.size() > maxItems) {
            throw new BadFieldException(path, "at most " + maxItems + ".").maxItems(maxItems);
        }
        for (int i = 0; i < items.size(); i++) {
            check.accept(path + "[" + i + "]", items.get(i));
        }
    }

    public static void notEmpty(String path, List<?> items) {
        if (items.isEmpty()) {
            throw new BadFieldException(path, "give at least one.").because("required");
        }
    }

    /** For the names of a list's items, in the list's order. */
    public static void distinctNames(String path, List<String> names) {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < names.size(); i++) {
            if (!seen.add(names.get(i))) {
                throw new BadFieldException(path + "[" + i + "].name", "\"" + names.get(i) + "\" is there twice.")
                        .because("duplicate");
            }
        }
    }

    public static void requiredText(String path, String text) {
        if (text.isEmpty()) {
            throw new BadFieldException(path, "it cannot be empty.").because("required");
        }
        notTooLong(path, text);
    }

    public static void notTooLong(String path, String text) {
        if (text.length() > MAX_CHARS) {
            throw new BadFieldException(path, "at most " + MAX_CHARS + " characters.").maxLength(MAX_CHARS);
        }
    }

    /** Both bounds are included. */
    public static void between(String path, double value, double min, double max) {
        if (!(value >= min && value <= max)) {
            throw new BadFieldException(
                            path, "from " + plain(min) + " to " + plain(max) + ", not " + plain(value) + ".")
                    .atLeast(new BigDecimal(plain(min)))
                    .atMost(new BigDecimal(plain(max)));
        }
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
