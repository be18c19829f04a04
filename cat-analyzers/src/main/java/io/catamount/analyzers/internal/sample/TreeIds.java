package io.catamount.analyzers.internal.sample;

import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.W3cIds;

/** W3C's ids and CAT's as 64-bit numbers, by which the trees of a trace find each other. */
final class TreeIds {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private TreeIds() {}

    /** Evenly spread, and the same for all the trees of a trace. */
    static long traceHash(Trees trees, int tree) {
        if (trees.hasLinks()) {
            W3cIds ids = trees.w3cIds(tree);
            if (ids != null) {
                return mix(mix(ids.traceIdHigh()) + ids.traceIdLow());
            }
            String root = trees.rootId(tree);
            if (isGiven(root)) {
                return of(root);
            }
        }
        long own = of(trees.idPrefixByNumber(trees.idPrefixNumber(tree)), trees.idNumber(tree));
        // Trees without ids must not all pass for one trace.
        return trees.idNumber(tree) == MessageId.NO_NUMBER
                        && !isGiven(trees.id(tree).toString())
                ? mix(own + trees.startMillis(tree) * MIX + tree)
                : own;
    }

    /** The id of the span that the tree hangs from, or zero. A CAT client's call knows the tree below it by that tree's own id. */
    static long parentId(Trees trees, int tree) {
        if (!trees.hasLinks()) {
            return 0;
        }
        W3cIds ids = trees.w3cIds(tree);
        if (ids != null) {
            return ids.parentSpanId();
        }
        return isGiven(trees.parentId(tree)) ? of(trees.id(tree).toString()) : 0;
    }

    static long of(String messageId) {
        MessageId id = MessageId.parse(messageId);
        return of(id.prefix(), id.number());
    }

    private static long of(String prefix, long number) {
        return mix(mix(prefix.hashCode()) + number);
    }

    private static boolean isGiven(String id) {
        return !id.isEmpty() && !id.equals("null");
    }

    private static long mix(long value) {
        long once = (value ^ (value >>> 32)) * MIX;
        long twice = (once ^ (once >>> 29)) * MIX;
        return twice ^ (twice >>> 32);
    }
}
