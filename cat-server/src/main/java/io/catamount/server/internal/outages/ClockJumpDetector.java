package io.catamount.server.internal.outages;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionClock.Step;
import io.catamount.server.internal.outages.OutageHistory.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Corrects the outages that were recorded under a wrong wall clock, which could otherwise mark years of reports. */
public final class ClockJumpDetector {
    private static final long FAR_MILLIS = AcceptedTimes.MAX_AHEAD.toMillis();
    private static final Duration RECENT = Duration.ofMinutes(15);
    private static final Set<Kind> STOPS =
            Set.of(Kind.STOPPED, Kind.UNCLEAN_STOP, Kind.LOST_LOG, Kind.OTLP, Kind.CLIENT_GONE);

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
        // At every tick, since some outages are recorded a while after the start.
        time.lastStepWithin(RECENT).ifPresent(this::correctSlowClock);
        outages.save();
    }

    /** A step ahead over a time at which the server has already run means that its clock was far behind, and refused timely trees. */
    private void correctSlowClock(Step step) {
        time.steps().stream()
                .mapToLong(Step::fromMillis)
                .filter(ranUntil -> ranUntil > step.fromMillis() + FAR_MILLIS && ranUntil <= step.toMillis())
                .max()
                .ifPresent(ranUntil -> {
                    outages.removeIf(outage -> isFalseStop(outage, step, ranUntil));
                    if (!step.equals(marked)) {
                        outages.add(Kind.CLOCK, ranUntil, step.toMillis());
                        marked = step;
                    }
                });
    }

    /** Whether the step made this look like one long stop, from the wrong time until after the server last ran. */
    private static boolean isFalseStop(OutageHistory.Outage outage, Step step, long ranUntilMillis) {
        return STOPS.contains(outage.kind())
                && Math.abs(outage.fromMillis() - step.fromMillis()) < 5 * OutageHistory.MARGIN_MILLIS
                && outage.toMillis() >= ranUntilMillis;
    }

    /** For the server's state. A step ahead cannot be told from a stop, so only one back is shown. */
    public static List<String> notices(RetentionClock time) {
        return time.lastStepWithin(RECENT).stream()
                .filter(step -> step.fromMillis() - step.toMillis() > FAR_MILLIS)
                .map(step -> "The clock went back from " + Instant.ofEpochMilli(step.fromMillis()) + " to "
                        + Instant.ofEpochMilli(step.toMillis())
                        + ". Nothing was removed for it. Check that it is right now.")
                .toList();
    }
}
