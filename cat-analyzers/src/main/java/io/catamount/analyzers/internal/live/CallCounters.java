package io.catamount.analyzers.internal.live;

import com.google.protobuf.ByteString;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.node.PastCalls;
import io.catamount.analyzers.node.Resource;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One resource's calls since it was first seen, in the buckets of {@link CallTotals}. One thread at a time. */
final class CallCounters {
    /** Each is at least twice the one before, so a power of two holds at most one. The last takes all the rest. */
    private static final long[] BOUNDS = LongStream.concat(
                    CallTotals.BOUNDS_MICROS.stream().mapToLong(Long::longValue), LongStream.of(Long.MAX_VALUE))
            .toArray();

    /** The first bucket that a duration with so many bits can be in. */
    private static final int[] FIRST_BY_BITS = IntStream.range(0, Long.SIZE)
            .map(bits -> (int) Arrays.stream(BOUNDS)
                    .filter(bound -> bound < (1L << bits) / 2)
                    .count())
            .toArray();

    /** What {@link CounterRegistry} has made of them. */
    enum State {
        NAMED,
        /** They are shared by the resources that have no room. */
        FOLDED,
        /** They must count no more. */
        RETIRED
    }

    State state = State.NAMED;
    boolean scraped;
    boolean hidden;

    /** For retired ones, when they were retired. */
    long usedMillis;

    private long failures;
    private long blocked;
    private long sumMicros;
    private final long[] buckets = new long[BOUNDS.length];

    void add(long micros, boolean failed) {
        addToBucket(micros, 1);
        sumMicros = ReportMath.add(sumMicros, micros);
        if (failed) {
            failures = ReportMath.add(failures, 1);
        }
    }

    /** Adds an aggregate. Without a histogram its calls are placed at the mean. */
    void add(PastCalls calls, ByteString histogram) {
        blocked = ReportMath.add(blocked, calls.blocked());
        failures = ReportMath.add(failures, calls.failed());
        sumMicros = ReportMath.add(sumMicros, calls.rtMicros());
        if (calls.completed() == 0) {
            return;
        }
        if (histogram.isEmpty()) {
            addToBucket(calls.rtMicros() / calls.completed(), calls.completed());
        } else {
            Histogram.readFrom(new ByteSource(histogram.toByteArray())).forEachBucket(this::addToBucket);
        }
    }

    void add(CallCounters other) {
        blocked = ReportMath.add(blocked, other.blocked);
        failures = ReportMath.add(failures, other.failures);
        sumMicros = ReportMath.add(sumMicros, other.sumMicros);
        Arrays.setAll(buckets, bucket -> ReportMath.add(buckets[bucket], other.buckets[bucket]));
    }

    private void addToBucket(long micros, long calls) {
        int first = FIRST_BY_BITS[Long.SIZE - Long.numberOfLeadingZeros(micros)];
        int bucket = first + (int) ((BOUNDS[first] - micros) >>> 63);
        buckets[bucket] = ReportMath.add(buckets[bucket], calls);
    }

    CallTotals totals(String domain, Resource resource) {
        return new CallTotals(
                domain,
                resource,
                failures,
                blocked,
                sumMicros,
                Arrays.stream(buckets).boxed().toList());
    }
}
