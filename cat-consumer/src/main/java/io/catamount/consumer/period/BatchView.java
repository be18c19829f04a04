package io.catamount.consumer.period;

import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.consumer.analyzer.TreeView;
import java.util.concurrent.TimeUnit;

/** Shows the trees of a batch one after another. */
final class BatchView implements TreeView {
    /** Bounds the minutes that one tree can touch. */
    private static final long MAX_TREE_MILLIS = TimeUnit.DAYS.toMillis(1);

    private final Batch batch;
    private final Trees trees;
    private final Spans spans;
    private final Calls calls;
    private final long latestMillis;
    private int tree;
    private int root;
    private long rootMillis;
    private Origin origin = new Origin("", "", "");
    private String idPrefix = "";

    BatchView(Batch batch) {
        Block block = batch.entry.block();
        this.batch = batch;
        this.trees = block.trees();
        this.spans = block.spans();
        this.calls = new Calls(block);
        this.latestMillis = batch.entry.receivedMillis() + RealtimeConsumer.MAX_AHEAD.toMillis();
    }

    void moveTo(int number) {
        tree = number;
        root = spans.root(number);
        rootMillis = trees.startMillis(number);
        origin = trees.originByNumber(trees.originNumber(number));
        idPrefix = trees.idPrefixByNumber(trees.idPrefixNumber(number));
        calls.moveTo(number);
    }

    @Override
    public MessageTree toMessageTree() {
        return batch.entry.block().tree(tree);
    }

    @Override
    public String domain() {
        return batch.domains[trees.originNumber(tree)];
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public long receivedMillis() {
        return batch.entry.receivedMillis();
    }

    @Override
    public Spans spans() {
        return spans;
    }

    @Override
    public int root() {
        return root;
    }

    @Override
    public int end() {
        return spans.endOfTree(tree);
    }

    @Override
    public Calls calls() {
        return calls;
    }

    @Override
    public long timeOf(int span) {
        // The children of a merged tree are somewhat older than its root, but never by an hour.
        long own = spans.startMillis(span);
        return own >= rootMillis - PeriodStrategy.DURATION_MILLIS
                        && own <= Math.min(latestMillis, rootMillis + MAX_TREE_MILLIS)
                ? own
                : rootMillis;
    }

    @Override
    public String idPrefix() {
        return idPrefix;
    }

    @Override
    public long idNumber() {
        return trees.idNumber(tree);
    }
}
