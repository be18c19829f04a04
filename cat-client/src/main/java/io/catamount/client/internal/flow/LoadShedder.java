package io.catamount.client.internal.flow;

import io.catamount.common.schema.LimitRule.Kind;
import io.catamount.common.window.LeapArray;
import io.catamount.common.window.MetricBucket;
import io.catamount.common.window.MetricEvent;

/** Refuses incoming requests while the instance as a whole is overloaded. */
final class LoadShedder implements Limiter {
    private static final int BUCKET_MILLIS = 500;
    private static final MetricBucket EMPTY = new MetricBucket();

    private final Kind kind;
    private final MachineLoad machine;
    private final LeapArray<MetricBucket> lastSecond = new LeapArray<>(2, BUCKET_MILLIS, MetricBucket::new);
    private long running;

    LoadShedder(Kind kind, MachineLoad machine) {
        this.kind = kind;
        this.machine = machine;
    }

    @Override
    public long check(long now, double limit, boolean urgent) {
        boolean overloaded = kind == Kind.CPU
                ? machine.cpuShare > limit
                : kind == Kind.MEAN_MS
                        ? meanMillis(bucket(now, 0), bucket(now, 1)) > limit
                        : machine.loadAverage > limit
                                && running > Math.max(1, capacity(bucket(now, 0), bucket(now, 1)));
        return overloaded ? REFUSED : 0;
    }

    private MetricBucket bucket(long now, int back) {
        MetricBucket bucket = lastSecond.valueAt(now / MILLI - (long) back * BUCKET_MILLIS);
        return bucket == null ? EMPTY : bucket;
    }

    private static double meanMillis(MetricBucket newer, MetricBucket older) {
        long calls = newer.get(MetricEvent.SUCCESS) + older.get(MetricEvent.SUCCESS);
        return (double) (newer.get(MetricEvent.RT) + older.get(MetricEvent.RT)) / 1e3 / (double) Math.max(1, calls);
    }

    /** The best recent rate times the shortest call: as many as can run at once without queueing. */
    private static double capacity(MetricBucket newer, MetricBucket older) {
        long shortest = Math.min(shortestMicros(newer), shortestMicros(older));
        long calls = Math.max(newer.get(MetricEvent.SUCCESS), older.get(MetricEvent.SUCCESS));
        return (double) calls * (double) shortest / (BUCKET_MILLIS * 1e3);
    }

    private static long shortestMicros(MetricBucket bucket) {
        return bucket.get(MetricEvent.SUCCESS) == 0 ? Long.MAX_VALUE : bucket.minRtMicros();
    }

    @Override
    public void take(long now, long wait) {
        running++;
    }

    @Override
    public boolean watchesExits() {
        return true;
    }

    @Override
    public void exit(long takenAt, long now, long ranNanos, boolean failed, double limit) {
        running--;
        lastSecond.currentWindow(now / MILLI).value().addCompleted(1, ranNanos / 1_000, ranNanos / 1_000);
    }
}
