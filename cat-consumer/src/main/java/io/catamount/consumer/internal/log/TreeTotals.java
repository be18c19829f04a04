package io.catamount.consumer.internal.log;

import io.catamount.common.block.Block;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.HashMap;
import java.util.Map;

/** The log's running totals of trees, since it was created. */
public record TreeTotals(long accepted, long duplicates, Map<RefusalReason, Long> refusedByReason) {
    public static final TreeTotals EMPTY = new TreeTotals(0, 0, Map.of());

    public TreeTotals {
        refusedByReason = Map.copyOf(refusedByReason);
    }

    public long refused() {
        return refusedByReason.values().stream().mapToLong(Long::longValue).sum();
    }

    public long total() {
        return accepted + duplicates + refused();
    }

    public TreeTotals plus(Block block) {
        Map<RefusalReason, Long> refused = new HashMap<>(refusedByReason);
        block.refusals().forEach(refusal -> refused.merge(refusal.reason(), refusal.count(), Long::sum));
        return new TreeTotals(accepted + block.receivedTrees(), duplicates + block.repeats(), refused);
    }

    public TreeTotals plus(TreeTotals other) {
        Map<RefusalReason, Long> refused = new HashMap<>(refusedByReason);
        other.refusedByReason.forEach((reason, count) -> refused.merge(reason, count, Long::sum));
        return new TreeTotals(accepted + other.accepted, duplicates + other.duplicates, refused);
    }

    /** What has been added since these earlier totals. */
    public TreeTotals minus(TreeTotals earlier) {
        Map<RefusalReason, Long> refused = new HashMap<>(refusedByReason);
        earlier.refusedByReason.forEach((reason, count) -> refused.merge(reason, -count, Long::sum));
        return new TreeTotals(accepted - earlier.accepted, duplicates - earlier.duplicates, refused);
    }

    public TreeTotals plusDuplicate(Block block) {
        return new TreeTotals(accepted, duplicates + block.treesAndRefusals(), refusedByReason);
    }

    public void writeTo(ByteSink sink) {
        sink.writeVarint(accepted);
        sink.writeVarint(duplicates);
        sink.writeVarint(refusedByReason.size());
        refusedByReason.forEach((reason, count) -> {
            sink.writeVarint(reason.code());
            sink.writeVarint(count);
        });
    }

    public static TreeTotals readFrom(ByteSource source) {
        long accepted = source.readVarint();
        long duplicates = source.readVarint();
        Map<RefusalReason, Long> refused = new HashMap<>();
        for (long left = source.readVarint(); left > 0; left--) {
            refused.put(RefusalReason.ofCode(source.readVarint()), source.readVarint());
        }
        return new TreeTotals(accepted, duplicates, refused);
    }
}
