package io.catamount.otlp.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.otlp.internal.OtlpRig;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogram;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Gauge;
import io.opentelemetry.proto.metrics.v1.Histogram;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.Sum;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
    void deltasAddUpAndATotalThatCanFallIsAnUpDown() {
        send(
                sum("paid", DELTA, true, point(0, 10, 4, "city", "sh")),
                sum("queued", CUMULATIVE, false, point(0, 10, 7)));
        send(
                sum("paid", DELTA, true, point(10, 20, 4, "city", "sh")),
                sum("queued", CUMULATIVE, false, point(0, 20, 3)));

        rig.assertRows("business", "shop", "name kind sum", "paid counter 8.0", "queued updown 3.0");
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

    @Test
    void aSeriesIsTheSameInWhateverOrderItsAttributesCome() {
        List<List<String>> pairs = new ArrayList<>(List.of(
                List.of("k8s.pod.name", "p"), List.of("k8s.node.name", "n"), List.of("a", "1"), List.of("b", "2")));
        Random random = new Random(1);
        for (int round = 1; round <= 10; round++) {
            Collections.shuffle(pairs, random);
            Object[] shuffled = pairs.stream().flatMap(List::stream).toArray();
            rig.export(
                    OtlpSignal.METRICS,
                    OtlpRequests.metrics(
                            OtlpRequests.resource("shop", shuffled),
                            sum("orders", CUMULATIVE, true, point(0, round, 200L * round, shuffled))));
        }

        rig.assertRows("business", "shop", "name count", "orders 2000");
    }

    @Test
    void upDownCountersAddOverInstancesAndNotOverTime() {
        for (int second : new int[] {10, 40, 70}) {
            for (int pod = 1; pod <= 2; pod++) {
                rig.export(
                        OtlpSignal.METRICS,
                        OtlpRequests.metrics(
                                OtlpRequests.resource("shop", "k8s.pod.name", "pod-" + pod),
                                sum("queued", CUMULATIVE, false, point(0, second, pod * second))));
            }
        }
        rig.export(
                OtlpSignal.METRICS,
                OtlpRequests.metrics(
                        OtlpRequests.resource("shop", "k8s.pod.name", "pod-1"),
                        sum("queued", CUMULATIVE, false, point(0, 125, 100))));

        // The second pod has yet to report in the third minute, and keeps its 140.
        rig.assertRows("business", "shop", "last min max mean", "240.0 120.0 240.0 190.0");
    }

    @Test
    void aHistogramGivesPercentilesWithinItsBucketsAndNullForWhatItLeavesOut() {
        send(OtlpRequests.histogram("pay", "s", List.of(0.1, 0.5, 1.0), List.of(50L, 40L, 9L, 1L)));

        rig.assertRows(
                "business",
                "shop",
                "kind count sum mean min max p50Ms percentiles/p95/atLeast percentiles/p95/atMost percentiles/p999/atMost",
                "timer 100 null null null null 100.0 500.0 1000.0 null");
    }

    @Test
    void anExponentialHistogramThatRescalesCountsEachValueOnce() {
        // 3 and 3.5, and then 7 too.
        send(exponential(10, 2, 6, 1, 1));
        send(exponential(20, 0, 1, 2, 1));

        rig.assertRows(
                "business",
                "shop",
                "count percentiles/p99/atLeast percentiles/p99/atMost percentiles/p50/atMost",
                "3 4.0 8.0 4.0");
    }

    @Test
    void micrometersHeapLeavesOutWhatItCallsNonheap() {
        send(Metric.newBuilder()
                .setName("jvm.memory.used")
                .setGauge(Gauge.newBuilder()
                        .addDataPoints(point(0, 10, 70, "area", "heap", "id", "Eden"))
                        .addDataPoints(point(0, 10, 30, "area", "heap", "id", "Old"))
                        .addDataPoints(point(0, 10, 80, "area", "nonheap", "id", "Metaspace"))));

        assertThat(rig.rows("heartbeat", "shop", "name last", Map.of("group", "(common)")))
                .contains("heapUsedBytes 100.0");
    }

    @Test
    void anExportOfMorePointsThanOneBlockHoldsIsTakenWhole() {
        send(sum(
                "many",
                DELTA,
                true,
                IntStream.range(0, 60_000)
                        .mapToObj(i -> point(0, 10, 1, "id", "" + i % 500, "part", "" + i / 500))
                        .toArray(NumberDataPoint[]::new)));

        rig.assertRows("business", "shop", "name count", "many 60000");
    }

    private static Metric.Builder exponential(long second, int scale, int offset, long... counts) {
        return Metric.newBuilder()
                .setName("size")
                .setExponentialHistogram(ExponentialHistogram.newBuilder()
                        .setAggregationTemporality(CUMULATIVE)
                        .addDataPoints(ExponentialHistogramDataPoint.newBuilder()
                                .setStartTimeUnixNano(OtlpRequests.NANOS)
                                .setTimeUnixNano(OtlpRequests.NANOS + second * SECOND)
                                .setScale(scale)
                                .setCount(LongStream.of(counts).sum())
                                .setPositive(ExponentialHistogramDataPoint.Buckets.newBuilder()
                                        .setOffset(offset)
                                        .addAllBucketCounts(
                                                LongStream.of(counts).boxed().toList()))));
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
        rig.export(OtlpSignal.METRICS, OtlpRequests.metrics(OtlpRequests.resource("shop"), metrics));
    }
}
