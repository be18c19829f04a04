package io.catamount.analyzers.internal.instance;

import io.catamount.common.internal.ResourceAttributes;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.records.BuiltInDefinition;
import java.util.List;
import java.util.Map;

/** Each process that reports, with its version and its resource attributes. It is kept by the hour only. */
public final class InstanceAnalyzer implements BuiltInDefinition<InstanceCell> {
    static final String NAME = "instance";

    private static final List<Dimension> SUBJECT =
            List.of(new Dimension("version", Dimension.Cap.TYPES), new Dimension("instance", Dimension.Cap.HOSTS));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ReportShape<InstanceCell> shape() {
        return ReportShape.of(SUBJECT, InstanceCell::new, InstanceCell::readFrom)
                .keepingByMinute(List.of())
                .withRowsFor(List.of(SUBJECT.get(0), SUBJECT.get(1), Dimension.HOST));
    }

    /** A server that is upgraded would otherwise read days of its log before it was ready. */
    @Override
    public boolean countsStoredTrees() {
        return false;
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<InstanceCell> report) {
        return new MessageAnalyzer() {
            private Map<String, String> resource = Map.of();
            private List<String> subject = List.of("", "");
            private Map<String, String> kept = Map.of();

            @Override
            @SuppressWarnings("ReferenceEquality") // A block makes each of its resources once.
            public void analyze(TreeView tree) {
                if (tree.resource() != resource) {
                    resource = tree.resource();
                    subject = List.of(
                            resource.getOrDefault(ResourceAttributes.VERSION, ""),
                            ResourceAttributes.instanceId(resource));
                    kept = InstanceCell.shortened(resource);
                }
                report.cell(tree, tree.receivedMillis(), subject).record(tree, kept);
            }
        };
    }
}
