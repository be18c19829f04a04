package io.catamount.analyzers.internal.focus;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What to look for under a span. */
public enum FocusTarget {
    /** The call where its failure began. */
    FAILURE,
    /** The call that it waited for longest. */
    TIME;

    /** The span itself if nothing under it is to blame. */
    SpanNode under(SpanNode top) {
        if (this == TIME) {
            return Stream.concat(Stream.of(top), top.descendants(any -> true).stream())
                    .max(Comparator.comparingLong((SpanNode node) -> node.criticalMicros)
                            .thenComparingLong(SpanNode::selfMicros))
                    .orElseThrow();
        }
        SpanNode blamed = top;
        for (Optional<SpanNode> cause = causeOfFailure(top); cause.isPresent(); cause = causeOfFailure(blamed)) {
            blamed = cause.get();
        }
        return blamed;
    }

    /** Only a call's own children count: a failure under a child that succeeded was handled there. */
    private static Optional<SpanNode> causeOfFailure(SpanNode call) {
        List<SpanNode> steps = call.steps();
        return steps.stream()
                .filter(step -> step.isTransaction() && step.failed())
                .max(Comparator.comparingLong(SpanNode::endMillis).thenComparingInt(step -> step.number))
                .filter(last -> !wasHandled(last, steps));
    }

    /** A retry succeeded, or the caller went on with other calls and then logged an exception of its own. */
    private static boolean wasHandled(SpanNode failure, List<SpanNode> steps) {
        long lastExceptionMillis = steps.stream()
                .filter(step -> !step.isTransaction() && step.failed())
                .mapToLong(SpanNode::startMillis)
                .max()
                .orElse(Long.MIN_VALUE);
        return steps.stream()
                .filter(step -> step.isTransaction() && !step.failed())
                .filter(step -> step.startMillis() >= failure.endMillis()
                        && (step.treeNumber != failure.treeNumber || step.number > failure.number))
                .anyMatch(later -> later.endMillis() <= lastExceptionMillis
                        || (later.span().type().equals(failure.span().type())
                                && later.span().name().equals(failure.span().name())));
    }
}
