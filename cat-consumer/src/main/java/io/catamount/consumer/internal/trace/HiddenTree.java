package io.catamount.consumer.internal.trace;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.trace.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stands in a trace for a tree that the caller may not see: one span with its service, time and outcome. */
record HiddenTree(MessageTree message, Trace.@Nullable Parent parent, long selfMicros) implements Trace.Tree {
    private static final String TYPE = "(hidden)";

    /** Empty if no tree is visible. */
    static Optional<Trace> hideIn(Trace trace, Visibility visibility) {
        IntPredicate hidden = tree ->
                !visibility.allows(trace.trees().get(tree).message().origin().domain());
        long hiddenCount =
                IntStream.range(0, trace.trees().size()).filter(hidden).count();
        if (hiddenCount == 0 || hiddenCount == trace.trees().size()) {
            return hiddenCount == 0 ? Optional.of(trace) : Optional.empty();
        }
        List<Trace.Tree> trees = new ArrayList<>();
        for (Trace.Tree tree : trace.trees()) {
            Trace.Parent parent = tree.parent();
            parent = parent != null && hidden.test(parent.tree())
                    ? new Trace.Parent(parent.tree(), 0, parent.relation())
                    : parent;
            trees.add(hidden.test(trees.size()) ? of(tree, parent) : new Rehung(tree, parent));
        }
        Map<List<Integer>, Long> steps = new LinkedHashMap<>();
        trace.criticalPath()
                .forEach(step -> steps.merge(
                        List.of(step.tree(), hidden.test(step.tree()) ? 0 : step.span()), step.micros(), Long::sum));
        return Optional.of(new Trace(
                trees,
                trace.missing().stream().filter(one -> !hidden.test(one.tree())).toList(),
                steps.entrySet().stream()
                        .map(step -> new Trace.Step(
                                step.getKey().get(0), step.getKey().get(1), step.getValue()))
                        .toList(),
                trace.cut()));
    }

    private static HiddenTree of(Trace.Tree tree, Trace.@Nullable Parent parent) {
        Span root = tree.span(0);
        Span blank = Span.builder(SpanKind.TRANSACTION, TYPE, "", root.startMillis())
                .durationMicros(tree.durationMicros(0))
                .status(root.failed() ? "ERROR" : Span.SUCCESS)
                .build();
        long own = IntStream.range(0, tree.spanCount())
                .filter(span -> tree.span(span).kind() == SpanKind.TRANSACTION)
                .mapToLong(tree::selfMicros)
                .sum();
        return new HiddenTree(
                MessageTree.builder(new Origin(tree.message().origin().domain(), "", ""), blank)
                        .w3cIds(tree.message().w3cIds())
                        .build(),
                parent,
                Math.min(own, blank.durationMicros()));
    }

    @Override
    public int spanCount() {
        return 1;
    }

    @Override
    public Span span(int span) {
        return message.root();
    }

    @Override
    public int depth(int span) {
        return 0;
    }

    @Override
    public long durationMicros(int span) {
        return message.root().durationMicros();
    }

    @Override
    public long selfMicros(int span) {
        return selfMicros;
    }

    /** A visible tree, whose parent's span may be gone. */
    private record Rehung(Trace.Tree tree, Trace.@Nullable Parent parent) implements Trace.Tree {
        @Override
        public MessageTree message() {
            return tree.message();
        }

        @Override
        public int spanCount() {
            return tree.spanCount();
        }

        @Override
        public Span span(int span) {
            return tree.span(span);
        }

        @Override
        public int depth(int span) {
            return tree.depth(span);
        }

        @Override
        public long durationMicros(int span) {
            return tree.durationMicros(span);
        }

        @Override
        public long selfMicros(int span) {
            return tree.selfMicros(span);
        }
    }
}
