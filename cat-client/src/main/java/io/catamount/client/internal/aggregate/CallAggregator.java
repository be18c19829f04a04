package io.catamount.client.internal.aggregate;

import static java.util.Objects.requireNonNull;

import io.catamount.client.internal.safety.SafeText;
import io.catamount.common.message.SpanKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts metrics, and the calls that are not sent whole, by key and minute within a bound in bytes. Safe for any thread:
 * each locks one of a few stripes, for one addition and never across I/O.
 */
public final class CallAggregator {
    private static final int STRIPES = 4;
    private static final int MAX_TAGS = 16;

    /** A histogram grows with its first values, and then hardly at all. */
    private static final int VALUES_CHARGED = 512;

    private static final int BYTES_PER_VALUE = 12;

    private final long maxBytes;
    private final DroppedCalls drops;
    private final AtomicLong usedBytes = new AtomicLong();
    private final Stripe[] stripes = new Stripe[STRIPES];

    private static final class Stripe {
        Map<MinuteAggregate.Key, MinuteAggregate> aggregates = new HashMap<>();
        long bytes;
    }

    public CallAggregator(long maxBytes, DroppedCalls drops) {
        this.maxBytes = maxBytes;
        this.drops = drops;
        Arrays.setAll(stripes, i -> new Stripe());
    }

    /** Counts one call. A negative duration stands for none. */
    public void add(MinuteAggregate.Key key, boolean failed, long micros) {
        record(key, 1, failed, micros, null);
    }

    /** Counts successful events that belong to no trace. */
    public void addEvents(String type, String name, long count, long millis) {
        record(
                new MinuteAggregate.Key(SpanKind.EVENT, type, name, millis, new String[0], false, 0),
                count,
                false,
                -1,
                null);
    }

    public void addMetric(MetricSample sample, String name, @Nullable String @Nullable [] tags, long millis) {
        int given = tags == null ? 0 : Math.min(tags.length, 2 * MAX_TAGS) / 2 * 2;
        String[] kept = new String[given];
        Arrays.setAll(kept, i -> SafeText.name(requireNonNull(tags)[i]));
        long micros = sample.kind == MetricSampleKind.DURATION ? Math.max(0, Math.round(sample.sum * 1_000)) : -1;
        record(
                new MinuteAggregate.Key(SpanKind.METRIC, sample.kind.name(), name, millis, kept, false, 0),
                1,
                false,
                micros,
                sample);
    }

    private void record(
            MinuteAggregate.Key key, long calls, boolean failed, long micros, @Nullable MetricSample sample) {
        Stripe stripe = stripes[System.identityHashCode(Thread.currentThread()) & (STRIPES - 1)];
        synchronized (stripe) {
            MinuteAggregate aggregate = stripe.aggregates.get(key);
            long bytes = 0;
            if (aggregate == null) {
                if (usedBytes.get() >= maxBytes) {
                    drops.add(calls, key.minuteMillis, key.minuteMillis);
                    return;
                }
                aggregate = new MinuteAggregate();
                stripe.aggregates.put(key, aggregate);
                bytes = key.heapBytes();
            }
            aggregate.add(calls, failed);
            if (sample != null) {
                aggregate.addMetric(sample);
            }
            if (micros >= 0) {
                aggregate.addDuration(micros);
                bytes += aggregate.count() <= VALUES_CHARGED ? BYTES_PER_VALUE : 0;
            }
            if (bytes > 0) {
                stripe.bytes += bytes;
                usedBytes.addAndGet(bytes);
            }
        }
    }

    boolean isEmpty() {
        return usedBytes.get() == 0;
    }

    public boolean isHalfFull() {
        return usedBytes.get() > maxBytes / 2;
    }

    /** Passes every aggregate to the action, and leaves the aggregator empty. */
    public void drain(BiConsumer<MinuteAggregate.Key, MinuteAggregate> action) {
        for (Stripe stripe : stripes) {
            Map<MinuteAggregate.Key, MinuteAggregate> taken;
            synchronized (stripe) {
                taken = stripe.aggregates;
                stripe.aggregates = new HashMap<>();
                usedBytes.addAndGet(-stripe.bytes);
                stripe.bytes = 0;
            }
            taken.forEach(action);
        }
    }
}
