package io.catamount.common.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of W3C's {@code traceparent} header. Immutable. */
public final class Traceparent {
    public static final String HEADER = "traceparent";

    /** Versions after 00 may add fields, and version ff is forbidden. */
    private static final Pattern FORM = Pattern.compile(
            "(?!ff|00.{54})[0-9a-f]{2}-([0-9a-f]{16})([0-9a-f]{16})-([0-9a-f]{16})-([0-9a-f]{2})(?:-.*)?");

    public final long traceIdHigh;
    public final long traceIdLow;
    public final long spanId;
    public final boolean sampled;

    public Traceparent(long traceIdHigh, long traceIdLow, long spanId, boolean sampled) {
        this.traceIdHigh = traceIdHigh;
        this.traceIdLow = traceIdLow;
        this.spanId = spanId;
        this.sampled = sampled;
    }

    /** Null if the value is absent or malformed, or has an id of zero. */
    public static @Nullable Traceparent parse(@Nullable String value) {
        Matcher form = value == null ? null : FORM.matcher(value);
        if (form == null || !form.matches()) {
            return null;
        }
        Traceparent parsed = new Traceparent(group(form, 1), group(form, 2), group(form, 3), (group(form, 4) & 1) != 0);
        return (parsed.traceIdHigh | parsed.traceIdLow) == 0 || parsed.spanId == 0 ? null : parsed;
    }

    private static long group(Matcher form, int number) {
        return Long.parseUnsignedLong(form.group(number), 16);
    }

    public String format() {
        return "00-" + hex(traceIdHigh) + hex(traceIdLow) + "-" + hex(spanId) + (sampled ? "-01" : "-00");
    }

    private static String hex(long value) {
        String digits = Long.toHexString(value);
        return "0000000000000000".substring(digits.length()) + digits;
    }
}
