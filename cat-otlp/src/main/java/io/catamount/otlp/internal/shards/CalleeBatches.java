package io.catamount.otlp.internal.shards;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers the requests that Catamount's own clients have served for a W3C caller, for the shard that has the caller's span. Safe
 * for any thread.
 */
public final class CalleeBatches {
    private final ShardMap shards;
    private final Map<Integer, BlockBuilder> byPartition = new HashMap<>();

    public CalleeBatches(ShardMap shards) {
        this.shards = shards;
    }

    /** Takes any block. A shard gets one full block between drains, and the callers of the rest are reported by address. */
    public synchronized void add(Block block) {
        Trees trees = block.trees();
        if (block.sequence() == 0 || !trees.hasLinks()) {
            return;
        }
        for (int tree = 0; tree < trees.count(); tree++) {
            W3cIds ids = trees.w3cIds(tree);
            if (ids != null && ids.parentSpanId() != 0 && trees.parentId(tree).isEmpty()) {
                add(
                        trees.originByNumber(trees.originNumber(tree)),
                        ids,
                        block.spans(),
                        block.spans().root(tree));
            }
        }
    }

    private void add(Origin origin, W3cIds ids, Spans spans, int root) {
        BlockBuilder batch = byPartition.computeIfAbsent(
                shards.partitionOfTrace(ids.traceIdHigh(), ids.traceIdLow()), absent -> new BlockBuilder());
        if (spans.is(root, SpanKind.TRANSACTION) && !batch.isFull()) {
            Label label = spans.label(root);
            Span request = Span.builder(SpanKind.TRANSACTION, label.type(), label.name(), spans.startMillis(root))
                    .build();
            batch.add(MessageTree.builder(origin, request).w3cIds(ids).build());
        }
    }

    public synchronized List<ShardPart> drain() {
        List<ShardPart> parts = new ArrayList<>();
        byPartition.forEach((partition, batch) -> {
            if (!batch.isEmpty()) {
                Block block = batch.seal();
                parts.add(new ShardPart(partition, ShardPart.Kind.CALLEES, block.bytes(), block.treeCount()));
            }
        });
        return parts;
    }
}
