package io.catamount.server.internal.live;

import io.catamount.analyzers.internal.live.CallTotals;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.message.ServiceKey;
import io.catamount.server.internal.web.GzipEncoder;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/** The applications' calls, for Prometheus. Safe for any thread. */
final class ApplicationMetrics {
    private static final String PREFIX = "catamount_application_";
    private static final int BATCH = 250;
    private static final List<Double> BOUNDS_SECONDS = Stream.concat(
                    CallTotals.BOUNDS_MICROS.stream().map(micros -> micros / 1e6), Stream.of(Double.POSITIVE_INFINITY))
            .toList();

    private final LiveView view;

    ApplicationMetrics(LiveView view) {
        this.view = view;
    }

    /**
     * The Prometheus text for the services that match, each under its own labels. A fleet's runs to a hundred megabytes, so it is
     * made in batches, held only in gzip, and made for one caller at a time.
     */
    synchronized byte[] scrape(ServiceSelector wanted) {
        List<CallTotals> totals = view.totals(null).stream()
                .filter(calls -> wanted.matches(ServiceKey.parse(calls.domain())))
                .toList();
        List<CallTotals> blocked =
                totals.stream().filter(calls -> calls.blocked() > 0).toList();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = GzipEncoder.compressing(packed, Deflater.BEST_SPEED)) {
            write(
                    out,
                    blocked,
                    batch -> counter(
                            "blocked_calls", "Transactions that flow control refused.", batch, CallTotals::blocked));
            write(out, totals, ApplicationMetrics::durations);
            write(out, totals, batch -> counter("calls", "Transactions that ran.", batch, CallTotals::calls));
            write(
                    out,
                    totals,
                    batch -> counter("failures", "Transactions that ran and failed.", batch, CallTotals::failures));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private static void write(
            OutputStream out, List<CallTotals> totals, Function<List<CallTotals>, MetricSnapshot> metric)
            throws IOException {
        for (int from = 0; from < totals.size(); from += BATCH) {
            ByteArrayOutputStream batch = new ByteArrayOutputStream();
            PrometheusTextFormatWriter.create()
                    .write(
                            batch,
                            MetricSnapshots.of(
                                    metric.apply(totals.subList(from, Math.min(totals.size(), from + BATCH)))));
            byte[] text = batch.toByteArray();
            // A metric has its HELP and TYPE lines once.
            int start = 0;
            while (from > 0 && text[start] == '#') {
                do {
                    start++;
                } while (text[start - 1] != '\n');
            }
            out.write(text, start, text.length - start);
        }
    }

    private static CounterSnapshot counter(
            String name, String help, List<CallTotals> totals, ToLongFunction<CallTotals> value) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name(PREFIX + name).help(help);
        totals.forEach(calls -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels(calls))
                .value((double) value.applyAsLong(calls))
                .build()));
        return counter.build();
    }

    private static HistogramSnapshot durations(List<CallTotals> totals) {
        HistogramSnapshot.Builder histogram = HistogramSnapshot.builder()
                .name(PREFIX + "call_duration_seconds")
                .help("How long transactions took.");
        totals.forEach(calls -> histogram.dataPoint(HistogramDataPointSnapshot.builder()
                .labels(labels(calls))
                .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS_SECONDS, calls.buckets()))
                .sum((double) calls.sumMicros() / 1e6)
                .build()));
        return histogram.build();
    }

    private static Labels labels(CallTotals calls) {
        ServiceKey service = ServiceKey.parse(calls.domain());
        Labels.Builder labels = Labels.builder()
                .label("domain", service.name())
                .label("type", calls.resource().type())
                .label("name", calls.resource().name());
        service.labels().forEach(labels::label);
        return labels.build();
    }
}
