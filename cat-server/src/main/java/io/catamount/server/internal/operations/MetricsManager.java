package io.catamount.server.internal.operations;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.RefusalReason;
import io.catamount.consumer.internal.engine.EngineState;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The server's own figures, for Prometheus. Safe for any thread. */
public final class MetricsManager {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final PrometheusRegistry registry = new PrometheusRegistry();

    /** One scrape reads one state, so that its figures add up. */
    private @Nullable ServerState scraped;

    public MetricsManager() {
        counter(
                "trees_received",
                "Frames and trees read from clients.",
                state -> books(state).received());
        counter(
                "trees_counted",
                "Trees that every analyzer has dealt with.",
                state -> books(state).counted());
        counter(
                "trees_duplicate",
                "Trees that were sent again and left out.",
                state -> books(state).duplicates());
        counter(
                "connections_turned_away",
                "Connections closed at the limit.",
                state -> state.connections().turnedAway());
        counter(
                "log_failed_writes",
                "Attempts to write the log that failed.",
                state -> state.disk().failedWrites());
        gauge(
                "trees_pending",
                "Trees received and not yet counted.",
                state -> books(state).pending());
        gauge(
                "connections",
                "Open connections of CAT clients.",
                state -> state.connections().open());
        gauge(
                "log_bytes",
                "Disk taken by traces and their indexes.",
                state -> state.disk().logBytes());
        gauge("store_bytes", "Disk taken by reports.", state -> state.disk().storeBytes());
        gauge(
                "store_up",
                "1 while the store answers and takes writes.",
                state -> state.store().problem() == null ? 1 : 0);
        gauge(
                "ready",
                "1 when the server should be sent traffic.",
                state -> state.obstacles().isEmpty() ? 1 : 0);
        gauge(
                "pushing_back",
                "1 while clients are not being read.",
                state -> state.engine().pushingBack() ? 1 : 0);
        byAnalyzer("analyzer_lag_trees", "Trees that an analyzer has yet to see.", EngineState.Analyzer::lagTrees);
        byAnalyzer(
                "analyzer_set_aside_trees", "Trees on which an analyzer threw.", EngineState.Analyzer::setAsideTrees);
        CounterWithCallback.builder()
                .name("catamount_trees_refused")
                .help("Frames and trees that were not accepted.")
                .labelNames("reason")
                .callback(out -> Stream.of(RefusalReason.values())
                        .forEach(reason -> out.call(
                                (double) books(state()).refusedByReason().getOrDefault(reason, 0L), reason.label())))
                .register(registry);
    }

    /** The Prometheus text for this state. */
    public synchronized byte[] scrape(ServerState state) throws IOException {
        scraped = state;
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        return text.toByteArray();
    }

    private ServerState state() {
        return requireNonNull(scraped);
    }

    private static EngineState.TreeCounts books(ServerState state) {
        return state.engine().trees();
    }

    private void counter(String name, String help, ToLongFunction<ServerState> value) {
        CounterWithCallback.builder()
                .name("catamount_" + name)
                .help(help)
                .callback(out -> out.call((double) value.applyAsLong(state())))
                .register(registry);
    }

    private void gauge(String name, String help, ToLongFunction<ServerState> value) {
        GaugeWithCallback.builder()
                .name("catamount_" + name)
                .help(help)
                .callback(out -> out.call((double) value.applyAsLong(state())))
                .register(registry);
    }

    private void byAnalyzer(String name, String help, ToLongFunction<EngineState.Analyzer> value) {
        GaugeWithCallback.builder()
                .name("catamount_" + name)
                .help(help)
                .labelNames("analyzer")
                .callback(out -> state().engine()
                        .analyzers()
                        .forEach(analyzer -> out.call((double) value.applyAsLong(analyzer), analyzer.name())))
                .register(registry);
    }
}
