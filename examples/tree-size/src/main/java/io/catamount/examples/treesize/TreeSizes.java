package io.catamount.examples.treesize;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.analyzer.Cell;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The figures of one row. Sums and a maximum merge in any order; the mean is worked out only at the end. */
final class TreeSizes implements Cell<TreeSizes> {
    private long trees;
    private long spans;
    private long maxSpans;

    void add(int spansOfTree) {
        trees++;
        spans += spansOfTree;
        maxSpans = Math.max(maxSpans, spansOfTree);
    }

    @Override
    public void merge(TreeSizes other) {
        trees += other.trees;
        spans += other.spans;
        maxSpans = Math.max(maxSpans, other.maxSpans);
    }

    @Override
    public void writeTo(ByteSink sink) {
        sink.writeVarint(trees);
        sink.writeVarint(spans);
        sink.writeVarint(maxSpans);
    }

    static TreeSizes readFrom(ByteSource source) {
        TreeSizes sizes = new TreeSizes();
        sizes.trees = source.readVarint();
        sizes.spans = source.readVarint();
        sizes.maxSpans = source.readVarint();
        return sizes;
    }

    @Override
    public long calls() {
        return trees;
    }

    @Override
    public void describe(Map<String, @Nullable Object> row, double seconds) {
        row.put("count", trees);
        row.put("meanSpans", trees == 0 ? null : (double) spans / (double) trees);
        row.put("maxSpans", maxSpans);
    }
}
