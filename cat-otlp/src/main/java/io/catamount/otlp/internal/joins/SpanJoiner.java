package io.catamount.otlp.internal.joins;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.message.Tags;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Joins OpenTelemetry spans that arrive apart: a request with the calls that were sent ahead of it, and a remote call with
 * the request that it caused. No span waits to be stored or counted. Only the reports that need both halves pass over a
 * deferred span, and read the blocks of joins that this class makes instead.
 *
 * <p>It saves nothing. Every join is named by a span's ids, so a replay of the log from {@link #oldestMillis} on restores
 * the same waiting spans, and leaves pending only the joins that the log lacks. For one thread at a time.
 */
public final class SpanJoiner {
    private final PendingJoins costJoins = new PendingJoins(Join.JOIN_COSTS);
    private final PendingJoins peerJoins = new PendingJoins(Join.JOIN_PEERS);
    private final CostJoiner costs;
    private final PeerJoiner calls;
    private final QueueJoiner queues;

    /** Past this much heap, the spans that have waited longest stop waiting. */
    public SpanJoiner(long heapBytes, Predicate<W3cIds> ownsTrace) {
        costs = new CostJoiner(costJoins, heapBytes * 2 / 5);
        calls = new PeerJoiner(peerJoins, heapBytes * 2 / 5);
        queues = new QueueJoiner(peerJoins, heapBytes / 5, ownsTrace);
    }

    /** A span that came before its parent. */
    public record Child(long startMillis, long micros) {}

    /** Whether any span has {@link #childrenOf children} that came earlier. */
    public boolean awaitsAny() {
        return costs.awaitsAny();
    }

    /** The children of this span that came earlier. If there are any, its request must be deferred. */
    public List<Child> childrenOf(String domain, long traceIdHigh, long traceIdLow, long spanId) {
        return costs.childrenOf(domain, traceIdHigh, traceIdLow, spanId);
    }

    /** Takes a block that was made from an OTLP request. */
    public void acceptSpans(Block block, long receivedMillis) {
        accept(block, receivedMillis, false);
    }

    private void accept(Block block, long receivedMillis, boolean replayed) {
        for (int tree = 0; tree < block.treeCount(); tree++) {
            TraceFragment fragment = TraceFragment.of(block, tree);
            if (fragment != null) {
                costs.accept(fragment, receivedMillis);
                queues.accept(fragment, receivedMillis, replayed);
                calls.acceptCalls(fragment, receivedMillis);
                calls.acceptCallee(fragment, true, receivedMillis);
            }
        }
    }

    /** Takes spans that another shard logs, and that link to this shard's traces. */
    public void acceptLinkingSpans(Block block, long receivedMillis) {
        for (int tree = 0; tree < block.treeCount(); tree++) {
            TraceFragment fragment = TraceFragment.of(block, tree);
            if (fragment != null) {
                queues.acceptCopy(fragment, receivedMillis);
            }
        }
    }

    /** Takes a block of Catamount's own client, whose requests an OpenTelemetry caller may have caused. */
    public void acceptCallees(Block block, long receivedMillis) {
        for (int tree = 0; tree < block.treeCount(); tree++) {
            TraceFragment fragment = block.trees().parentId(tree).isEmpty() ? TraceFragment.of(block, tree) : null;
            if (fragment != null) {
                calls.acceptCallee(fragment, false, receivedMillis);
            }
        }
        calls.forgetCallees(receivedMillis);
    }

    /** Takes a block that an earlier run logged. */
    public void replay(Block block, long receivedMillis) {
        if (block.join() != Join.JOIN_NONE) {
            for (int tree = 0; tree < block.treeCount(); tree++) {
                W3cIds ids = requireNonNull(block.trees().w3cIds(tree));
                if (block.join() == Join.JOIN_COSTS) {
                    costs.markLogged(block.trees().originByNumber(block.trees().originNumber(tree)), ids);
                } else {
                    calls.markLogged(ids);
                    if (block.spans().label(block.spans().root(tree)).type().equals(Tags.QUEUE_WAIT_TYPE)) {
                        queues.markLogged(ids);
                    }
                }
            }
        } else if (block.sequence() == 0 && block.producer() != 0) {
            accept(block, receivedMillis, true);
            calls.expire(receivedMillis);
            costs.boundReplay();
        } else if (block.trees().hasLinks()) {
            acceptCallees(block, receivedMillis);
        }
    }

    /** Stops waiting for what is overdue at this time, and for what there is no room for. */
    public void expire(long nowMillis) {
        costs.expire(nowMillis);
        calls.expire(nowMillis);
    }

    /** Looks again for the sends of messages whose consumers came first. Call it a few times a second. */
    public void retryConsumers(long nowMillis) {
        queues.retry(nowMillis);
    }

    /** How many joins {@link #drain} would give. */
    public int pendingCount() {
        return costJoins.size() + peerJoins.size();
    }

    /** The joins made since the last call, which must be logged after the spans that they repeat. */
    public List<Block> drain() {
        List<Block> blocks = new ArrayList<>();
        costJoins.drainTo(blocks);
        peerJoins.drainTo(blocks);
        return blocks;
    }

    /** When the span that has waited longest arrived, or the largest long. */
    public long oldestMillis() {
        return Math.min(costs.oldestMillis(), calls.oldestMillis());
    }
}
