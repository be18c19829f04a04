package io.catamount.otlp.internal.decode;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many requests a sampled span stands for: one over the probability with which it was kept. */
public final class SampleWeight {
    private static final double MAX = 1e9;
    private static final int THRESHOLD_DIGITS = 14;

    /** A threshold has few digits, so one in 100 arrives as one in 99.998. Within this share, a weight is whole. */
    private static final double WHOLE_WITHIN = 1e-3;

    private static final Pattern TRACE_STATE =
            Pattern.compile("(?:^|,)\\s*ot=(?:[^,;]{0,256};){0,8}(?:th:([0-9a-f]{1,14})|p:(\\d{1,2}))(?![^;,\\s])");

    private SampleWeight() {}

    /** From OpenTelemetry's threshold {@code th}, or its older exponent {@code p}. Zero if the state has neither. */
    public static double ofTraceState(String state) {
        Matcher found = TRACE_STATE.matcher(state);
        if (!found.find()) {
            return 0;
        }
        String threshold = found.group(1);
        if (threshold == null) {
            return checked(Math.pow(2, Integer.parseInt(found.group(2))));
        }
        long rejected = Long.parseLong(threshold, 16) << (4 * (THRESHOLD_DIGITS - threshold.length()));
        return checked(0x1p56 / (double) ((1L << 56) - rejected));
    }

    /** From a share that was kept, or from Honeycomb's one-in-N. Zero if they have neither. */
    public static double of(OtlpAttributes attributes) {
        try {
            return attributes.has(AttributeKey.SAMPLE_SHARE)
                    ? checked(1 / Double.parseDouble(attributes.get(AttributeKey.SAMPLE_SHARE)))
                    : attributes.has(AttributeKey.ONE_IN)
                            ? checked(Double.parseDouble(attributes.get(AttributeKey.ONE_IN)))
                            : 0;
        } catch (NumberFormatException e) {
            // Jaeger's constant sampler has "true".
            return 0;
        }
    }

    private static double checked(double weight) {
        return weight >= 1 && weight <= MAX ? weight : 0;
    }

    /** A fraction is rounded up for that share of traces, so that sums are unbiased and a trace's spans agree. */
    public static long whole(double weight, long traceHash) {
        if (Math.abs(weight - Math.rint(weight)) <= weight * WHOLE_WITHIN) {
            return Math.max(1, Math.round(weight));
        }
        return (long) (weight + (double) (traceHash >>> 11) * 0x1p-53);
    }
}
