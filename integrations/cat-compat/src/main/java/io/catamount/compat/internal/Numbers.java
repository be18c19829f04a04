package io.catamount.compat.internal;

import org.jspecify.annotations.Nullable;

/** CAT's API passes figures as text. */
public final class Numbers {
    private Numbers() {}

    /** NaN for what is no number. */
    public static double parse(@Nullable String text) {
        try {
            return text == null ? Double.NaN : Double.parseDouble(text);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
