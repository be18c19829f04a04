package io.catamount.common.histogram;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import java.util.Arrays;

/**
 * A sparse histogram of non-negative values that merges exactly and answers within 0.8%.
 *
 * <p>Values under 128 have a bucket each. Above that every doubling is cut into 64 equal buckets, so a bucket's middle
 * is at most 1/128 from any value in it.
 *
 * <p>A report has tens of thousands of these, hit in no order, so recording touches as little memory as it can: it shifts
 * the bucket into a field, which every few values is emptied into a short list. The list is tallied into the sorted buckets when it fills or is read. Reads therefore write too: one thread at a time.
 */
public final class Histogram {
    private static final int STEP_BITS = 6;
    private static final int BUCKETS = bucketOf(Long.MAX_VALUE) + 1;
    private static final int COUNT_BITS = 51;
    private static final long MAX_COUNT = (1L << COUNT_BITS) - 1;
    private static final int MAX_RECENT = 512;
    private static final int FEW = 16;
    private static final int BUCKET_BITS = 12;
    private static final int BUCKET_MASK = (1 << BUCKET_BITS) - 1;
    private static final int PER_WORD = 5;
    private static final long[] NO_ENTRIES = {};
    private static final short[] NO_RECENT = {};

    /** Sorted; each is a bucket above {@link #COUNT_BITS} and its count below. Never changed in place, so shareable. */
    private long[] entries = NO_ENTRIES;

    private short[] recent = NO_RECENT;
    private int recentCount;

    /** The very latest buckets, {@link #PER_WORD} to a word. */
    private long newestLow;

    private long newestHigh;
    private int newestCount;

    public void record(long value) {
        newestHigh = (newestHigh << BUCKET_BITS) | ((newestLow >>> (BUCKET_BITS * (PER_WORD - 1))) & BUCKET_MASK);
        newestLow = (newestLow << BUCKET_BITS) | bucketOf(value);
        if (++newestCount == 2 * PER_WORD) {
            spill();
        }
    }

    private void spill() {
        int count = newestCount;
        newestCount = 0;
        for (int i = 0; i < count; i++) {
            long word = i < PER_WORD ? newestLow : newestHigh;
            append((int) (word >>> (BUCKET_BITS * (i % PER_WORD))) & BUCKET_MASK);
        }
    }

    public void record(long value, long times) {
        if (times > 0) {
            entries = union(entries, new long[] {entry(bucketOf(value), times)});
        }
    }

    public void merge(Histogram other) {
        other.spill();
        if (other.recentCount > FEW) {
            other.tally();
        }
        entries = union(entries, other.entries);
        for (int i = 0; i < other.recentCount; i++) {
            append(other.recent[i]);
        }
    }

    public long count() {
        long count = (long) recentCount + newestCount;
        for (long entry : entries) {
            count += countOf(entry);
        }
        return count;
    }

    /** Nearest rank: the least value that {@code perMillion} in a million do not exceed. 0 when empty. */
    public long percentile(int perMillion) {
        spill();
        tally();
        long count = count();
        // In two parts, so that a huge count cannot overflow.
        long rank = count / 1_000_000 * perMillion + (count % 1_000_000 * perMillion + 999_999) / 1_000_000;
        for (long entry : entries) {
            rank -= countOf(entry);
            if (rank <= 0) {
                return middleOf(bucketIn(entry));
            }
        }
        return 0;
    }

    /** Visits the buckets that hold something, the lowest first. */
    public void forEachBucket(BucketVisitor visitor) {
        spill();
        tally();
        for (long entry : entries) {
            visitor.visit(middleOf(bucketIn(entry)), countOf(entry));
        }
    }

    /** See {@link #forEachBucket}. */
    @FunctionalInterface
    public interface BucketVisitor {
        void visit(long middle, long count);
    }

    /** The number of buckets, then for each the step from the previous bucket and the count. */
    public void writeTo(ByteSink sink) {
        spill();
        tally();
        sink.writeVarint(entries.length);
        int previous = 0;
        for (long entry : entries) {
            sink.writeVarint(bucketIn(entry) - previous);
            sink.writeVarint(countOf(entry));
            previous = bucketIn(entry);
        }
    }

    public static Histogram readFrom(ByteSource source) {
        Histogram histogram = new Histogram();
        long[] entries = new long[source.readBelow(BUCKETS + 1)];
        int bucket = 0;
        for (int i = 0; i < entries.length; i++) {
            bucket += source.readBelow(BUCKETS - bucket);
            long count = source.readVarint();
            if (count <= 0) {
                throw new MalformedException("a histogram bucket has the count " + count);
            }
            entries[i] = entry(bucket, count);
        }
        histogram.entries = entries;
        return histogram;
    }

    private void append(int bucket) {
        if (recentCount == recent.length) {
            if (recentCount == MAX_RECENT) {
                tally();
            } else {
                recent = Arrays.copyOf(recent, Math.min(MAX_RECENT, Math.max(32, recentCount * 4)));
            }
        }
        recent[recentCount++] = (short) bucket;
    }

    /** A counting sort of the recent values into the entries. */
    private void tally() {
        if (recentCount == 0) {
            return;
        }
        int lowest = BUCKETS;
        int highest = 0;
        for (int i = 0; i < recentCount; i++) {
            lowest = Math.min(lowest, recent[i]);
            highest = Math.max(highest, recent[i]);
        }
        short[] counts = new short[highest - lowest + 1];
        int distinct = 0;
        for (int i = 0; i < recentCount; i++) {
            distinct += counts[recent[i] - lowest]++ == 0 ? 1 : 0;
        }
        long[] tallied = new long[distinct];
        for (int i = 0, filled = 0; filled < distinct; i++) {
            tallied[filled] = entry(lowest + i, counts[i]);
            filled += counts[i] == 0 ? 0 : 1;
        }
        entries = union(entries, tallied);
        recentCount = 0;
    }

    private static long[] union(long[] a, long[] b) {
        if (a.length == 0 || b.length == 0) {
            return a.length == 0 ? b : a;
        }
        long[] union = new long[a.length + b.length];
        int size = 0;
        int i = 0;
        int j = 0;
        while (i < a.length && j < b.length) {
            if (bucketIn(a[i]) == bucketIn(b[j])) {
                union[size++] = entry(bucketIn(a[i]), countOf(a[i++]) + countOf(b[j++]));
            } else {
                union[size++] = a[i] < b[j] ? a[i++] : b[j++];
            }
        }
        while (i < a.length) {
            union[size++] = a[i++];
        }
        while (j < b.length) {
            union[size++] = b[j++];
        }
        return Arrays.copyOf(union, size);
    }

    private static int bucketOf(long value) {
        long size = Math.max(0, value);
        int shift = Math.max(0, 63 - STEP_BITS - Long.numberOfLeadingZeros(size));
        return (shift << STEP_BITS) + (int) (size >>> shift);
    }

    private static long middleOf(int bucket) {
        int shift = Math.max(0, (bucket >>> STEP_BITS) - 1);
        long lowest = (long) (bucket - (shift << STEP_BITS)) << shift;
        return lowest + ((1L << shift) >>> 1);
    }

    private static long entry(int bucket, long count) {
        return ((long) bucket << COUNT_BITS) | Math.min(count, MAX_COUNT);
    }

    private static int bucketIn(long entry) {
        return (int) (entry >>> COUNT_BITS);
    }

    private static long countOf(long entry) {
        return entry & MAX_COUNT;
    }
}
