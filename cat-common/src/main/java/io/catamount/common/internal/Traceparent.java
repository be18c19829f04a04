package io.catamount.common.internal;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of W3C's {@code traceparent} header. Immutable. */
public final class Traceparent {
    public static final String HEADER = "traceparent";

    /** Versions after 00 may add fields, and version ff is forbidden. */
    private static final Pattern FORM =
            Pattern.compile("(?!ff|00.{54})[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}(?:-.*)?");

    public final long traceIdHigh;
    public final long traceIdLow;
    public final long spanId;
    public final boolean sampled;

    private Traceparent(String value) {
        traceIdHigh = parseHex(value, 3, 19);
        traceIdLow = parseHex(value, 19, 35);
        spanId = parseHex(value, 36, 52);
        sampled = (parseHex(value, 53, 55) & 1) != 0;
    }

    /** Null if the value is absent or malformed, or has an id of zero. */
    public static @Nullable Traceparent parse(@Nullable String value) {
        if (value == null || !FORM.matcher(value).matches()) {
            return null;
        }
        Traceparent parsed = new Traceparent(value);
        return (parsed.traceIdHigh | parsed.traceIdLow) == 0 || parsed.spanId == 0 ? null : parsed;
    }

    private static long parseHex(String text, int from, int to) {
        long number = 0;
        for (int at = from; at < to; at++) {
            number = number << 4 | Character.digit(text.charAt(at), 16);
        }
        return number;
    }

    public static String format(long traceIdHigh, long traceIdLow, long spanId, boolean sampled) {
        return "00-" + hex(traceIdHigh) + hex(traceIdLow) + "-" + hex(spanId) + (sampled ? "-01" : "-00");
    }

    private static String hex(long value) {
        String digits = Long.toHexString(value);
        return "0000000000000000".substring(digits.length()) + digits;
    }
}
