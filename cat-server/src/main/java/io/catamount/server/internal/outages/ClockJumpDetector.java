package io.catamount.server.internal.outages;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionClock.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts right the {@link OutageHistory} that a wrong wall clock has recorded, which could otherwise mark years of reports. */
public final class ClockJumpDetector {
    private static final long FAR_MILLIS = AcceptedTimes.MAX_AHEAD.toMillis();
    private static final Duration AFTER_A_STEP = Duration.ofMinutes(15);

    private final RetentionClock time;
    private final OutageHistory outages;
    private final Clock clock;
    private @Nullable Step marked;

    public ClockJumpDetector(RetentionClock time, OutageHistory outages, Clock clock) {
        this.time = time;
        this.outages = outages;
        this.clock = clock;
    }

    /** Call it about once a second. */
    public synchronized void tick() {
        outages.endBy(clock.millis());
        // Again and again, since some outages are recorded a while after the start.
        time.lastStepWithin(AFTER_A_STEP).ifPresent(this::noteReturnFromThePast);
        outages.save();
    }

    /** A step over a time at which the server has run ends a spell of a slow clock, which refused punctual trees. */
    private void noteReturnFromThePast(Step step) {
        time.steps().stream()
                .mapToLong(Step::fromMillis)
                .filter(ranUntil -> ranUntil > step.fromMillis() + FAR_MILLIS && ranUntil <= step.toMillis())
                .max()
                .ifPresent(ranUntil -> {
                    outages.removeStopsSince(step.fromMillis(), ranUntil);
                    if (!step.equals(marked)) {
                        outages.add(OutageHistory.Kind.CLOCK, ranUntil, step.toMillis());
                        marked = step;
                    }
                });
    }

    /** For the server's state. A step ahead cannot be told from a stop, so only one back is shown. */
    public static List<String> notices(RetentionClock time) {
        return time.lastStepWithin(AFTER_A_STEP).stream()
                .filter(step -> step.fromMillis() - step.toMillis() > FAR_MILLIS)
                .map(step -> "The clock went back from " + Instant.ofEpochMilli(step.fromMillis()) + " to "
                        + Instant.ofEpochMilli(step.toMillis())
                        + ". Nothing was removed for it. Check that it is right now.")
                .toList();
    }
}
