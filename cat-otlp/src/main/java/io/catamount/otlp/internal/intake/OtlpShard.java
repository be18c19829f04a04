package io.catamount.otlp.internal.intake;

import io.catamount.common.message.W3cIds;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * The place of one {@link OtlpIntake} among a cluster's.
 *
 * @param heapShares how many intakes the heap is divided among
 * @param buffers those that all intakes of this server share
 * @param takeOver called until it is true, before a replay: whether the log has all that the last owner's joins will add to it
 * @param lastHeldBackMillis when some shard last took nothing, which keeps exporters' next batches from this shard too
 */
public record OtlpShard(
        int partition,
        Predicate<W3cIds> ownsTrace,
        int heapShares,
        RequestBuffers buffers,
        BooleanSupplier takeOver,
        LongSupplier lastHeldBackMillis) {
    /** The only intake of a server that is in no cluster. */
    public static OtlpShard alone() {
        return new OtlpShard(0, trace -> true, 1, new RequestBuffers(), () -> true, () -> 0);
    }
}
