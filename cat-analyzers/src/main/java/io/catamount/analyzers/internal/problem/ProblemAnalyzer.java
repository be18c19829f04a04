package io.catamount.analyzers.internal.problem;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SlowCallDetector;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.history.ImportableDefinition;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.internal.records.BuiltInDefinition;
import java.util.List;
import java.util.function.LongFunction;

/** Logged exceptions by class and stack, and the transactions that failed or were slow. */
public final class ProblemAnalyzer implements BuiltInDefinition<ProblemCell>, ImportableDefinition<ProblemCell> {
    private static final List<Dimension> SUBJECT = List.of(
            new Dimension("kind", Dimension.Cap.TYPES),
            Dimension.TYPE,
            Dimension.NAME,
            new Dimension("fingerprint", Dimension.Cap.TYPES));

    private final LongFunction<SlowThresholds> thresholds;

    public ProblemAnalyzer(LongFunction<SlowThresholds> thresholds) {
        this.thresholds = thresholds;
    }

    @Override
    public String name() {
        return "problem";
    }

    @Override
    public ProblemCell cellOf(ImportedCalls calls) {
        return ProblemCell.of(calls);
    }

    @Override
    public ReportShape<ProblemCell> shape() {
        return ReportShape.of(SUBJECT, ProblemCell::new, ProblemCell::readFrom).withRowsFor(SUBJECT);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<ProblemCell> report) {
        return new ProblemCounter(report, new SlowCallDetector(thresholds));
    }

    private record ProblemCounter(ReportWriter<ProblemCell> report, SlowCallDetector slowDetector)
            implements MessageAnalyzer {
        @Override
        public void analyze(TreeView tree) {
            CallMap map = CallMap.of(tree);
            Calls calls = tree.calls();
            slowDetector.moveTo(tree);
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                SpanRole role = CallTarget.role(map.target(span));
                if (role == SpanRole.NONE || calls.isProvisional(span)) {
                    continue;
                }
                Aggregate aggregate = calls.aggregate(span);
                if (aggregate != null) {
                    countAggregate(tree, span, role, aggregate);
                    continue;
                }
                if (tree.spans().failed(span)) {
                    countFailure(tree, span, role);
                }
                if (slowDetector.isSlow(role, calls.durationMicros(span))) {
                    cell(tree, span, slowKind(role), "").recordTimed(tree, span);
                }
            }
        }

        private void countFailure(TreeView tree, int span, SpanRole role) {
            if (role == SpanRole.ERROR) {
                StackTrace stack = StackTrace.ofError(
                        tree.spans().text(span), tree.label(span).name(), tree.resource());
                cell(tree, span, "error", stack.fingerprint()).record(tree, span, stack.message(), stack.firstFrame());
            } else {
                ProblemCell cell = cell(tree, span, "failure", "");
                cell.recordTimed(tree, span);
                cell.noteMessage(tree.timeOf(span), tree.spans().status(span));
            }
        }

        private void countAggregate(TreeView tree, int span, SpanRole role, Aggregate calls) {
            if (calls.getFailures() > 0) {
                cell(tree, span, role == SpanRole.ERROR ? "error" : "failure", "")
                        .recordMany(tree.timeOf(span), calls.getFailures());
            }
            Histogram slow = slowDetector.slowCalls(role, calls);
            if (slow.count() > 0) {
                cell(tree, span, slowKind(role), "").recordSlow(tree.timeOf(span), slow, calls);
            }
        }

        private static String slowKind(SpanRole role) {
            return "long-" + requireNonNull(SlowCallDetector.kindOf(role)).label();
        }

        private ProblemCell cell(TreeView tree, int span, String kind, String fingerprint) {
            Label label = tree.label(span);
            return report.cell(tree, tree.timeOf(span), List.of(kind, label.type(), label.name(), fingerprint));
        }
    }
}
