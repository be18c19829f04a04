package io.catamount.common.histogram;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sparse histogram of non-negative values that merges exactly and answers within 0.8%.
 *
 * <p>Values under 128 have a bucket each. Above that every doubling is cut into 64 equal buckets, so a bucket's middle is at
 * most 1/128 from any value in it.
 *
 * <p>Recording only appends the bucket to a short list, and a
 * merge only keeps the other's buckets. Both are added to the sorted buckets later, at a read at the latest. So one thread
 * at a time.
 */
public final class Histogram {

    private static final int STEP_BITS = 6;
    private static final int BUCKETS = bucketOf(Long.MAX_VALUE) + 1;
    private static final int COUNT_BITS = 51;
    private static final long MAX_COUNT = (1L << COUNT_BITS) - 1;
    private static final int MAX_RECENT = 512;
    private static final int MAX_MERGED = 24;

    private static final long[] NO_ENTRIES = {};
    private static final short[] NO_RECENT = {};

    /** Sorted; each is a bucket above {@link #COUNT_BITS} and its count below. Never changed in place, so shareable. */
    private long[] entries = NO_ENTRIES;

    /** The entries of histograms merged since the last tally. */
    private @Nullable List<long[]> merged;

    private short[] recent = NO_RECENT;
    private int recentCount;

    public void record(long value) {
        append(bucketOf(value));
    }

    public void record(long value, long times) {
        if (times > 0) {
            addEntries(new long[] {entry(bucketOf(value), times)});
        }
    }

    public void merge(Histogram other) {
        if (other.entries.length > 0 || other == this) {
            addEntries(other.settled());
            return;
        }
        // Most cells of a wide fleet have only a few calls, which are not worth a tally.
        int more = other.recentCount;
        if (recentCount + more > recent.length) {
            makeRoomFor(more);
        }
        System.arraycopy(other.recent, 0, recent, recentCount, more);
        recentCount += more;
    }

    private void addEntries(long[] more) {
        if (entries.length == 0) {
            entries = more;
            return;
        }
        if (merged == null) {
            merged = new ArrayList<>();
        }
        merged.add(more);
        if (merged.size() == MAX_MERGED) {
            tally();
        }
    }

    public long count() {
        long count = 0;
        for (long entry : settled()) {
            count += countOf(entry);
        }
        return count;
    }

    /** Nearest rank: the least value that {@code perMillion} in a million do not exceed. 0 when empty. */
    public long percentile(int perMillion) {
        long rank = rankOf(perMillion, count());
        for (long entry : entries) {
            rank -= countOf(entry);
            if (rank <= 0) {
                return middleOf(bucketIn(entry));
            }
        }
        return 0;
    }

    /** The place of a percentile among so many values in order, counted from 1. */
    public static long rankOf(int perMillion, long count) {
        // In two parts, so that a huge count cannot overflow.
        return count / 1_000_000 * perMillion + (count % 1_000_000 * perMillion + 999_999) / 1_000_000;
    }

    /** Visits the buckets that hold something, the lowest first. */
    public void forEachBucket(BucketVisitor visitor) {
        for (long entry : settled()) {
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
        sink.writeVarint(settled().length);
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
            makeRoomFor(1);
        }
        recent[recentCount++] = (short) bucket;
    }

    private void makeRoomFor(int more) {
        if (recentCount + more > MAX_RECENT) {
            tally();
        }
        if (recentCount + more > recent.length) {
            recent = Arrays.copyOf(recent, Math.min(MAX_RECENT, Math.max(4, recentCount * 4 + more)));
        }
    }

    private long[] settled() {
        if (recentCount > 0 || merged != null) {
            tally();
        }
        return entries;
    }

    private void tally() {
        List<long[]> lists = merged == null ? Collections.singletonList(entries) : merged;
        if (merged != null) {
            merged.add(entries);
        }
        int size = recentCount;
        int lowest = BUCKETS;
        int highest = 0;
        for (int i = 0; i < recentCount; i++) {
            lowest = Math.min(lowest, recent[i]);
            highest = Math.max(highest, recent[i]);
        }
        for (long[] list : lists) {
            if (list.length > 0) {
                size += list.length;
                lowest = Math.min(lowest, bucketIn(list[0]));
                highest = Math.max(highest, bucketIn(list[list.length - 1]));
            }
        }
        entries = size == 0
                ? NO_ENTRIES
                : size > highest - lowest ? sortByCounting(lists, lowest, highest) : sortByRank(lists, lowest, highest);
        merged = null;
        recentCount = 0;
    }

    /** A few values far apart are not worth a counter for every bucket between them. A bit marks each, and its rank is its place. */
    private long[] sortByRank(List<long[]> lists, int lowest, int highest) {
        // For each 64 buckets, a word of marks and the number of marks before it.
        long[] marks = new long[2 * ((highest - lowest) / Long.SIZE + 1)];
        for (int i = 0; i < recentCount; i++) {
            mark(marks, recent[i] - lowest);
        }
        for (long[] list : lists) {
            for (long entry : list) {
                mark(marks, bucketIn(entry) - lowest);
            }
        }
        int distinct = 0;
        for (int word = 0; word < marks.length; word += 2) {
            marks[word + 1] = distinct;
            distinct += Long.bitCount(marks[word]);
        }
        long[] sorted = new long[distinct];
        for (int i = 0; i < recentCount; i++) {
            int rank = marksBefore(marks, recent[i] - lowest);
            sorted[rank] = entry(recent[i], countOf(sorted[rank]) + 1);
        }
        for (long[] list : lists) {
            for (long entry : list) {
                int rank = marksBefore(marks, bucketIn(entry) - lowest);
                sorted[rank] = entry(bucketIn(entry), countOf(sorted[rank]) + countOf(entry));
            }
        }
        return sorted;
    }

    private static void mark(long[] marks, int bit) {
        marks[2 * (bit >>> 6)] |= 1L << bit;
    }

    private static int marksBefore(long[] marks, int bit) {
        int word = 2 * (bit >>> 6);
        return (int) marks[word + 1] + Long.bitCount(marks[word] & ((1L << bit) - 1));
    }

    private long[] sortByCounting(List<long[]> lists, int lowest, int highest) {
        long[] counts = new long[highest - lowest + 1];
        for (int i = 0; i < recentCount; i++) {
            counts[recent[i] - lowest]++;
        }
        for (long[] list : lists) {
            for (long entry : list) {
                counts[bucketIn(entry) - lowest] += countOf(entry);
            }
        }
        // Packed in place, with no branch on whether a bucket is empty.
        int distinct = 0;
        for (int i = 0; i < counts.length; i++) {
            long count = counts[i];
            counts[distinct] = entry(lowest + i, count);
            distinct += (int) (-count >>> 63);
        }
        return Arrays.copyOf(counts, distinct);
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
