package io.catamount.common.block;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.schema.Aggregate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the counts that a sampling CAT client sends as a span's data. Other data may begin with {@code @} too, so only
 * a match of the whole text is a batch.
 *
 * <pre>
 * transactions   &#64;count;failures;sumMs[;ms,n|ms,n|...[;slow calls]]
 * events         &#64;count;failures[;]
 * </pre>
 */
final class CatBatches {
    private static final Pattern TRANSACTIONS =
            Pattern.compile("@(\\d{1,12});(\\d{1,12});(\\d{1,15})(?:;([\\d,|;]*))?");
    private static final Pattern EVENTS = Pattern.compile("@(\\d{1,12});(\\d{1,12});?");
    private static final Pattern BUCKET = Pattern.compile("\\G\\|?(\\d{1,9}),(\\d{1,12})");
    private static final int MAX_BUCKETS = 4_096;

    private CatBatches() {}

    static @Nullable Aggregate ofEvents(String data) {
        Matcher batch = EVENTS.matcher(data);
        return batch.matches() ? counts(batch).build() : null;
    }

    static @Nullable Aggregate ofTransactions(String data) {
        Matcher batch = TRANSACTIONS.matcher(data);
        if (!batch.matches()) {
            return null;
        }
        Aggregate.Builder aggregate = counts(batch)
                .setSumMicros(Long.parseLong(batch.group(3)) * 1_000)
                .setCoarse(true);
        if (aggregate.getCount() > 0) {
            String buckets = batch.group(4);
            spread(aggregate, buckets == null ? "" : buckets);
        }
        return aggregate.build();
    }

    private static Aggregate.Builder counts(Matcher batch) {
        long count = Long.parseLong(batch.group(1));
        return Aggregate.newBuilder().setCount(count).setFailures(Math.min(count, Long.parseLong(batch.group(2))));
    }

    /** Gives every call a duration: its bucket's, or for calls that no bucket covers, an even share of what is left. */
    private static void spread(Aggregate.Builder aggregate, String buckets) {
        // Buckets are mostly rounded down, so the mean can lie beyond them all; the true range surely includes it.
        long mean = aggregate.getSumMicros() / aggregate.getCount();
        aggregate.setMinMicros(mean).setMaxMicros(mean);
        Histogram histogram = new Histogram();
        long callsLeft = aggregate.getCount();
        double microsLeft = (double) aggregate.getSumMicros();
        Matcher bucket = BUCKET.matcher(buckets);
        for (int read = 0; aggregate.getCount() > 1 && read < MAX_BUCKETS && bucket.find(); read++) {
            long micros = Long.parseLong(bucket.group(1)) * 1_000;
            long calls = Math.min(callsLeft, Long.parseLong(bucket.group(2)));
            add(aggregate, histogram, micros, calls);
            callsLeft -= calls;
            microsLeft -= (double) micros * (double) calls;
        }
        if (callsLeft > 0) {
            add(aggregate, histogram, (long) Math.max(0, microsLeft / (double) callsLeft), callsLeft);
        }
        ByteSink encoded = new ByteSink();
        histogram.writeTo(encoded);
        aggregate.setHistogram(ByteString.copyFrom(encoded.array(), 0, encoded.size()));
    }

    private static void add(Aggregate.Builder aggregate, Histogram histogram, long micros, long calls) {
        if (calls > 0) {
            histogram.record(micros, calls);
            aggregate
                    .setMinMicros(Math.min(aggregate.getMinMicros(), micros))
                    .setMaxMicros(Math.max(aggregate.getMaxMicros(), micros))
                    .setSumSquaredMicros(
                            aggregate.getSumSquaredMicros() + Math.pow((double) micros, 2) * (double) calls);
        }
    }
}
