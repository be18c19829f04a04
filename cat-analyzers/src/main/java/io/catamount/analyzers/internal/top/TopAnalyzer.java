package io.catamount.analyzers.internal.top;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SlowCallDetector;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import java.util.List;
import java.util.function.LongFunction;

/** Every domain's and host's requests, failures and errors, with the worst first. Probes are no requests. */
public final class TopAnalyzer implements AnalyzerDefinition<TopCell> {
    private static final List<String> REQUESTS = List.of(ReportWriter.OWN_DOMAIN, "");

    private final LongFunction<SlowThresholds> thresholds;

    public TopAnalyzer(LongFunction<SlowThresholds> thresholds) {
        this.thresholds = thresholds;
    }

    @Override
    public String name() {
        return "top";
    }

    @Override
    public ReportShape<TopCell> shape() {
        return ReportShape.of(
                        List.of(Dimension.DOMAIN, new Dimension("error", Dimension.Cap.NAMES)),
                        TopCell::new,
                        TopCell::readFrom)
                .withRowsFor(List.of(Dimension.DOMAIN))
                .acrossDomains();
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<TopCell> report) {
        SlowCallDetector slowDetector = new SlowCallDetector(thresholds);
        return tree -> {
            CallMap map = CallMap.of(tree);
            slowDetector.moveTo(tree);
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                long target = map.target(span);
                if (CallTarget.isRequest(target)
                        && !map.isProbe(span)
                        && tree.calls().countsOrIsBlocked(span)) {
                    report.cell(tree, tree.timeOf(span), REQUESTS)
                            .recordRequest(tree, span, slowDetector.countSlow(CallTarget.role(target), tree, span));
                } else if (CallTarget.role(target) == SpanRole.ERROR
                        && tree.calls().counts(span)) {
                    report.cell(
                                    tree,
                                    tree.timeOf(span),
                                    List.of(
                                            ReportWriter.OWN_DOMAIN,
                                            tree.label(span).name()))
                            .recordError(tree, span);
                }
            }
        };
    }
}
