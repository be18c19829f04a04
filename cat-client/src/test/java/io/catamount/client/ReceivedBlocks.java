package io.catamount.client;

import io.catamount.common.block.Block;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a server would make of the blocks that it is given. Safe for any thread. */
public final class ReceivedBlocks {
    private final List<MessageTree> trees = new ArrayList<>();
    private final List<Span> spans = new ArrayList<>();
    private final Map<Long, Long> lastSequences = new HashMap<>();
    private long dropped;
    private int repeats;

    /** Like the server, it tells a repeat by the producer's highest sequence, so a block out of order is lost. */
    public synchronized void add(Block block) {
        block.check();
        if (block.sequence() <= lastSequences.getOrDefault(block.producer(), 0L)) {
            repeats++;
            return;
        }
        lastSequences.put(block.producer(), block.sequence());
        block.clientDrops().forEach(drop -> dropped += drop.getCalls());
        for (int i = 0; i < block.treeCount(); i++) {
            MessageTree tree = block.tree(i);
            trees.add(tree);
            // A profile names the calls that it is about, and those are no calls.
            if (!tree.root().type().equals(StackProfile.TYPE)) {
                tree.walk((span, depth) -> spans.add(span));
            }
        }
    }

    public synchronized List<MessageTree> trees(String rootType) {
        return trees.stream()
                .filter(tree -> tree.root().type().equals(rootType))
                .toList();
    }

    public synchronized List<Span> spans(String type) {
        return spans.stream().filter(span -> span.type().equals(type)).toList();
    }

    public long count(String type) {
        return spans(type).stream().mapToLong(ReceivedBlocks::callsIn).sum();
    }

    public long failures(String type) {
        return spans(type).stream()
                .mapToLong(
                        span -> isAggregate(span) ? span.detail().getAggregate().getFailures() : span.failed() ? 1 : 0)
                .sum();
    }

    public synchronized long dropped() {
        return dropped;
    }

    public synchronized int repeats() {
        return repeats;
    }

    static long callsIn(Span span) {
        return isAggregate(span) ? span.detail().getAggregate().getCount() : 1;
    }

    public static boolean isAggregate(Span span) {
        return span.detail() != null && span.detail().hasAggregate();
    }
}
