package io.catamount.common.histogram;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts in buckets that somebody else chose, such as an OpenTelemetry histogram's. A bucket holds the values above its lower
 * bound up to its upper. Buckets of different sources may overlap. For one thread.
 */
public final class BucketCounts {
    /** More than any SDK sends. Past it, neighbours are joined, which widens the error and loses no count. */
    public static final int MAX_BUCKETS = 1_024;

    private final NavigableMap<Range, Long> counts = new TreeMap<>(
            Comparator.<Range>comparingDouble(range -> range.upper).thenComparingDouble(range -> range.lower));

    private static final class Range {
        final double lower;
        final double upper;

        Range(double lower, double upper) {
            this.lower = lower;
            this.upper = upper;
        }
    }

    /** Is shown one bucket. */
    public interface Visitor {
        void bucket(double lower, double upper, long count);
    }

    /** Either bound may be infinite. */
    public void add(double lower, double upper, long count) {
        if (count > 0) {
            counts.merge(new Range(lower, upper), count, (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b);
            if (counts.size() > MAX_BUCKETS) {
                joinNeighbours();
            }
        }
    }

    private void joinNeighbours() {
        List<Map.Entry<Range, Long>> all = new ArrayList<>(new TreeMap<>(counts).entrySet());
        counts.clear();
        for (int i = 0; i < all.size(); i++) {
            Range first = all.get(i - i % 2).getKey();
            Range second = all.get(Math.min(all.size() - 1, i - i % 2 + 1)).getKey();
            add(Math.min(first.lower, second.lower), second.upper, all.get(i).getValue());
        }
    }

    public void merge(BucketCounts other) {
        other.forEach(this::add);
    }

    /** In the order of their upper bounds. */
    public void forEach(Visitor visitor) {
        counts.forEach((range, count) -> visitor.bucket(range.lower, range.upper, count));
    }

    public int size() {
        return counts.size();
    }

    public long count() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    /**
     * What has been counted since an earlier total of the same series, or null if this is no later total of it. The earlier
     * buckets may be finer, as an exponential histogram's are before it rescales.
     */
    public @Nullable BucketCounts since(BucketCounts earlier) {
        BucketCounts rest = new BucketCounts();
        rest.merge(this);
        for (Map.Entry<Range, Long> old : earlier.counts.entrySet()) {
            Map.Entry<Range, Long> holder =
                    rest.counts.ceilingEntry(new Range(Double.NEGATIVE_INFINITY, old.getKey().upper));
            if (holder == null || holder.getKey().lower > old.getKey().lower || holder.getValue() < old.getValue()) {
                return null;
            }
            rest.counts.put(holder.getKey(), holder.getValue() - old.getValue());
        }
        rest.counts.values().removeIf(count -> count == 0);
        return rest;
    }

    /** The least that the percentile can be. The rank is in parts per million, and there must be a count. */
    public double lowest(int rankPerMillion) {
        List<Map.Entry<Range, Long>> byLower = new ArrayList<>(counts.entrySet());
        byLower.sort(Comparator.comparingDouble(bucket -> bucket.getKey().lower));
        return atRank(byLower, rankPerMillion).lower;
    }

    /** The most that the percentile can be. */
    public double highest(int rankPerMillion) {
        return atRank(counts.entrySet(), rankPerMillion).upper;
    }

    private Range atRank(Collection<Map.Entry<Range, Long>> buckets, int rankPerMillion) {
        double left = Math.max(1, Math.ceil((double) count() * rankPerMillion / 1e6));
        for (Map.Entry<Range, Long> bucket : buckets) {
            left -= (double) bucket.getValue();
            if (left <= 0) {
                return bucket.getKey();
            }
        }
        return counts.lastKey();
    }

    /**
     * The percentile, if values are spread evenly within each bucket. The extremes, which may be NaN, narrow the outermost
     * buckets. One that stays open gives its finite bound, and NaN if it has none.
     */
    public double percentile(int rankPerMillion, double min, double max) {
        double low = closed(lowest(rankPerMillion), highest(rankPerMillion), min, max);
        double high = closed(highest(rankPerMillion), lowest(rankPerMillion), min, max);
        double rank = (double) count() * rankPerMillion / 1e6;
        for (int step = 0; step < 40 && high > low; step++) {
            double middle = (low + high) / 2;
            if (countUpTo(middle, min, max) < rank) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Double.isInfinite(high) ? Double.NaN : high;
    }

    private double countUpTo(double value, double min, double max) {
        double sum = 0;
        for (Map.Entry<Range, Long> bucket : counts.entrySet()) {
            double lower = closed(bucket.getKey().lower, bucket.getKey().upper, min, max);
            double upper = closed(bucket.getKey().upper, bucket.getKey().lower, min, max);
            sum += (double) bucket.getValue()
                    * (value >= upper ? 1 : value <= lower ? 0 : (value - lower) / (upper - lower));
        }
        return sum;
    }

    /** As in Prometheus, a first bucket with a positive upper bound is taken to begin at zero. */
    private static double closed(double bound, double otherBound, double min, double max) {
        double narrowed = bound < min ? min : bound > max ? max : bound;
        if (narrowed == Double.NEGATIVE_INFINITY && otherBound > 0 && Double.isFinite(otherBound)) {
            return 0;
        }
        return Double.isInfinite(narrowed) ? otherBound : narrowed;
    }

    public void writeTo(ByteSink sink) {
        sink.writeVarint(counts.size());
        double last = Double.NaN;
        for (Map.Entry<Range, Long> bucket : counts.entrySet()) {
            boolean adjoins = bucket.getKey().lower == last;
            sink.writeByte(adjoins ? 1 : 0);
            if (!adjoins) {
                sink.writeDouble(bucket.getKey().lower);
            }
            last = bucket.getKey().upper;
            sink.writeDouble(last);
            sink.writeVarint(bucket.getValue());
        }
    }

    public byte[] toBytes() {
        ByteSink sink = new ByteSink();
        writeTo(sink);
        return sink.toByteArray();
    }

    public static BucketCounts readFrom(ByteSource source) {
        BucketCounts read = new BucketCounts();
        double last = Double.NaN;
        for (int left = source.readBelow(MAX_BUCKETS + 1); left > 0; left--) {
            double lower = source.readByte() == 1 ? last : source.readDouble();
            last = source.readDouble();
            read.add(lower, last, source.readVarint());
        }
        return read;
    }
}
