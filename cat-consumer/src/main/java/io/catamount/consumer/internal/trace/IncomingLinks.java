package io.catamount.consumer.internal.trace;

import io.catamount.common.block.Block;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.W3cIds;
import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.TreeKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Gathers the spans that link to some traces, such as the consumers of their messages. For one use. */
public final class IncomingLinks implements BlockVisitor {
    private static final int MAX_LINKS = 1_000;
    private static final long MAX_READ_BYTES = 64 << 20;

    final TreeKeys keys;
    final List<Link> found = new ArrayList<>();
    private long readBytes;

    /** All but the target is about the span that has the link. */
    public record Link(W3cIds target, String traceId, String domain, Label label, long startMillis) {}

    IncomingLinks(TreeKeys keys) {
        this.keys = keys;
    }

    @Override
    public boolean visit(StoredBlock stored) {
        try {
            Block block = stored.read().block();
            readBytes += block.bytes().length;
            keys.select(block).stream().forEach(tree -> add(block, tree));
        } catch (IOException | MalformedException e) {
            // The trace itself is whole without them.
        }
        return found.size() < MAX_LINKS && readBytes < MAX_READ_BYTES;
    }

    private void add(Block block, int tree) {
        Trees trees = block.trees();
        Spans spans = block.spans();
        String traceId = TreeKeys.traceId(trees.w3cIds(tree));
        for (int span = spans.root(tree); span < spans.endOfTree(tree); span++) {
            for (W3cIds link : spans.links(span)) {
                if (keys.isLinkedTo(link) && found.size() < MAX_LINKS) {
                    found.add(new Link(
                            link,
                            traceId.isEmpty() ? trees.id(tree).toString() : traceId,
                            trees.originByNumber(trees.originNumber(tree)).domain(),
                            spans.label(span),
                            spans.startMillis(span)));
                }
            }
        }
    }
}
