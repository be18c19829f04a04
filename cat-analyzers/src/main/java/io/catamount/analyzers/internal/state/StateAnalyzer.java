package io.catamount.analyzers.internal.state;

import io.catamount.common.block.Refusal;
import io.catamount.common.schema.ClientDrop;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.records.BuiltInDefinition;
import java.util.List;

/** What each host sent and what became of it. Accepted trees go by the time of receipt. */
public final class StateAnalyzer implements BuiltInDefinition<StateCell> {
    private static final List<String> SUBJECT = List.of(ReportWriter.OWN_DOMAIN);

    @Override
    public String name() {
        return "state";
    }

    @Override
    public ReportShape<StateCell> shape() {
        return ReportShape.of(List.of(Dimension.DOMAIN), StateCell::new, StateCell::readFrom)
                .withRowsFor(List.of(Dimension.DOMAIN, Dimension.HOST))
                .acrossDomains();
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<StateCell> report) {
        return new MessageAnalyzer() {
            @Override
            public void analyze(TreeView tree) {
                report.cell(tree, tree.receivedMillis(), SUBJECT).record(tree);
            }

            @Override
            public void refused(Refusal refusal, String domain, long receivedMillis) {
                report.cell(domain, refusal.host(), refusal.millis(receivedMillis), SUBJECT)
                        .record(refusal, receivedMillis);
            }

            @Override
            public void dropped(ClientDrop drop, String domain, long receivedMillis) {
                report.cell(domain, drop.getHost(), receivedMillis, SUBJECT).record(drop);
            }
        };
    }
}
