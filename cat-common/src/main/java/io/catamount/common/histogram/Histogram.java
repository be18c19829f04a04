package io.catamount.common.histogram;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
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
    private static final int MAX_MERGED = 16;
    private static final int FEW = 40;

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
        if (other.entries.length == 0 && other.recentCount <= FEW) {
            // Most cells of a wide fleet have a call or two.
            for (int i = 0, count = other.recentCount; i < count; i++) {
                append(other.recent[i]);
            }
        } else if (other.settled().length <= FEW && other.count() <= FEW) {
            for (long entry : other.entries) {
                for (long times = countOf(entry); times > 0; times--) {
                    append(bucketIn(entry));
                }
            }
        } else {
            addEntries(other.entries);
        }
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
        if (entries.length == 0 && recentCount <= FEW) {
            writeFew(sink);
            return;
        }
        sink.writeVarint(settled().length);
        int previous = 0;
        for (long entry : entries) {
            sink.writeVarint(bucketIn(entry) - previous);
            sink.writeVarint(countOf(entry));
            previous = bucketIn(entry);
        }
    }

    /** The same with no tally, which would allocate. */
    private void writeFew(ByteSink sink) {
        Arrays.sort(recent, 0, recentCount);
        int distinct = 0;
        for (int i = 0; i < recentCount; i++) {
            distinct += i == 0 || recent[i] != recent[i - 1] ? 1 : 0;
        }
        sink.writeVarint(distinct);
        for (int from = 0, to = 0; from < recentCount; from = to) {
            while (to < recentCount && recent[to] == recent[from]) {
                to++;
            }
            sink.writeVarint(recent[from] - (from == 0 ? 0 : recent[from - 1]));
            sink.writeVarint(to - from);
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
                recent = Arrays.copyOf(recent, Math.min(MAX_RECENT, Math.max(4, recentCount * 4)));
            }
        }
        recent[recentCount++] = (short) bucket;
    }

    private long[] settled() {
        if (recentCount > 0 || merged != null) {
            tally();
        }
        return entries;
    }

    private void tally() {
        List<long[]> lists = merged == null ? new ArrayList<>(1) : merged;
        lists.add(entries);
        int size = recentCount;
        for (long[] list : lists) {
            size += list.length;
        }
        entries = size <= FEW ? sortFew(lists, size) : sortByCounting(lists);
        merged = null;
        recentCount = 0;
    }

    /** A few values far apart are not worth a counter for every bucket between them. */
    private long[] sortFew(List<long[]> lists, int size) {
        long[] all = new long[size];
        int filled = 0;
        for (; filled < recentCount; filled++) {
            all[filled] = entry(recent[filled], 1);
        }
        for (long[] list : lists) {
            System.arraycopy(list, 0, all, filled, list.length);
            filled += list.length;
        }
        Arrays.sort(all);
        int distinct = 0;
        for (long entry : all) {
            boolean same = distinct > 0 && bucketIn(all[distinct - 1]) == bucketIn(entry);
            long earlier = same ? countOf(all[--distinct]) : 0;
            all[distinct++] = entry(bucketIn(entry), earlier + countOf(entry));
        }
        return Arrays.copyOf(all, distinct);
    }

    private long[] sortByCounting(List<long[]> lists) {
        int lowest = BUCKETS;
        int highest = 0;
        for (int i = 0; i < recentCount; i++) {
            lowest = Math.min(lowest, recent[i]);
            highest = Math.max(highest, recent[i]);
        }
        for (long[] list : lists) {
            if (list.length > 0) {
                lowest = Math.min(lowest, bucketIn(list[0]));
                highest = Math.max(highest, bucketIn(list[list.length - 1]));
            }
        }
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
