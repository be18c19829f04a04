package io.catamount.server.internal.settings;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, sizes and lengths of time as people type them. Each method returns a negative number for a text that it cannot read. */
public final class QuantityParser {
    /** A comma only ever groups thousands here, so that {@code 1,5} is refused and not misread. */
    private static final String WHOLE = "(?:[1-9]\\d{0,2}(?:[,_]\\d{3}){1,4}|\\d{1,15})";

    private static final Pattern QUANTITY = Pattern.compile("(" + WHOLE + "(?:\\.\\d{1,6})?)\\s*([a-zA-Z]+)\\s*");
    private static final Pattern SHARE = Pattern.compile("(\\d{0,15}\\.?\\d{1,30}(?:[eE]-?\\d{1,2})?)\\s*(%?)");

    private QuantityParser() {}

    static long whole(String text) {
        String digits = toAscii(text);
        return digits.matches(WHOLE) ? (long) number(digits) : -1;
    }

    /** A fraction, or a percentage with its sign. */
    static double share(String text) {
        Matcher share = SHARE.matcher(toAscii(text));
        return share.matches()
                ? new BigDecimal(share.group(1))
                        .movePointLeft(share.group(2).isEmpty() ? 0 : 2)
                        .doubleValue()
                : -1;
    }

    /** K, KB, Ki and KiB all mean 1024 bytes. */
    static long bytes(String text) {
        Matcher size = QUANTITY.matcher(toAscii(text));
        String unit = size.matches() ? size.group(2).toUpperCase(Locale.ROOT) : "";
        return unit.matches("B|[KMGT]I?B?")
                ? (long) Math.scalb(number(size.group(1)), 10 * "BKMGT".indexOf(unit.charAt(0)))
                : -1;
    }

    /**
     * Such as {@code 90s}, {@code 7 days} or {@code 1h30m}.
     *
     * @throws IllegalArgumentException saying what was expected, if the unit is ambiguous
     */
    public static long millis(String text) {
        Matcher part = QUANTITY.matcher(toAscii(text));
        double sum = 0;
        do {
            long unit = part.lookingAt() ? millisOf(part.group(2)) : -1;
            if (unit < 0) {
                return -1;
            }
            sum += number(part.group(1)) * (double) unit;
        } while (part.region(part.end(), part.regionEnd()).regionStart() < part.regionEnd());
        return Math.round(sum);
    }

    private static long millisOf(String unit) {
        ValueParsers.require(!unit.equals("M"), "in m for minutes or d for days, as M may mean months or minutes");
        return switch (unit.toLowerCase(Locale.ROOT)) {
            case "ms", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            case "w", "week", "weeks" -> 7 * 86_400_000;
            default -> -1;
        };
    }

    private static double number(String digits) {
        return Double.parseDouble(digits.replaceAll("[,_]", ""));
    }

    /** A Chinese keyboard types full-width digits and signs. */
    private static String toAscii(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
    }
}
