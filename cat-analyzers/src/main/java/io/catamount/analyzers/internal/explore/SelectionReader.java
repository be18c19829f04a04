package io.catamount.analyzers.internal.explore;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.block.Block;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.scan.BlockReader;
import io.catamount.consumer.internal.scan.FilterMatcher;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Goes through the selected spans of each block, and notes whatever keeps them from being all that happened. For one thread. */
abstract class SelectionReader implements BlockReader {
    private final SpanSelection selection;
    private final Set<Caveat.Reason> reasons = new HashSet<>();

    SelectionReader(SpanSelection selection) {
        this.selection = selection;
    }

    /** Takes the spans of one block. */
    interface SpanVisitor {
        /** The weight is the number of calls that the span stands for. */
        void visit(int tree, int span, long micros, long weight);

        /** Returns whether any value came out of free text. */
        boolean end();
    }

    abstract SpanVisitor begin(Block block, FoldedLabels labels);

    @Override
    public final void read(Block block, NameRules rules) {
        if (block.join() != Join.JOIN_NONE) {
            return;
        }
        Trees trees = block.trees();
        long[] until = IntStream.range(0, trees.originCount())
                .mapToLong(origin ->
                        selection.untilMillis(trees.originByNumber(origin).domain()))
                .toArray();
        if (LongStream.of(until).noneMatch(millis -> millis > selection.fromMillis())) {
            return;
        }
        FoldedLabels labels = rules.labelsOf(block);
        Spans spans = block.spans();
        CallMap map = selection.requestsOnly() ? CallMap.of(block, labels) : null;
        FilterMatcher filters = new FilterMatcher(selection.filters(), block, labels);
        SpanVisitor visitor = begin(block, labels);
        Calls calls = new Calls(block);
        for (int place = 0; place < trees.count(); place++) {
            int tree = spans.treeAt(place);
            if (trees.startMillis(tree) >= selection.fromMillis()
                    && trees.startMillis(tree) < until[trees.originNumber(tree)]) {
                calls.moveTo(tree);
                readTree(tree, spans, calls, map, filters, visitor);
            }
        }
        if (visitor.end() || filters.hasParsedText()) {
            reasons.add(Caveat.Reason.PARSED_TEXT);
        }
    }

    private void readTree(
            int tree,
            Spans spans,
            Calls calls,
            @Nullable CallMap requests,
            FilterMatcher filters,
            SpanVisitor visitor) {
        int root = spans.root(tree);
        boolean isWrapper = spans.is(root, SpanKind.TRANSACTION)
                && SpanRole.ofTransaction(spans.label(root).type()) == SpanRole.WRAPPER;
        int end = filters.mayMatch(tree, root) || !spans.isOrdinary(tree) ? spans.endOfTree(tree) : root;
        for (int span = isWrapper ? root + 1 : root; span < end; span++) {
            if (!spans.is(span, SpanKind.TRANSACTION)
                    || (requests != null && (!CallTarget.isRequest(requests.target(span)) || requests.isProbe(span)))
                    || !calls.counts(span)) {
                continue;
            }
            long micros = calls.durationMicros(span);
            if (calls.aggregate(span) != null) {
                reasons.add(Caveat.Reason.UNATTRIBUTED);
            } else if (micros >= selection.minMicros()
                    && micros < selection.maxMicros()
                    && filters.matches(tree, span)) {
                visitor.visit(tree, span, micros, calls.weight());
            }
        }
        SpanDetail detail = spans.detail(root);
        if (calls.weight() != 1 || (detail != null && detail.getSampled())) {
            reasons.add(calls.weight() != 1 ? Caveat.Reason.ESTIMATED : Caveat.Reason.SAMPLED_SOURCE);
        }
    }

    static List<Caveat> caveatsOf(List<? extends SelectionReader> readers) {
        return readers.stream()
                .flatMap(reader -> ((SelectionReader) reader).reasons.stream())
                .distinct()
                .sorted()
                .map(reason -> new Caveat(
                        reason,
                        switch (reason) {
                            case UNATTRIBUTED ->
                                "A sampling client added some calls up. They have no attributes, and are left out; the reports count them.";
                            case ESTIMATED ->
                                "Some traces are a sample, and are scaled up by the probability that their source gave.";
                            case SAMPLED_SOURCE -> "A source sends only some of its traces, and nothing of the rest.";
                            default -> "Some values were read out of free text, in which an ampersand ends a value.";
                        }))
                .toList();
    }

    static String traceIdOf(Trees trees, int tree) {
        String id = trees.id(tree).toString();
        return id.isEmpty() ? TreeKeys.traceId(trees.w3cIds(tree)) : id;
    }
}
