package io.catamount.consumer.internal.period;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.consumer.analyzer.BlockDigest;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.names.NameRules;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows the trees of a batch one after another. */
final class BatchView implements TreeView {
    /** Bounds the minutes that one tree can touch. */
    private static final long MAX_TREE_MILLIS = TimeUnit.DAYS.toMillis(1);

    private final TaskBatch batch;
    private final Trees trees;
    private final Spans spans;
    private final Calls calls;
    private final FoldedLabels labels;
    private final long latestMillis;
    private int tree;
    private int root;
    private long rootMillis;
    private int originNumber = -1;
    private Origin origin = new Origin("", "", "");
    private int idPrefixNumber = -1;
    private String idPrefix = "";
    private int callsTree = -1;
    private int traceIdTree = -1;
    private String traceId = "";
    private @Nullable BlockDigest<?> lastDigest;
    private @Nullable Object digested;

    private record Digesting<T>(BlockDigest<T> digest, FoldedLabels labels) implements Function<Block, T> {
        @Override
        public T apply(Block block) {
            return digest.of(block, labels);
        }
    }

    BatchView(TaskBatch batch, NameRules names) {
        Block block = batch.entry.block();
        this.batch = batch;
        this.trees = block.trees();
        this.spans = block.spans();
        this.calls = new Calls(block);
        this.labels = names.labelsOf(block);
        this.latestMillis = batch.entry.receivedMillis() + AcceptedTimes.MAX_AHEAD.toMillis();
    }

    void moveTo(int number) {
        tree = number;
        root = spans.root(number);
        rootMillis = trees.startMillis(number);
        if (trees.originNumber(number) != originNumber) {
            originNumber = trees.originNumber(number);
            origin = trees.originByNumber(originNumber);
        }
        if (trees.idPrefixNumber(number) != idPrefixNumber) {
            idPrefixNumber = trees.idPrefixNumber(number);
            idPrefix = trees.idPrefixByNumber(idPrefixNumber);
        }
    }

    @Override
    public MessageTree toMessageTree() {
        return batch.entry.block().tree(tree);
    }

    @Override
    public String domain() {
        return batch.sorting.domains[originNumber];
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public Map<String, String> resource() {
        return trees.resource(tree);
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
        if (callsTree != tree) {
            calls.moveTo(tree);
            callsTree = tree;
        }
        return calls;
    }

    @Override
    public Label label(int span) {
        return labels.of(span);
    }

    @Override
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The same digest gives the same type.
    public <T> T digest(BlockDigest<T> digest) {
        if (digest != lastDigest) {
            digested = batch.entry.block().derived(new Digesting<>(digest, labels));
            lastDigest = digest;
        }
        return (T) requireNonNull(digested);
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
        if (idPrefix.isEmpty() && trees.idNumber(tree) == MessageId.NO_NUMBER) {
            // A tree without an id is linked to by its trace's.
            if (traceIdTree != tree) {
                traceIdTree = tree;
                traceId = TreeKeys.traceId(trees.w3cIds(tree));
            }
            return traceId;
        }
        return idPrefix;
    }

    @Override
    public long idNumber() {
        return trees.idNumber(tree);
    }
}
