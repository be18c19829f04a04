package io.catamount.server.internal.operations;

import io.catamount.consumer.internal.engine.EngineState;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.ToLongFunction;

/** The server's own figures, in Prometheus's text format. */
public final class MetricsManager {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;
    private static final String PREFIX = "catamount_";

    private MetricsManager() {}

    /** All come from one state, so that they add up. */
    static byte[] scrape(ServerState state) {
        EngineState engine = state.engine();
        CounterSnapshot.Builder refused = CounterSnapshot.builder()
                .name(PREFIX + "trees_refused")
                .help("Frames and trees that were not accepted.");
        state.refusedByReason()
                .forEach((reason, count) -> refused.dataPoint(
                        new CounterDataPointSnapshot((double) count, Labels.of("reason", reason.label()), null, 0)));
        MetricSnapshots metrics = MetricSnapshots.of(
                counter(
                        "trees_received",
                        "Frames and trees read from clients.",
                        engine.trees().received()),
                counter(
                        "trees_counted",
                        "Trees that every analyzer has dealt with.",
                        engine.trees().counted()),
                counter(
                        "trees_duplicate",
                        "Trees that were sent again and left out.",
                        engine.trees().duplicates()),
                refused.build(),
                counter(
                        "connections_turned_away",
                        "Connections closed at the limit.",
                        state.connections().turnedAway()),
                counter(
                        "log_failed_writes",
                        "Attempts to write the log that failed.",
                        state.disk().failedWrites()),
                gauge(
                        "trees_pending",
                        "Trees received and not yet counted.",
                        engine.trees().pending()),
                gauge(
                        "connections",
                        "Open connections of CAT clients.",
                        state.connections().open()),
                gauge(
                        "log_bytes",
                        "Disk taken by traces and their indexes.",
                        state.disk().logBytes()),
                gauge("store_bytes", "Disk taken by reports.", state.disk().storeBytes()),
                gauge(
                        "store_up",
                        "1 while the store answers and takes writes.",
                        state.store().problem() == null ? 1 : 0),
                gauge(
                        "ready",
                        "1 when the server should be sent traffic.",
                        state.readinessFailures().isEmpty() ? 1 : 0),
                gauge("pushing_back", "1 while clients are not being read.", engine.pushingBack() ? 1 : 0),
                byAnalyzer(
                        "analyzer_lag_trees",
                        "Trees that an analyzer has yet to see.",
                        engine,
                        EngineState.Analyzer::lagTrees),
                byAnalyzer(
                        "analyzer_lag_seconds",
                        "How long the first of those has waited.",
                        engine,
                        EngineState.Analyzer::lagSeconds),
                byAnalyzer(
                        "analyzer_set_aside_trees",
                        "Trees on which an analyzer threw.",
                        engine,
                        EngineState.Analyzer::setAsideTrees));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, metrics);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private static CounterSnapshot counter(String name, String help, long value) {
        return CounterSnapshot.builder()
                .name(PREFIX + name)
                .help(help)
                .dataPoint(new CounterDataPointSnapshot((double) value, Labels.EMPTY, null, 0))
                .build();
    }

    private static GaugeSnapshot gauge(String name, String help, long value) {
        return GaugeSnapshot.builder()
                .name(PREFIX + name)
                .help(help)
                .dataPoint(new GaugeDataPointSnapshot((double) value, Labels.EMPTY, null))
                .build();
    }

    private static GaugeSnapshot byAnalyzer(
            String name, String help, EngineState engine, ToLongFunction<EngineState.Analyzer> value) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(PREFIX + name).help(help);
        for (EngineState.Analyzer analyzer : engine.analyzers()) {
            gauge.dataPoint(new GaugeDataPointSnapshot(
                    (double) value.applyAsLong(analyzer), Labels.of("analyzer", analyzer.name()), null));
        }
        return gauge.build();
    }
}
