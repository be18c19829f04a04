package io.catamount.otlp.internal.metrics;

import static java.util.Objects.requireNonNullElseGet;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.BucketCounts;
import io.catamount.otlp.internal.decode.ExportRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The last total of each cumulative series, by which the next total is turned into a delta. Only blocks change it, so
 * a replay of the log restores it. For one thread at a time.
 */
public final class CumulativeSeries {
    private static final long FORGET_MILLIS = Duration.ofHours(1).toMillis();

    /** A series that began this recently is counted from its beginning. One heard this recently is known after a restart. */
    private static final long RECENT_MILLIS = Duration.ofMinutes(5).toMillis();

    /** The parts of one export, which a collector may split, are this close in time. */
    private static final long SAME_EXPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** The parts of one export arrive this close together. */
    private static final long SPLIT_EXPORT_MILLIS = 15_000;

    private static final long MINUTE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int SERIES_BYTES = 130;
    private static final int PROCESS_WEIGHT_IN_SERIES = 2;

    /** The buckets are serialized, which takes a tenth of the heap. */
    @SuppressWarnings("ArrayRecordComponent") // Totals are never compared.
    private record Total(long startNanos, long nanos, long count, double value, byte[] buckets) {
        long weightInSeries() {
            return 1L + buckets.length / SERIES_BYTES;
        }
    }

    private static final byte[] NO_BUCKETS = {};

    private static final class KnownProcess {
        final Map<Long, Total> series = new HashMap<>();
        long lastSeenMillis;

        /** From this export on all of its series are known, so another is a new one. */
        long knownSinceNanos = Long.MAX_VALUE;
    }

    /** The one that has been silent longest comes first. */
    private final Map<Long, KnownProcess> processes = new LinkedHashMap<>();

    private final long maxSeries;
    private long seriesCount;

    /** A series that began before this may have been counted and then forgotten. */
    private long forgottenMillis;

    public CumulativeSeries(long heapBytes) {
        maxSeries = heapBytes / SERIES_BYTES;
    }

    /** Turns one request's totals into deltas, and writes the totals to its block for {@link #accept}. */
    final class DeltaCalculator {
        private final Map<Long, Total> inRequest = new HashMap<>();
        private final BlockBuilder block;

        DeltaCalculator(BlockBuilder block) {
            this.block = block;
        }

        /**
         * What an up-down counter's reading adds to its series' earlier ones in the same minute, so that a minute's sum is
         * that of every series' last reading. Null if the point is older than the last.
         */
        @Nullable
        Double changeInMinute(DataPoint point, long resourceId, long seriesId) {
            Total last = replace(point, processIdOf(point, resourceId), seriesId);
            if (last == null || last.nanos / MINUTE_NANOS != point.nanos() / MINUTE_NANOS) {
                return point.value();
            }
            return point.nanos() <= last.nanos ? null : point.value() - last.value;
        }

        /** Replicas and forked workers may have the same attributes, and differ only in when they began. */
        static long processIdOf(DataPoint point, long resourceId) {
            return 31 * resourceId + point.startNanos();
        }

        /** Returns the series' last total, and makes the point the last if it is later. */
        private @Nullable Total replace(DataPoint point, long processId, long seriesId) {
            KnownProcess process = processes.get(processId);
            long key = Long.rotateLeft(processId, 17) ^ seriesId;
            Total last = inRequest.getOrDefault(key, process == null ? null : process.series.get(seriesId));
            KnownProcess ofFormat1 = last == null ? processes.get(processIdOf(point, 0)) : null;
            last = ofFormat1 == null ? last : ofFormat1.series.get(seriesId);
            if (last == null || point.nanos() > last.nanos) {
                byte[] buckets = point.buckets().size() == 0
                        ? NO_BUCKETS
                        : point.buckets().toBytes();
                inRequest.put(key, new Total(point.startNanos(), point.nanos(), point.count(), point.value(), buckets));
                for (long word : new long[] {processId, seriesId, point.startNanos(), point.nanos(), point.count()}) {
                    block.totals().writeLong(word);
                }
                block.totals().writeDouble(point.value());
                block.bucketTotals().writeSized(buckets, 0, buckets.length);
            }
            return last;
        }

        /** Null if the point is older than the last, or is the first of a series whose past is not known. */
        @Nullable
        DataPoint deltaOf(DataPoint point, long resourceId, long seriesId) {
            long processId = processIdOf(point, resourceId);
            Total last = replace(point, processId, seriesId);
            if (last == null) {
                return isNew(point, processes.get(processId)) ? point : null;
            }
            if (point.nanos() <= last.nanos) {
                return null;
            }
            if (point.count() < last.count
                    || (point.shape() == DataPoint.Shape.COUNTER && point.value() < last.value)) {
                return point;
            }
            BucketCounts added = point.buckets()
                    .since(
                            last.buckets.length == 0
                                    ? new BucketCounts()
                                    : BucketCounts.readFrom(new ByteSource(last.buckets)));
            return point.minus(
                    last.count,
                    last.value,
                    added != null && added.count() == point.count() - last.count ? added : new BucketCounts());
        }

        /** Some SDKs date every series from the start of the process, however late it first appears. */
        private boolean isNew(DataPoint point, @Nullable KnownProcess process) {
            long start = ExportRequest.millis(point.startNanos());
            // A point that starts at its own time says that its real start is unknown.
            boolean young = point.startNanos() < point.nanos()
                    && start > forgottenMillis
                    && ExportRequest.millis(point.nanos()) - start <= RECENT_MILLIS;
            return young || (process != null && point.nanos() - SAME_EXPORT_NANOS > process.knownSinceNanos);
        }
    }

    /** A replay may begin in the middle of an export, so it cannot tell that it has seen all of a process's series. */
    public void accept(Block block, long receivedMillis, boolean replayed) {
        ByteSource totals = block.totals();
        ByteSource buckets = block.bucketTotals();
        // 0.1.0 hashed a resource in the order that it came, so its processes are known only by when they began.
        boolean ofFormat1 = buckets.remaining() == 0;
        while (totals.remaining() > 0) {
            long processId = totals.readLong();
            long seriesId = totals.readLong();
            Total total = new Total(
                    totals.readLong(), totals.readLong(), totals.readLong(), totals.readDouble(), nextBuckets(buckets));
            processId = ofFormat1 ? total.startNanos : processId;
            KnownProcess process = requireNonNullElseGet(processes.remove(processId), KnownProcess::new);
            processes.put(processId, process);
            process.lastSeenMillis = receivedMillis;
            process.knownSinceNanos =
                    replayed ? process.knownSinceNanos : Math.min(process.knownSinceNanos, total.nanos);
            seriesCount += process.series.isEmpty() ? PROCESS_WEIGHT_IN_SERIES : 0;
            Total replaced = process.series.put(seriesId, total);
            seriesCount += total.weightInSeries() - (replaced == null ? 0 : replaced.weightInSeries());
        }
        for (Iterator<KnownProcess> oldest = processes.values().iterator(); oldest.hasNext(); ) {
            KnownProcess process = oldest.next();
            if (seriesCount <= maxSeries && receivedMillis - process.lastSeenMillis < FORGET_MILLIS) {
                break;
            }
            oldest.remove();
            seriesCount -= process.series.values().stream()
                            .mapToLong(Total::weightInSeries)
                            .sum()
                    + PROCESS_WEIGHT_IN_SERIES;
            forgottenMillis = Math.max(forgottenMillis, process.lastSeenMillis);
        }
    }

    /** Blocks of 0.1.0 have totals and no buckets. */
    private static byte[] nextBuckets(ByteSource column) {
        int length = column.remaining() == 0 ? 0 : column.readBelow(column.remaining());
        byte[] bytes = length == 0 ? NO_BUCKETS : new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) column.readByte();
        }
        return bytes;
    }

    /** From when the log must be replayed to restore the series, or nearly the largest long if there are none. */
    public long oldestMillis(long nowMillis) {
        return processes.values().stream()
                        .mapToLong(process -> process.lastSeenMillis)
                        .filter(heard -> nowMillis - heard < RECENT_MILLIS)
                        .min()
                        .orElse(Long.MAX_VALUE)
                - SPLIT_EXPORT_MILLIS;
    }
}
