package io.catamount.analyzers.internal.statistics;

import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers as a sentence gives them. */
public final class Figures {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Figures() {}

    /** Never rounds up to 100%. */
    public static String percent(double share) {
        return (share > 0.999 && share < 1 ? "over 99.9" : number(100 * share)) + "%";
    }

    public static String number(double value) {
        return BigDecimal.valueOf(value)
                .round(THREE_DIGITS)
                .stripTrailingZeros()
                .toPlainString();
    }
}
