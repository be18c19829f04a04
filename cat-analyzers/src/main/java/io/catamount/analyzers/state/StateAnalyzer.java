package io.catamount.analyzers.state;

import io.catamount.common.block.Refusal;
import io.catamount.common.schema.ClientDrop;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import java.util.List;

/** What each host sent and what became of it. Accepted trees go by the time of receipt. */
public final class StateAnalyzer implements AnalyzerDefinition<StateCell> {
    static final String NAME = "state";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ReportShape<StateCell> shape() {
        return new ReportShape<>(List.of(), List.of(List.of(Dimension.HOST)), StateCell::new, StateCell::readFrom);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<StateCell> report) {
        return new MessageAnalyzer() {
            @Override
            public void analyze(TreeView tree) {
                report.cell(tree, tree.receivedMillis(), List.of()).record(tree);
            }

            @Override
            public void refused(Refusal refusal, String domain, long receivedMillis) {
                report.cell(domain, refusal.host(), refusal.millis(receivedMillis), List.of())
                        .record(refusal, receivedMillis);
            }

            @Override
            public void dropped(ClientDrop drop, String domain, long receivedMillis) {
                report.cell(domain, drop.getHost(), receivedMillis, List.of()).record(drop);
            }
        };
    }
}
