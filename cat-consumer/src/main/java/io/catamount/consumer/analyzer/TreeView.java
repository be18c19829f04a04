package io.catamount.consumer.analyzer;

import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import java.util.Map;

/**
 * The tree being analyzed. It moves on to the next when the analyzer returns, so do not keep it.
 *
 * <p>{@link #toMessageTree} is the easy way to read it. The rest reads the block's arrays and allocates nothing.
 */
public interface TreeView {
    MessageTree toMessageTree();

    /** The domain to report under: the origin's, unless there are too many. */
    String domain();

    Origin origin();

    /** See {@link MessageTree#resource()}. The trees of one process in one block share a map. */
    default Map<String, String> resource() {
        return toMessageTree().resource();
    }

    /** When the server received the tree. Use it for "now", so that a replay of the log gives the same report. */
    long receivedMillis();

    Spans spans();

    /** The tree's spans are numbered from this up to {@link #end}, which is left out. */
    int root();

    int end();

    Calls calls();

    /** A transaction's or event's type and name as reports have them, with ids folded out. */
    Label label(int span);

    /** Keep the digest in a constant: analyzers share its result when they pass the same one. */
    <T> T digest(BlockDigest<T> digest);

    /** The time to count a span at: its own start, or the root's where that is not believable. */
    long timeOf(int span);

    /** With {@link #idNumber}, the tree's {@code MessageId} in two parts that cost nothing to keep. */
    String idPrefix();

    long idNumber();
}
