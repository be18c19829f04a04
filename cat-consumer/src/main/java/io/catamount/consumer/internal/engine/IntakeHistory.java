package io.catamount.consumer.internal.engine;

import io.catamount.common.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** How many trees the log had accepted at each recent tick, which turns an analyzer's count into a time. Safe for any thread. */
final class IntakeHistory {
    private static final long OVERDUE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int MAX_SAMPLES = 1_200;

    private final Clock clock;

    /** Oldest first. The first stands for all earlier times, so at a start all that the log holds is overdue. */
    private final Deque<Sample> samples = new ArrayDeque<>();

    private volatile long dueTrees;

    private record Sample(long nanos, long millis, long accepted) {}

    IntakeHistory(long accepted, Clock clock) {
        this.clock = clock;
        samples.add(new Sample(clock.nanos(), clock.millis(), accepted));
        dueTrees = accepted;
    }

    synchronized void tick(long accepted) {
        long now = clock.nanos();
        if (samples.getLast().nanos != now) {
            samples.add(new Sample(now, clock.millis(), accepted));
        }
        if (samples.size() > MAX_SAMPLES) {
            samples.remove();
        }
        dueTrees = latest(sample -> now - sample.nanos >= OVERDUE_NANOS).accepted;
    }

    /** The trees that have had time enough to be counted. */
    long dueTrees() {
        return dueTrees;
    }

    /** Those of them that had come by this time. */
    synchronized long dueTrees(long receivedByMillis) {
        return Math.min(dueTrees, latest(sample -> sample.millis <= receivedByMillis).accepted);
    }

    /** How long the first tree beyond these has waited. */
    synchronized long lagSeconds(long countedTrees) {
        long since = clock.nanos();
        for (Iterator<Sample> newestFirst = samples.descendingIterator(); newestFirst.hasNext(); ) {
            Sample sample = newestFirst.next();
            if (sample.accepted <= countedTrees) {
                break;
            }
            since = sample.nanos;
        }
        return TimeUnit.NANOSECONDS.toSeconds(clock.nanos() - since);
    }

    private Sample latest(Predicate<Sample> wanted) {
        for (Iterator<Sample> newestFirst = samples.descendingIterator(); newestFirst.hasNext(); ) {
            Sample sample = newestFirst.next();
            if (wanted.test(sample)) {
                return sample;
            }
        }
        return samples.element();
    }
}
