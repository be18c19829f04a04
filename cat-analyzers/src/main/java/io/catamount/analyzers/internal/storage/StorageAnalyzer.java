package io.catamount.analyzers.internal.storage;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.CallTarget.Field;
import io.catamount.analyzers.internal.calls.SlowCallDetector;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import java.util.List;
import java.util.function.LongFunction;

/** Each database and cache as all its callers see it. */
public final class StorageAnalyzer implements AnalyzerDefinition<StorageCell> {
    private static final Dimension KIND = new Dimension("kind", Dimension.Cap.TYPES);
    private static final Dimension RESOURCE = new Dimension("resource", Dimension.Cap.NAMES);
    private static final Dimension OPERATION = new Dimension("operation", Dimension.Cap.TYPES);
    private static final Dimension SERVER = new Dimension("server", Dimension.Cap.HOSTS);
    private static final Dimension CALLER = new Dimension("caller", Dimension.Cap.DOMAINS);

    private final LongFunction<SlowThresholds> thresholds;

    public StorageAnalyzer(LongFunction<SlowThresholds> thresholds) {
        this.thresholds = thresholds;
    }

    @Override
    public String name() {
        return "storage";
    }

    @Override
    public ReportShape<StorageCell> shape() {
        List<Dimension> subject = List.of(KIND, RESOURCE, OPERATION, SERVER, CALLER);
        return ReportShape.of(subject, StorageCell::new, StorageCell::readFrom)
                .keepingByMinute(List.of(subject, List.of(KIND, RESOURCE, Dimension.HOST)))
                .withRowsFor(List.of(KIND, RESOURCE))
                .acrossDomains();
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<StorageCell> report) {
        SlowCallDetector slowDetector = new SlowCallDetector(thresholds);
        return tree -> {
            CallMap map = CallMap.of(tree);
            slowDetector.moveTo(tree);
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                long target = map.target(span);
                SpanRole role = CallTarget.role(target);
                if ((role == SpanRole.SQL || role == SpanRole.CACHE)
                        && tree.calls().countsOrIsBlocked(span)) {
                    report.cellOf(tree, span, target, StorageAnalyzer::subject)
                            .record(tree, span, slowDetector.countSlow(role, tree, span));
                }
            }
        };
    }

    private static List<String> subject(TreeView tree, int span, long target) {
        CallMap map = CallMap.of(tree);
        return List.of(
                CallTarget.role(target) == SpanRole.SQL ? "database" : "cache",
                map.text(target, Field.PEER),
                map.text(target, Field.OPERATION),
                map.text(target, Field.ADDRESS),
                ReportWriter.OWN_DOMAIN);
    }
}
