package io.catamount.analyzers.node;

import io.catamount.common.window.MetricBucket;
import io.catamount.common.window.MetricEvent;

/**
 * One second of a {@link Node}.
 *
 * @param pass includes {@code occupiedPass}
 * @param success calls completed, the failed ones included
 * @param rtMicros their durations together
 * @param busyMicros the time that calls were running within this second, where the writer gives it
 */
public record MetricNode(
        long startMillis,
        long pass,
        long block,
        long success,
        long exception,
        long rtMicros,
        long occupiedPass,
        long busyMicros) {

    static MetricNode of(long startMillis, MetricBucket counts) {
        long occupied = counts.get(MetricEvent.OCCUPIED_PASS);
        return new MetricNode(
                startMillis,
                counts.get(MetricEvent.PASS) + occupied,
                counts.get(MetricEvent.BLOCK),
                counts.get(MetricEvent.SUCCESS),
                counts.get(MetricEvent.EXCEPTION),
                counts.get(MetricEvent.RT),
                occupied,
                counts.get(MetricEvent.BUSY));
    }

    /** The mean duration in milliseconds, or 0. */
    public double avgRt() {
        return success == 0 ? 0 : (double) rtMicros / 1_000 / (double) success;
    }

    /** The mean number of calls running during this second. */
    public double concurrency() {
        return (double) busyMicros / 1e6;
    }

    /** This and a later one together. */
    public MetricNode plus(MetricNode later) {
        return new MetricNode(
                startMillis,
                pass + later.pass,
                block + later.block,
                success + later.success,
                exception + later.exception,
                rtMicros + later.rtMicros,
                occupiedPass + later.occupiedPass,
                busyMicros + later.busyMicros);
    }

    boolean isEmpty() {
        return (pass | block | success | exception | rtMicros | busyMicros) == 0;
    }
}
