package io.catamount.otlp.internal.metrics;

import static java.util.Objects.requireNonNullElseGet;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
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

    private static final int SERIES_BYTES = 130;
    private static final int PROCESS_WEIGHT_IN_SERIES = 2;

    private record Total(long startNanos, long nanos, long count, double value) {}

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
        private final ByteSink out;

        DeltaCalculator(ByteSink out) {
            this.out = out;
        }

        /** Null if the point is older than the last, or is the first of a series whose past is not known. */
        @Nullable
        DataPoint deltaOf(DataPoint point, long resourceId, long seriesId) {
            // Replicas and forked workers may have the same attributes, and differ only in when they began.
            long processId = 31 * resourceId + point.startNanos();
            KnownProcess process = processes.get(processId);
            long key = Long.rotateLeft(processId, 17) ^ seriesId;
            Total last = inRequest.getOrDefault(key, process == null ? null : process.series.get(seriesId));
            if (last != null && point.nanos() <= last.nanos) {
                return null;
            }
            inRequest.put(key, new Total(point.startNanos(), point.nanos(), point.count(), point.value()));
            for (long word : new long[] {processId, seriesId, point.startNanos(), point.nanos(), point.count()}) {
                out.writeLong(word);
            }
            out.writeDouble(point.value());
            if (last == null) {
                return isNew(point, process) ? point : null;
            }

            boolean fell = point.count() < last.count
                    || (point.shape() == DataPoint.Shape.COUNTER && point.value() < last.value);
            return fell ? point : point.minus(last.count, last.value);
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
    public void accept(ByteSource totals, long receivedMillis, boolean replayed) {
        while (totals.remaining() > 0) {
            long processId = totals.readLong();
            long seriesId = totals.readLong();
            Total total = new Total(totals.readLong(), totals.readLong(), totals.readLong(), totals.readDouble());
            KnownProcess process = requireNonNullElseGet(processes.remove(processId), KnownProcess::new);
            processes.put(processId, process);
            process.lastSeenMillis = receivedMillis;
            process.knownSinceNanos =
                    replayed ? process.knownSinceNanos : Math.min(process.knownSinceNanos, total.nanos);
            seriesCount += process.series.isEmpty() ? PROCESS_WEIGHT_IN_SERIES : 0;
            seriesCount += process.series.put(seriesId, total) == null ? 1 : 0;
        }
        for (Iterator<KnownProcess> oldest = processes.values().iterator(); oldest.hasNext(); ) {
            KnownProcess process = oldest.next();
            if (seriesCount <= maxSeries && receivedMillis - process.lastSeenMillis < FORGET_MILLIS) {
                break;
            }
            oldest.remove();
            seriesCount -= process.series.size() + PROCESS_WEIGHT_IN_SERIES;
            forgottenMillis = Math.max(forgottenMillis, process.lastSeenMillis);
        }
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
