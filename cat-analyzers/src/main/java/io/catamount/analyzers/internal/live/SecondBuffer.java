package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.ClusterNode;
import io.catamount.analyzers.node.PastCalls;
import org.jspecify.annotations.Nullable;

/**
 * Buffers a resource's two newest seconds in plain fields, so that its node is written about once a second and not once a call.
 * One thread at a time.
 */
final class SecondBuffer {
    private static final long SECOND_MICROS = 1_000_000;

    final long key;
    final ClusterNode node;

    /** Null until a call needs them, and always for the overflow node, whose calls have many names. */
    @Nullable
    CallCounters counters;

    long usedMillis;
    long aggregatedMillis;

    // Two, as the hosts in a block that spans the turn of a second each begin before it.
    private final Second even = new Second();
    private final Second odd = new Second();

    private static final class Second {
        long number;
        long completed;
        long failed;
        long rtMicros;
        long minRtMicros = Long.MAX_VALUE;
        long busyMicros;
    }

    SecondBuffer(long key, ClusterNode node) {
        this.key = key;
        this.node = node;
    }

    /** Counts a call in the second in which it ended, and its running time in each second that it ran. */
    void add(long endMicros, long micros, boolean hasFailed, long nowMillis) {
        long number = endMicros / SECOND_MICROS;
        long within = Math.min(micros, endMicros - number * SECOND_MICROS);
        Second second = open(number, nowMillis);
        if (second != null) {
            second.completed++;
            second.failed += hasFailed ? 1 : 0;
            second.rtMicros += micros;
            second.minRtMicros = Math.min(second.minRtMicros, micros);
            second.busyMicros += within;
        } else {
            node.addPast(number * 1_000, nowMillis, new PastCalls(1, hasFailed ? 1 : 0, 0, micros, micros, within));
        }
        long before = Math.min(micros - within, LiveView.RESOURCE_SECONDS * SECOND_MICROS);
        for (; before > 0; before -= SECOND_MICROS) {
            PastCalls running = new PastCalls(0, 0, 0, 0, 0, Math.min(SECOND_MICROS, before));
            node.addPast(--number * 1_000, nowMillis, running);
        }
    }

    /** Null if a later second has taken its place. */
    private @Nullable Second open(long number, long nowMillis) {
        Second second = (number & 1) == 0 ? even : odd;
        if (second.number < number) {
            flush(second, nowMillis);
            second.number = number;
        }
        return second.number == number ? second : null;
    }

    /** Keeps named counters from going idle. For others the next call asks the registry again, which may find it room. */
    void renewCounters() {
        if (counters != null && counters.state == CallCounters.State.NAMED) {
            counters.usedMillis = Math.max(counters.usedMillis, usedMillis);
        } else {
            counters = null;
        }
    }

    void flush(long nowMillis) {
        flush(even, nowMillis);
        flush(odd, nowMillis);
    }

    private void flush(Second second, long nowMillis) {
        if (second.completed > 0) {
            node.addPast(
                    second.number * 1_000,
                    nowMillis,
                    new PastCalls(
                            second.completed,
                            second.failed,
                            0,
                            second.rtMicros,
                            second.minRtMicros,
                            second.busyMicros));
            second.completed = 0;
            second.failed = 0;
            second.rtMicros = 0;
            second.minRtMicros = Long.MAX_VALUE;
            second.busyMicros = 0;
        }
    }
}
