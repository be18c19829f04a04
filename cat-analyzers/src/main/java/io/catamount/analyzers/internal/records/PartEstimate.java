package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.cells.CallRecord;
import java.util.Arrays;
import java.util.Set;

/**
 * The heap that a checkpoint's parts will take for one instance's records. It follows the rows and not the calls: there is a row for
 * each kind and minute, and a few dozen parts for each minute of the domain. For one thread.
 */
final class PartEstimate {
    private static final int DOMAIN_MINUTE_BYTES = 10_000;
    private static final int INSTANCE_MINUTE_BYTES = 1_000;
    private static final int ROW_BYTES = 50;

    /** A histogram is in several views, and takes more as a cell than as bytes. */
    private static final long AGGREGATE_FACTOR = 4;

    private static final long MINUTE_MILLIS = 60_000;
    private static final int KIND_WORDS = 16;

    private final Set<Long> domainMinutes;

    /** A bit for each kind of the newest minute, and for each minute. Several may share one. */
    private final long[] kindBits = new long[KIND_WORDS];

    private long minuteBits;
    private long newestMillis = Long.MIN_VALUE;
    private long currentMillis = Long.MIN_VALUE;
    private long bytes;

    /** The domain's instances share the set. */
    PartEstimate(Set<Long> domainMinutes) {
        this.domainMinutes = domainMinutes;
    }

    void add(int kind, CallRecord record) {
        if (record.millis < currentMillis || record.millis >= currentMillis + MINUTE_MILLIS) {
            moveTo(Math.floorDiv(record.millis, MINUTE_MILLIS));
        }
        // Late calls come in any order, so each may be a row of its own.
        bytes += currentMillis + MINUTE_MILLIS < newestMillis ? ROW_BYTES : 0;
        int word = (kind >>> 6) & (KIND_WORDS - 1);
        bytes += (~kindBits[word] >>> kind & 1) * ROW_BYTES;
        kindBits[word] |= 1L << kind;
        if (record.aggregate != null) {
            bytes += AGGREGATE_FACTOR * record.aggregate.getSerializedSize();
        }
    }

    private void moveTo(long minute) {
        currentMillis = minute * MINUTE_MILLIS;
        bytes += (domainMinutes.add(minute) ? DOMAIN_MINUTE_BYTES : 0)
                + (~minuteBits >>> minute & 1) * INSTANCE_MINUTE_BYTES;
        minuteBits |= 1L << minute;
        if (currentMillis > newestMillis) {
            newestMillis = currentMillis;
            Arrays.fill(kindBits, 0);
        }
    }

    long bytes() {
        return bytes;
    }
}
