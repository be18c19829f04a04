package io.catamount.otlp.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.otlp.internal.OtlpRig;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogram;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Histogram;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.metrics.v1.ScopeMetrics;
import io.opentelemetry.proto.metrics.v1.Sum;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricDecoderTest {
    private static final long SECOND = 1_000_000_000;
    private static final long LONG_AGO = -86_400;
    private static final AggregationTemporality CUMULATIVE = AggregationTemporality.AGGREGATION_TEMPORALITY_CUMULATIVE;
    private static final AggregationTemporality DELTA = AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA;

    private OtlpRig rig;

    @BeforeEach
    void start(@TempDir Path log) throws IOException {
        rig = new OtlpRig(log);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void aCumulativeSumCountsWhatWasAddedThroughResetsRepeatsAndARestart() throws IOException {
        send(sum("orders", CUMULATIVE, true, point(0, 10, 5)));
        send(sum("orders", CUMULATIVE, true, point(0, 20, 8)), sum("orders", CUMULATIVE, true, point(0, 30, 9)));
        send(sum("orders", CUMULATIVE, true, point(0, 20, 8)));
        rig.restartAfter(Duration.ofSeconds(30));
        send(sum("orders", CUMULATIVE, true, point(0, 40, 12)));
        send(sum("orders", CUMULATIVE, true, point(45, 50, 20)));
        send(sum("orders", CUMULATIVE, true, point(45, 60, 1)));

        rig.assertRows("business", "shop", "name kind count", "orders counter " + (12 + 20 + 1));
    }

    @Test
    void theTotalOfALongRunningProcessIsNoSpikeButItsNewSeriesCountWhole() {
        send(sum("old", CUMULATIVE, true, point(LONG_AGO, 10, 1_000_000)));
        send(
                sum("old", CUMULATIVE, true, point(LONG_AGO, 70, 1_000_003)),
                sum("new", CUMULATIVE, true, point(LONG_AGO, 70, 2)));

        rig.assertRows("business", "shop", "name count", "old 3", "new 2");
    }

    @Test
    void processesWithTheSameAttributesAreNotTakenForOne() {
        for (int round = 0; round < 3; round++) {
            send(sum("orders", CUMULATIVE, true, point(LONG_AGO, 10 + 20 * round, 100_000 + 10 * round)));
            send(sum("orders", CUMULATIVE, true, point(LONG_AGO + 1, 20 + 20 * round, 50_000 + 10 * round)));
        }

        rig.assertRows("business", "shop", "name count", "orders 40");
    }

    @Test
    void deltasAddUpAndATotalThatCanFallIsAGauge() {
        send(
                sum("paid", DELTA, true, point(0, 10, 4, "city", "sh")),
                sum("queued", CUMULATIVE, false, point(0, 10, 7)));
        send(
                sum("paid", DELTA, true, point(10, 20, 4, "city", "sh")),
                sum("queued", CUMULATIVE, false, point(0, 20, 3)));

        rig.assertRows("business", "shop", "name kind count", "paid counter 8", "queued gauge 2");
        assertThat(rig.rows("business", "shop", "count", Map.of("tags", "city=sh")))
                .containsExactly("8");
    }

    @Test
    void histogramsGiveCountsAndSumsInMillisecondsIfTheyAreTimes() {
        send(histogram("wait", 10, 2, 0.5));
        send(
                histogram("wait", 20, 5, 2.0),
                Metric.newBuilder()
                        .setName("size")
                        .setExponentialHistogram(ExponentialHistogram.newBuilder()
                                .setAggregationTemporality(DELTA)
                                .addDataPoints(ExponentialHistogramDataPoint.newBuilder()
                                        .setTimeUnixNano(OtlpRequests.NANOS)
                                        .setCount(4)
                                        .setSum(10)
                                        .setScale(3)
                                        .setZeroCount(1))));

        rig.assertRows(
                "business", "shop", "name kind count mean p99Ms", "wait timer 5 400.0 null", "size sum 4 2.5 null");
    }

    @Test
    void aJvmsMetricsAreItsHeartbeat() {
        send(
                sum(
                        "jvm.memory.used",
                        CUMULATIVE,
                        false,
                        point(0, 10, 100, "jvm.memory.type", "heap", "jvm.memory.pool.name", "<Eden>"),
                        point(0, 10, 50, "jvm.memory.type", "heap", "jvm.memory.pool.name", "Old"),
                        point(0, 5, 70, "jvm.memory.type", "heap", "jvm.memory.pool.name", "Old"),
                        point(0, 10, 9, "jvm.memory.type", "non_heap")),
                histogram("jvm.gc.duration", 10, 3, 0.25));

        assertThat(rig.rows("heartbeat", "shop", "name last", Map.of("group", "(common)")))
                .contains("heapUsedBytes 150.0", "gcTotalCount 3.0", "gcTotalMillis 250.0");
        assertThat(rig.rows("business", "shop", "name")).isEmpty();
    }

    private static NumberDataPoint point(long startSecond, long second, long value, Object... tags) {
        return NumberDataPoint.newBuilder()
                .setStartTimeUnixNano(OtlpRequests.NANOS + startSecond * SECOND)
                .setTimeUnixNano(OtlpRequests.NANOS + second * SECOND)
                .setAsInt(value)
                .addAllAttributes(OtlpRequests.attributes(tags))
                .build();
    }

    private static Metric.Builder sum(
            String name, AggregationTemporality temporality, boolean monotonic, NumberDataPoint... points) {
        return Metric.newBuilder()
                .setName(name)
                .setSum(Sum.newBuilder()
                        .setAggregationTemporality(temporality)
                        .setIsMonotonic(monotonic)
                        .addAllDataPoints(List.of(points)));
    }

    private static Metric.Builder histogram(String name, long second, long count, double sum) {
        return Metric.newBuilder()
                .setName(name)
                .setUnit("s")
                .setHistogram(Histogram.newBuilder()
                        .setAggregationTemporality(CUMULATIVE)
                        .addDataPoints(HistogramDataPoint.newBuilder()
                                .setStartTimeUnixNano(OtlpRequests.NANOS)
                                .setTimeUnixNano(OtlpRequests.NANOS + second * SECOND)
                                .setCount(count)
                                .setSum(sum)
                                .addBucketCounts(count)));
    }

    private void send(Metric.Builder... metrics) {
        ScopeMetrics.Builder scope = ScopeMetrics.newBuilder();
        Stream.of(metrics).forEach(scope::addMetrics);
        rig.export(
                OtlpSignal.METRICS,
                MetricsData.newBuilder()
                        .addResourceMetrics(ResourceMetrics.newBuilder()
                                .setResource(OtlpRequests.resource("shop"))
                                .addScopeMetrics(scope))
                        .build());
    }
}
