package io.catamount.common.block;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.SpanKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Where each tree's spans go in {@link Spans}: one origin's trees side by side, and one domain's origins. They are
 * counted in that order, so readers go straight through memory, and a domain's state stays in the cache.
 */
final class SpanPlacement {
    final int[] treesInOrder;
    final int[] roots;
    final int[] ends;

    SpanPlacement(Trees trees, ByteSource shape, int spanCount) {
        treesInOrder = byOrigin(trees);
        roots = new int[trees.count()];
        ends = new int[trees.count()];
        Arrays.setAll(ends, tree -> countSpans(shape));
        int next = 0;
        for (int tree : treesInOrder) {
            roots[tree] = next;
            next += ends[tree];
            ends[tree] = next;
        }
        if (next != spanCount) {
            throw new MalformedException("the trees hold " + next + " spans, and the block claims " + spanCount);
        }
    }

    private static int[] byOrigin(Trees trees) {
        Map<String, Integer> domains = new HashMap<>();
        int[] origins = sorted(
                trees.originCount(),
                trees.originCount(),
                origin -> domains.computeIfAbsent(trees.originByNumber(origin).domain(), added -> domains.size()));
        int[] ranks = new int[origins.length];
        for (int rank = 0; rank < origins.length; rank++) {
            ranks[origins[rank]] = rank;
        }
        return sorted(trees.count(), ranks.length, tree -> ranks[trees.originNumber(tree)]);
    }

    /** The numbers below the count, by a stable counting sort on keys below the bound. */
    private static int[] sorted(int count, int bound, IntUnaryOperator keyOf) {
        int[] keys = new int[count];
        int[] next = new int[bound + 1];
        for (int number = 0; number < count; number++) {
            keys[number] = keyOf.applyAsInt(number);
            next[keys[number] + 1]++;
        }
        for (int key = 1; key < next.length; key++) {
            next[key] += next[key - 1];
        }
        int[] ordered = new int[count];
        for (int number = 0; number < count; number++) {
            ordered[next[keys[number]]++] = number;
        }
        return ordered;
    }

    private static int countSpans(ByteSource shape) {
        int spans = 0;
        int depth = 0;
        do {
            int code = shape.readByte();
            if (code == BlockColumns.SHAPE_END && depth > 0) {
                depth--;
            } else if (depth == TreeWriter.MAX_DEPTH || ++spans > TreeWriter.MAX_SPANS) {
                throw new MalformedException("a tree is too deep, or has too many spans");
            } else if (SpanKind.ofCode(code).canHaveChildren()) {
                depth++;
            }
        } while (depth > 0);
        return spans;
    }
}
