package io.catamount.otlp.internal.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.catamount.otlp.internal.repeats.RecentKeys;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.Sum;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Turns a process's own metrics into a heartbeat, and all others into business metrics. */
public final class MetricDecoder {
    private static final int POINTS = 1;
    private static final int TEMPORALITY = 2;
    private static final int POINTS_IN_A_TREE = 200;
    private static final long MINUTE = 60_000;

    /** The fields of a metric that hold its points. */
    public static final Set<Integer> KINDS = Set.of(
            Metric.GAUGE_FIELD_NUMBER,
            Metric.SUM_FIELD_NUMBER,
            Metric.HISTOGRAM_FIELD_NUMBER,
            Metric.EXPONENTIAL_HISTOGRAM_FIELD_NUMBER,
            Metric.SUMMARY_FIELD_NUMBER);
    /** OpenTelemetry's units, and the words that Micrometer writes. */
    private static final Map<String, Double> MILLIS_IN_UNIT = Map.of(
            "s",
            1e3,
            "ms",
            1.0,
            "us",
            1e-3,
            "ns",
            1e-6,
            "min",
            6e4,
            "seconds",
            1e3,
            "milliseconds",
            1.0,
            "microseconds",
            1e-3,
            "nanoseconds",
            1e-6,
            "minutes",
            6e4);

    private static final int POINT_HEAP_BYTES = 100;

    private final ExportRequest export;
    private final CumulativeSeries.DeltaCalculator deltas;
    private final RecentKeys seen;
    private final LongStream.Builder keys = LongStream.builder();

    /** Its points are compared with those of earlier requests, so it runs under the intake's lock. */
    public MetricDecoder(ExportRequest export, CumulativeSeries totals, RecentKeys seen) {
        this.export = export;
        this.seen = seen;
        this.deltas = totals.new DeltaCalculator(export.block());
    }

    /** Returns the keys of the points that it took and that are no totals. */
    public long[] read() {
        while (export.nextResource()) {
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
        return keys.build().toArray();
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
                if (!KINDS.contains(metric.field)) {
                    continue;
                }
                if (HeartbeatBuilder.covers(name)) {
                    readPoints(
                            metric.message(),
                            metric.field,
                            1,
                            point -> heartbeat.add(name, point, requireNonNullElse(millisInUnit, 1.0)));
                } else {
                    boolean timer = millisInUnit != null
                            && metric.field != Metric.GAUGE_FIELD_NUMBER
                            && metric.field != Metric.SUM_FIELD_NUMBER;
                    readPoints(
                            metric.message(),
                            metric.field,
                            timer ? requireNonNull(millisInUnit) : 1,
                            point -> addPoint(name, library, timer, point));
                }
            }
        }

        private void readPoints(ProtobufReader data, int kind, double scale, Consumer<DataPoint> points) {
            boolean delta = data.numberOf(TEMPORALITY) == AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA_VALUE;
            DataPoint.Shape shape = switch (kind) {
                case Metric.GAUGE_FIELD_NUMBER -> DataPoint.Shape.GAUGE;
                case Metric.SUM_FIELD_NUMBER ->
                    delta || data.numberOf(Sum.IS_MONOTONIC_FIELD_NUMBER) != 0
                            ? DataPoint.Shape.COUNTER
                            : DataPoint.Shape.UP_DOWN;
                default -> DataPoint.Shape.DISTRIBUTION;
            };
            boolean cumulative = !delta && (shape == DataPoint.Shape.COUNTER || shape == DataPoint.Shape.DISTRIBUTION);
            while (data.next(POINTS)) {
                DataPoint point = export.hasRoomFor(source.origin(), POINT_HEAP_BYTES)
                        ? DataPoint.read(data.message(), kind, shape, cumulative, scale, export.attributes)
                        : null;
                if (point == null) {
                    continue;
                }
                if (Double.isInfinite(point.value()) || (point.count() < 0 && shape == DataPoint.Shape.DISTRIBUTION)) {
                    export.reject(source.origin(), new MalformedException("a data point is not a finite number"), 1);
                } else if (export.admits(source.origin(), ExportRequest.millis(point.nanos()), 1)) {
                    points.accept(point);
                }
            }
        }

        private void addPoint(String name, long library, boolean timer, DataPoint point) {
            if (group.isEmpty() || export.block().isFull()) {
                // A point's total and what it added must be logged in one block.
                writeGroup();
                export.sealIfFull();
            }
            long series = library + 31 * BytesHash.of(name + point.tags());
            MetricValue.Builder value =
                    point.shape() == DataPoint.Shape.UP_DOWN ? levelOf(point, series) : valueOf(point, series);
            if (value == null) {
                return;
            }
            String status = switch (point.shape()) {
                case GAUGE -> "GAUGE";
                case UP_DOWN -> "UPDOWN";
                case COUNTER -> "COUNT";
                case DISTRIBUTION -> timer ? "DURATION" : "SUM";
            };
            add(Span.builder(SpanKind.METRIC, "", name, ExportRequest.millis(point.nanos()))
                    .status(status)
                    .detail(SpanDetail.newBuilder()
                            .setMetric(value)
                            .putAllTags(point.tags())
                            .build())
                    .build());
        }

        private MetricValue.@Nullable Builder levelOf(DataPoint point, long series) {
            Double change = deltas.changeInMinute(point, source.identity(), series);
            return change == null
                    ? null
                    : MetricValue.newBuilder()
                            .setCount(1)
                            .setSum(change)
                            .setLevel(point.value())
                            .setSeries(BytesHash.mix(
                                    CumulativeSeries.DeltaCalculator.processIdOf(point, source.identity()), series));
        }

        private MetricValue.@Nullable Builder valueOf(DataPoint point, long series) {
            DataPoint added = point.cumulative()
                    ? deltas.deltaOf(point, source.identity(), series)
                    : unlessRepeated(point, series);
            boolean gauge = point.shape() == DataPoint.Shape.GAUGE;
            if (added == null
                    || (!gauge && added.count() == 0 && (added.value() == 0 || Double.isNaN(added.value())))) {
                return null;
            }
            boolean noSum = Double.isNaN(added.value());
            MetricValue.Builder value = MetricValue.newBuilder()
                    .setCount(gauge ? 1 : added.count())
                    .setSum(noSum ? 0 : added.value())
                    .setNoSum(noSum);
            if (Double.isFinite(added.min())) {
                value.setMin(added.min());
            }
            if (Double.isFinite(added.max())) {
                value.setMax(added.max());
            }
            return added.buckets().size() == 0
                    ? value
                    : value.setBuckets(ByteString.copyFrom(added.buckets().toBytes()));
        }

        private @Nullable DataPoint unlessRepeated(DataPoint point, long series) {
            long key = BytesHash.mix(
                    BytesHash.mix(
                            BytesHash.mix(source.identity(), series), BytesHash.mix(point.startNanos(), point.nanos())),
                    Double.doubleToLongBits(point.value()));
            if (seen.contains(key)) {
                export.addRepeat();
                return null;
            }
            keys.add(key);
            return point;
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
                export.block().add(source.tree(root.build()).build());
                group.clear();
            }
        }

        void finish() {
            writeGroup();
            heartbeat
                    .build()
                    .ifPresent(beat -> export.block().add(source.tree(beat).build()));
            export.sealIfFull();
        }
    }
}
