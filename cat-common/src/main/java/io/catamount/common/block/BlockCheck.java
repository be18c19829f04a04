package io.catamount.common.block;

import io.catamount.common.bytes.MalformedException;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.SpanDetail;
import java.util.stream.IntStream;

/** Reads all of a block that came from outside, so that nothing in the log can later fail to be read. */
final class BlockCheck {
    private static final int MAX_CLIENT_DROPS = 100;

    private BlockCheck() {}

    static void run(Block block, BlockRecord record) {
        require(
                record.getJoinValue() == 0
                        && record.getTotals().isEmpty()
                        && record.getBucketTotals().isEmpty()
                        && record.getRepeats() == 0
                        && record.getTreeWeights().isEmpty()
                        && record.getSharedDetails().isEmpty(),
                "only a server can set join, totals, repeats, weights or shared details");
        Trees trees = block.trees();
        Spans spans = block.spans();
        trees.check();
        spans.check();
        block.linkedSpans();
        if (record.getSpanDetailsMap().values().stream().anyMatch(StackProfile::isIn)) {
            IntStream.range(0, trees.count())
                    .filter(spans::isProfile)
                    .forEach(tree -> StackProfile.of(block.tree(tree).root()));
        }

        require(record.getRefusalsCount() == 0, "only a server can refuse trees");
        require(record.getClientDropsCount() <= MAX_CLIENT_DROPS, "the block has too many notices of drops");
        for (ClientDrop drop : record.getClientDropsList()) {
            require(
                    drop.getCalls() > 0 && drop.getFromMillis() >= 0 && drop.getToMillis() >= drop.getFromMillis(),
                    "a notice of drops has no calls, or ends before it begins");
        }
        for (SpanDetail detail : record.getSpanDetailsMap().values()) {
            require(!detail.getDeferred(), "only a server can defer a span");
            require(
                    detail.getMetric().getCount() >= 0
                            && Double.isFinite(detail.getMetric().getSum()),
                    "a metric is not a finite number");
            require(detail.getMetric().getBuckets().isEmpty(), "only a server can give a metric buckets");
            if (detail.hasAggregate()) {
                check(detail.getAggregate());
            }
        }
    }

    private static void check(Aggregate calls) {
        require(
                calls.getFailures() >= 0
                        && calls.getFailures() <= calls.getCount()
                        && calls.getSumMicros() >= 0
                        && calls.getMinMicros() >= 0
                        && calls.getMinMicros() <= calls.getMaxMicros()
                        && Double.isFinite(calls.getSumSquaredMicros()),
                "an aggregate's figures contradict each other");
        require(
                calls.getHistogram().isEmpty()
                        || Histogram.readFrom(Trees.source(calls.getHistogram()))
                                        .count()
                                == calls.getCount(),
                "an aggregate's histogram does not add up to its count");
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new MalformedException(otherwise);
        }
    }
}
