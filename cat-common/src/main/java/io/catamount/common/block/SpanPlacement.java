package io.catamount.common.block;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.SpanKind;
import java.util.Arrays;

/**
 * Where each tree's spans go in {@link Spans}: one origin's trees side by side. That is the order in which they are
 * counted, so each of a dozen analyzers reads memory straight through.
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
        int[] next = new int[trees.originCount() + 1];
        for (int tree = 0; tree < trees.count(); tree++) {
            next[trees.originNumber(tree) + 1]++;
        }
        for (int origin = 1; origin < next.length; origin++) {
            next[origin] += next[origin - 1];
        }
        int[] ordered = new int[trees.count()];
        for (int tree = 0; tree < ordered.length; tree++) {
            ordered[next[trees.originNumber(tree)]++] = tree;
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
