package io.catamount.client.internal.profile;

import io.catamount.common.internal.profile.SpanName;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Learns from how long a request of each name has run when it becomes slow. It follows the 90th percentile of the ages that the
 * sampler sees anyway, so the application pays nothing for it. For one thread.
 */
final class UsualDurations {
    private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int MAX_NAMES = 1_000;

    /** With one step a second, a threshold takes over half a minute to double, so that an incident is not usual at once. */
    private static final long STEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final double STEP = 0.02;
    private static final double PERCENTILE = 0.9;

    private final long mostNanos;
    private final Map<SpanName, Threshold> byName = new LinkedHashMap<>(16, 0.75f, true);

    private static final class Threshold {
        /** Twice the percentile. */
        double nanos = (double) LEAST_NANOS;

        long movedNanos;

        Threshold(long nowNanos) {
            movedNanos = nowNanos;
        }
    }

    UsualDurations(long mostNanos) {
        this.mostNanos = mostNanos;
    }

    boolean isSlow(SpanName name, long ageNanos, long nowNanos) {
        Threshold threshold = byName.computeIfAbsent(name, absent -> new Threshold(nowNanos));
        if (byName.size() > MAX_NAMES) {
            byName.remove(byName.keySet().iterator().next());
        }
        if (nowNanos - threshold.movedNanos >= STEP_NANOS) {
            threshold.movedNanos = nowNanos;
            double factor = 1 + STEP * (2.0 * (double) ageNanos > threshold.nanos ? PERCENTILE : PERCENTILE - 1);
            threshold.nanos = Math.max((double) LEAST_NANOS, Math.min((double) mostNanos, threshold.nanos * factor));
        }
        return ageNanos >= Math.min(mostNanos, (long) threshold.nanos);
    }
}
