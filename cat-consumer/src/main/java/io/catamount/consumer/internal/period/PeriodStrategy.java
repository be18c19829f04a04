package io.catamount.consumer.internal.period;

import io.catamount.consumer.store.Resolution;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** When periods open and end: aligned hours, opened three minutes early and ended three minutes late. */
public final class PeriodStrategy {
    static final long DURATION_MILLIS = Resolution.HOUR.millis();

    private static final long AHEAD_MILLIS = TimeUnit.MINUTES.toMillis(3);
    private static final long EXTRA_MILLIS = TimeUnit.MINUTES.toMillis(3);

    private PeriodStrategy() {}

    static long startOf(long millis) {
        return Resolution.HOUR.floor(millis);
    }

    /** The starts of the one or two periods that are due to be open. */
    static Set<Long> openAt(long nowMillis) {
        return new TreeSet<>(List.of(startOf(settledAt(nowMillis)), startOf(nowMillis + AHEAD_MILLIS)));
    }

    /** What happened before this time has had its chance to arrive; any more is late. */
    public static long settledAt(long nowMillis) {
        return nowMillis - EXTRA_MILLIS;
    }
}
