package io.catamount.consumer.internal.log;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.SpanDetail;

/** OTLP's exporters send spans and log lines as they end, so a request may be stored as several trees. */
public final class RequestFragments {
    private RequestFragments() {}

    /** Whether the tree belongs to a request whose root is in another. */
    public static boolean isFragment(Block block, int tree) {
        Spans spans = block.spans();
        int root = spans.root(tree);
        if (spans.is(root, SpanKind.TRANSACTION)) {
            SpanDetail detail = spans.detail(root);
            return detail != null && detail.getInner();
        }
        return !spans.isProfile(tree) && block.trees().hasLinks() && isOfOtlp(block.trees(), tree);
    }

    /** Catamount's own client gives every tree of a trace a message id too. */
    public static boolean isOfOtlp(Trees trees, int tree) {
        return trees.idNumber(tree) == MessageId.NO_NUMBER
                && trees.idPrefixByNumber(trees.idPrefixNumber(tree)).isEmpty()
                && trees.w3cIds(tree) != null;
    }
}
