package io.catamount.consumer.internal.log;

import io.catamount.common.block.Block;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.HashMap;
import java.util.Map;

/** The log's running totals of trees, since it was created. */
public record Ledger(long accepted, long duplicates, Map<RefusalReason, Long> refusedByReason) {
    public static final Ledger EMPTY = new Ledger(0, 0, Map.of());

    public Ledger {
        refusedByReason = Map.copyOf(refusedByReason);
    }

    public long refused() {
        return refusedByReason.values().stream().mapToLong(Long::longValue).sum();
    }

    public long total() {
        return accepted + duplicates + refused();
    }

    public Ledger plus(Block block) {
        Map<RefusalReason, Long> refused = new HashMap<>(refusedByReason);
        block.refusals().forEach(refusal -> refused.merge(refusal.reason(), refusal.count(), Long::sum));
        return new Ledger(accepted + block.receivedTrees(), duplicates, refused);
    }

    public Ledger plus(Ledger other) {
        Map<RefusalReason, Long> refused = new HashMap<>(refusedByReason);
        other.refusedByReason.forEach((reason, count) -> refused.merge(reason, count, Long::sum));
        return new Ledger(accepted + other.accepted, duplicates + other.duplicates, refused);
    }

    Ledger plusDuplicate(Block block) {
        return new Ledger(accepted, duplicates + block.treesAndRefusals(), refusedByReason);
    }

    void writeTo(ByteSink sink) {
        sink.writeVarint(accepted);
        sink.writeVarint(duplicates);
        sink.writeVarint(refusedByReason.size());
        refusedByReason.forEach((reason, count) -> {
            sink.writeVarint(reason.code());
            sink.writeVarint(count);
        });
    }

    static Ledger readFrom(ByteSource source) {
        long accepted = source.readVarint();
        long duplicates = source.readVarint();
        Map<RefusalReason, Long> refused = new HashMap<>();
        for (long left = source.readVarint(); left > 0; left--) {
            refused.put(RefusalReason.ofCode(source.readVarint()), source.readVarint());
        }
        return new Ledger(accepted, duplicates, refused);
    }
}
