package io.catamount.otlp.internal.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.Sum;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a process's own metrics into a heartbeat, and all others into business metrics. */
public final class MetricDecoder {
    private static final int POINTS = 1;
    private static final int TEMPORALITY = 2;
    private static final int POINTS_IN_A_TREE = 200;
    private static final long MINUTE = 60_000;
    private static final Set<Integer> KINDS = Set.of(
            Metric.GAUGE_FIELD_NUMBER,
            Metric.SUM_FIELD_NUMBER,
            Metric.HISTOGRAM_FIELD_NUMBER,
            Metric.EXPONENTIAL_HISTOGRAM_FIELD_NUMBER,
            Metric.SUMMARY_FIELD_NUMBER);
    private static final Map<String, Double> MILLIS_IN_UNIT = Map.of("s", 1e3, "ms", 1.0, "us", 1e-3, "ns", 1e-6);

    private final ExportRequest export;
    private final CumulativeSeries.DeltaCalculator deltas;
    private final OtlpAttributes scratch = new OtlpAttributes(Masker.NONE);

    public MetricDecoder(ExportRequest export, CumulativeSeries totals) {
        this.export = export;
        this.deltas = totals.new DeltaCalculator(export.block.totals());
    }

    public void read() {
        while (export.request.next(ExportRequest.RESOURCES)) {
            ProtobufReader part = export.request.message();
            ResourceDecoder process = new ResourceDecoder(export.sourceOf(part));
            while (part.next(ExportRequest.SCOPES)) {
                ProtobufReader scope = part.message();
                long library = BytesHash.of(ExportRequest.scopeName(scope));
                while (scope.next(ExportRequest.ITEMS)) {
                    process.read(scope.message(), library);
                }
            }
            process.finish();
        }
    }

    private final class ResourceDecoder {
        private final ExportRequest.Source source;
        private final HeartbeatBuilder heartbeat = new HeartbeatBuilder();
        private final List<Span> group = new ArrayList<>();

        ResourceDecoder(ExportRequest.Source source) {
            this.source = source;
        }

        void read(ProtobufReader metric, long library) {
            String name =
                    KeyLength.shorten(metric.find(Metric.NAME_FIELD_NUMBER).wholeText());
            Double millisInUnit =
                    MILLIS_IN_UNIT.get(metric.find(Metric.UNIT_FIELD_NUMBER).wholeText());
            while (metric.next()) {
                if (KINDS.contains(metric.field)) {
                    readPoints(metric.message(), metric.field, point -> addPoint(name, library, millisInUnit, point));
                }
            }
        }

        private void readPoints(ProtobufReader data, int kind, Consumer<DataPoint> points) {
            ProtobufReader temporality = data.again();
            boolean delta = temporality.next(TEMPORALITY)
                    && temporality.number == AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA_VALUE;
            ProtobufReader monotonic = data.again();
            DataPoint.Shape shape = switch (kind) {
                case Metric.GAUGE_FIELD_NUMBER -> DataPoint.Shape.LEVEL;
                // A total that can fall, such as the length of a queue, is a level.
                case Metric.SUM_FIELD_NUMBER ->
                    delta || (monotonic.next(Sum.IS_MONOTONIC_FIELD_NUMBER) && monotonic.number != 0)
                            ? DataPoint.Shape.COUNTER
                            : DataPoint.Shape.LEVEL;
                default -> DataPoint.Shape.DISTRIBUTION;
            };
            while (data.next(POINTS)) {
                // A point takes several times the heap of a span.
                export.count(4);
                DataPoint point =
                        DataPoint.read(data.message(), kind, shape, !delta && shape != DataPoint.Shape.LEVEL, scratch);
                if (Double.isInfinite(point.value()) || (point.count() < 0 && shape == DataPoint.Shape.DISTRIBUTION)) {
                    export.reject(source.origin(), new MalformedException("a data point is not a finite number"), 1);
                } else if (!Double.isNaN(point.value())
                        && export.admits(source.origin(), ExportRequest.millis(point.nanos()), 1)) {
                    points.accept(point);
                }
            }
        }

        private void addPoint(String name, long library, @Nullable Double millisInUnit, DataPoint point) {
            if (HeartbeatBuilder.covers(name)) {
                heartbeat.add(name, point, requireNonNullElse(millisInUnit, 1.0));
                return;
            }
            DataPoint added = point.cumulative()
                    ? deltas.deltaOf(point, source.identity(), library + 31 * BytesHash.of(name + point.tags()))
                    : point;
            if (added == null || (added.shape() != DataPoint.Shape.LEVEL && added.count() == 0 && added.value() == 0)) {
                return;
            }
            boolean timer = added.shape() == DataPoint.Shape.DISTRIBUTION && millisInUnit != null;
            MetricValue.Builder value = MetricValue.newBuilder()
                    .setCount(added.shape() == DataPoint.Shape.LEVEL ? 1 : added.count())
                    .setSum(timer ? added.value() * requireNonNull(millisInUnit) : added.value());
            String status = switch (added.shape()) {
                case LEVEL -> "GAUGE";
                case COUNTER -> "COUNT";
                case DISTRIBUTION -> timer ? "DURATION" : "SUM";
            };
            add(Span.builder(SpanKind.METRIC, "", name, ExportRequest.millis(added.nanos()))
                    .status(status)
                    .detail(SpanDetail.newBuilder()
                            .setMetric(value)
                            .putAllTags(added.tags())
                            .build())
                    .build());
        }

        /** A tree is placed in time by its root, so a group keeps to one minute. */
        private void add(Span metric) {
            if (group.size() == POINTS_IN_A_TREE
                    || (!group.isEmpty() && group.get(0).startMillis() / MINUTE != metric.startMillis() / MINUTE)) {
                writeGroup();
            }
            group.add(metric);
        }

        private void writeGroup() {
            if (!group.isEmpty()) {
                Span.Builder root =
                        Span.builder(SpanKind.GROUP, "Metrics", "", group.get(0).startMillis());
                group.forEach(root::child);
                export.block.add(
                        MessageTree.builder(source.origin(), root.build()).build());
                group.clear();
            }
        }

        void finish() {
            writeGroup();
            heartbeat
                    .build()
                    .ifPresent(beat -> export.block.add(
                            MessageTree.builder(source.origin(), beat).build()));
        }
    }
}
