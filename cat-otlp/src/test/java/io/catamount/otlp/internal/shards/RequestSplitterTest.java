package io.catamount.otlp.internal.shards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestSplitterTest extends OtlpRequests {
    private static final ShardMap SHARDS = new ShardMap(12, 0);

    @Test
    void theShardsOfATopicNeverChange() {
        assertThat(new ShardMap(1, 0).partitions()).containsExactly(0);
        assertThat(new ShardMap(8, 0).partitions()).containsExactly(0, 1, 2, 4, 5, 6);
        assertThat(SHARDS.partitions()).containsExactly(0, 3, 4, 7, 8, 11);
        for (int topic = 1; topic <= 1_024; topic++) {
            List<Integer> partitions = new ShardMap(topic, 0).partitions();
            assertThat(partitions).isSorted().doesNotHaveDuplicates().startsWith(0);
            assertThat(partitions.get(partitions.size() - 1)).isLessThan(topic);
        }
    }

    @Test
    void everySpanIsInOnePartWithItsTraceItsResourceAndItsScope() throws IOException {
        TracesData.Builder request = TracesData.newBuilder();
        for (int id = 1; id <= 2; id++) {
            int spanId = id;
            request.mergeFrom(traces(
                    "service" + id,
                    IntStream.range(0, 100)
                            .mapToObj(trace -> url(trace, spanId, 0, "/"))
                            .toArray(Span.Builder[]::new)));
            request.getResourceSpansBuilder(id - 1)
                    .getScopeSpansBuilder(0)
                    .getScopeBuilder()
                    .setName("scope" + id);
        }

        List<ShardPart> parts = split(SHARDS, OtlpSignal.TRACES, request.build());

        assertThat(parts).extracting(ShardPart::partition).isEqualTo(SHARDS.partitions());
        List<String> found = new ArrayList<>();
        Map<ByteString, Integer> partitionOfTrace = new HashMap<>();
        for (ShardPart part : parts) {
            TracesData data = TracesData.parseFrom(part.bytes());
            assertThat(describe(data)).hasSize(part.items());
            found.addAll(describe(data));
            data.getResourceSpansList()
                    .forEach(resource -> resource.getScopeSpans(0)
                            .getSpansList()
                            .forEach(span -> assertThat(
                                            partitionOfTrace.computeIfAbsent(span.getTraceId(), id -> part.partition()))
                                    .isEqualTo(part.partition())));
        }
        assertThat(found).containsExactlyInAnyOrderElementsOf(describe(request.build()));
    }

    private static List<String> describe(TracesData data) {
        return data.getResourceSpansList().stream()
                .flatMap(resource -> resource.getScopeSpansList().stream()
                        .flatMap(scope -> scope.getSpansList().stream()
                                .map(span -> resource.getResource() + " " + scope.getScope() + span)))
                .toList();
    }

    @Test
    void aLogLineGoesWithItsTraceOrElseWithItsResourcesMetricsInAnyOrderOfAttributes() {
        Set<Integer> used = new HashSet<>();
        for (int number = 1; number <= 50; number++) {
            Resource resource = resource("shop", "process.pid", number, "zone", "a");
            Resource reordered = resource("shop", "zone", "a", "process.pid", number);
            int ofResource = only(SHARDS, OtlpSignal.METRICS, metrics(resource, counter("orders", NANOS, NANOS)));
            used.add(ofResource);

            assertThat(only(SHARDS, OtlpSignal.LOGS, logs(reordered, ByteString.EMPTY)))
                    .isEqualTo(ofResource);
            assertThat(only(SHARDS, OtlpSignal.LOGS, logs(resource, traceId(number))))
                    .isEqualTo(only(SHARDS, OtlpSignal.TRACES, traces("other", url(number, 1, 0, "/"))));
        }
        assertThat(used).containsExactlyInAnyOrderElementsOf(SHARDS.partitions());
    }

    @Test
    void whatPredatesTheShardsStaysWithTheFirstPartition() throws IOException {
        long second = 1_000_000_000;
        ShardMap upgraded = new ShardMap(12, (NANOS + second) / 1_000_000);
        TracesData old = traces(
                "shop",
                IntStream.range(0, 20).mapToObj(trace -> url(trace, 1, 0, "/")).toArray(Span.Builder[]::new));
        Resource elsewhere = IntStream.range(0, 50)
                .mapToObj(pid -> resource("shop", "process.pid", pid))
                .filter(resource ->
                        only(SHARDS, OtlpSignal.METRICS, metrics(resource, counter("any", NANOS, NANOS))) != 0)
                .findFirst()
                .orElseThrow();

        assertThat(split(upgraded, OtlpSignal.TRACES, old)).singleElement().satisfies(part -> {
            assertThat(part.partition()).isZero();
            assertThat(part.bytes()).isEqualTo(old.toByteArray());
        });
        assertThat(only(upgraded, OtlpSignal.LOGS, logs(elsewhere, ByteString.EMPTY)))
                .isZero();
        Metric.Builder older = counter("older", NANOS, NANOS + 3 * second);
        Metric.Builder newer = counter("newer", NANOS + 2 * second, NANOS + 3 * second);
        Metric.Builder heartbeat = counter("jvm.class.loaded", NANOS, NANOS + 3 * second);
        List<ShardPart> parts = split(upgraded, OtlpSignal.METRICS, metrics(elsewhere, older, newer, heartbeat));
        assertThat(parts).hasSize(2);
        assertThat(parts.get(0).partition()).isZero();
        assertThat(MetricsData.parseFrom(parts.get(0).bytes())).isEqualTo(metrics(elsewhere, older));
        assertThat(MetricsData.parseFrom(parts.get(1).bytes())).isEqualTo(metrics(elsewhere, newer, heartbeat));
    }

    @Test
    void aRequestThatWouldGrowTooMuchOrIsCutShortIsRefused() {
        byte[] request = traces(
                        resource("shop", "large", "x".repeat(10_000)),
                        IntStream.range(0, 100)
                                .mapToObj(trace -> url(trace, 1, 0, "/"))
                                .toArray(Span.Builder[]::new))
                .toByteArray();

        assertThat(RequestSplitter.split(SHARDS, OtlpSignal.TRACES, request, 60_000))
                .hasSize(6);
        assertThatThrownBy(() -> RequestSplitter.split(SHARDS, OtlpSignal.TRACES, request, 40_000))
                .isInstanceOf(RefusedException.class);
        assertThatThrownBy(() -> RequestSplitter.split(
                        SHARDS, OtlpSignal.TRACES, Arrays.copyOf(request, request.length - 1), 60_000))
                .isInstanceOf(MalformedException.class);
    }

    private static Metric.Builder counter(String name, long startNanos, long nanos) {
        return cumulative(name, startNanos, nanos, 1);
    }

    private static LogsData logs(Resource resource, ByteString traceId) {
        return LogsData.newBuilder()
                .addResourceLogs(ResourceLogs.newBuilder()
                        .setResource(resource)
                        .addScopeLogs(ScopeLogs.newBuilder()
                                .addLogRecords(LogRecord.newBuilder()
                                        .setTimeUnixNano(NANOS)
                                        .setTraceId(traceId))))
                .build();
    }

    private static int only(ShardMap shards, OtlpSignal signal, Message request) {
        List<ShardPart> parts = split(shards, signal, request);
        assertThat(parts).hasSize(1);
        return parts.get(0).partition();
    }

    private static List<ShardPart> split(ShardMap shards, OtlpSignal signal, Message request) {
        return RequestSplitter.split(shards, signal, request.toByteArray(), 1 << 20);
    }
}
