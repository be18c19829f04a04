package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.ClusterNode;
import io.catamount.analyzers.node.PastCalls;
import org.jspecify.annotations.Nullable;

/**
 * Buffers a resource's newest second in plain fields, so that its node is written about once a second and not once a call.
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

    private long secondMicros;
    private long completed;
    private long failed;
    private long rtMicros;
    private long minRtMicros = Long.MAX_VALUE;
    private long busyMicros;

    SecondBuffer(long key, ClusterNode node) {
        this.key = key;
        this.node = node;
    }

    /** Counts a call in the second in which it ended, and its running time in each second that it ran. */
    void add(long endMicros, long micros, boolean hasFailed, long nowMillis) {
        long second = endMicros - endMicros % SECOND_MICROS;
        long within = Math.min(micros, endMicros - second);
        if (second > secondMicros) {
            flush(nowMillis);
            secondMicros = second;
        }
        if (second == secondMicros) {
            completed++;
            failed += hasFailed ? 1 : 0;
            rtMicros += micros;
            minRtMicros = Math.min(minRtMicros, micros);
            busyMicros += within;
        } else {
            node.addPast(second / 1_000, nowMillis, new PastCalls(1, hasFailed ? 1 : 0, 0, micros, micros, within));
        }
        if (within < micros) {
            addBusyBefore(second, micros - within, nowMillis);
        }
    }

    private void addBusyBefore(long second, long micros, long nowMillis) {
        long kept = Math.min(micros, LiveView.RESOURCE_SECONDS * SECOND_MICROS);
        for (long done = 0; done < kept; done += SECOND_MICROS) {
            PastCalls running = new PastCalls(0, 0, 0, 0, 0, Math.min(SECOND_MICROS, kept - done));
            node.addPast((second - done - SECOND_MICROS) / 1_000, nowMillis, running);
        }
    }

    void flush(long nowMillis) {
        if (completed > 0) {
            node.addPast(
                    secondMicros / 1_000,
                    nowMillis,
                    new PastCalls(completed, failed, 0, rtMicros, minRtMicros, busyMicros));
            completed = 0;
            failed = 0;
            rtMicros = 0;
            minRtMicros = Long.MAX_VALUE;
            busyMicros = 0;
        }
    }
}
