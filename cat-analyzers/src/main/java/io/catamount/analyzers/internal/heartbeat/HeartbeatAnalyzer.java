package io.catamount.analyzers.internal.heartbeat;

import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import io.catamount.consumer.analyzer.TreeView;
import io.catamount.consumer.internal.records.BuiltInDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the figures that each instance reports about its process and host, by group, name and minute. */
public final class HeartbeatAnalyzer implements BuiltInDefinition<HeartbeatCell> {
    public static final String NAME = "heartbeat";
    static final Dimension GROUP = new Dimension("group", Dimension.Cap.TYPES);

    /** The group of figures that mean the same whichever client sent them. */
    static final String COMMON = "(common)";

    /** The group of readings that are text, such as versions. */
    static final String INFO = "(info)";

    /** The row that counts the heartbeats themselves, readable or not. */
    static final List<String> BEATS = List.of(COMMON, "heartbeats");

    public static final Map<String, String> BEATS_FILTER =
            Map.of(GROUP.name(), BEATS.get(0), Dimension.NAME.name(), BEATS.get(1));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ReportShape<HeartbeatCell> shape() {
        List<Dimension> figure = List.of(GROUP, Dimension.NAME);
        return ReportShape.of(figure, HeartbeatCell::new, HeartbeatCell::readFrom)
                .withRowsFor(figure);
    }

    @Override
    public Set<SpanKind> spanKinds() {
        return Set.of(SpanKind.HEARTBEAT);
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<HeartbeatCell> report) {
        return tree -> {
            for (int span = tree.root(), end = tree.end(); span < end; span++) {
                if (tree.spans().is(span, SpanKind.HEARTBEAT)) {
                    record(tree, span, report);
                }
            }
        };
    }

    private static void record(TreeView tree, int span, ReportWriter<HeartbeatCell> report) {
        long millis = tree.timeOf(span);
        HeartbeatXml status = HeartbeatXml.parse(tree.spans().data(span));
        HeartbeatCell beats = report.cell(tree, millis, BEATS);
        beats.record(BEATS, 1, tree, span);
        beats.link(tree, span);
        if (status == null || status.cut) {
            beats.recordUnreadable();
        }
        if (status != null) {
            HeartbeatDialects.readings(status)
                    .forEach((key, value) -> report.cell(tree, millis, key).record(key, value, tree, span));
            status.texts.forEach((name, text) -> {
                List<String> key = List.of(INFO, name);
                report.cell(tree, millis, key).recordText(key, text, tree, span);
            });
        }
    }
}
