package io.catamount.server;

import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.consumer.store.Store;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OTLP through either of two servers, with traces and resources enough to reach every shard. */
@Tag("slow")
class ClusterOtlpTest extends OtlpRequests {
    private static final int MANY = 24;
    private static final long SECOND_NANOS = 1_000_000_000;
    private static final String EDGE = "kind caller callee count";
    private static final String WAITS = "kind count queueWait/count queueWait/maxMs";

    @TempDir
    Path folder;

    @Test
    void joinsTotalsRepeatsAndMetricsAreExactThroughEitherServerAndAfterShardsMove() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, "redis")) {
            TestServer one = cluster.add(1);
            TestServer other = cluster.add(2);

            Span.Builder[] callees = each(trace -> url(trace, 3, 2, "/stock"));
            Otlp.export(one, "front", each(trace -> call(trace, 2, 1)));
            Otlp.export(other, "back", callees);
            Otlp.export(one, "back", callees);
            Otlp.export(one, "back", Arrays.copyOf(callees, MANY / 2));
            Otlp.assertRows(other, "dependency", "front", EDGE, "service front back " + MANY);
            assertThat(one.count("back", TEN)).isEqualTo(MANY);

            // Each consumer has a trace of its own, and names its message by a link.
            Span.Builder[] consumers =
                    each(trace -> message(trace + 200, 41, Span.SpanKind.SPAN_KIND_CONSUMER, "process")
                            .addLinks(Span.Link.newBuilder()
                                    .setTraceId(traceId(trace + 100))
                                    .setSpanId(id(1))));
            Otlp.export(
                    one, "producer", each(trace -> message(trace + 100, 1, Span.SpanKind.SPAN_KIND_PRODUCER, "send")));
            Otlp.export(other, "consumer", consumers);
            Otlp.assertRows(one, "dependency", "consumer", WAITS, "consumer " + MANY + " " + MANY + " 30.0");

            Otlp.export(one, "caller", each(trace -> call(trace + 300, 2, 1)));
            serveWithOwnClient(other, 300);
            Otlp.assertRows(one, "dependency", "caller", EDGE, "service caller own " + MANY);

            exportTotals(one, 1, 10);
            exportTotals(other, 2, 15);
            Otlp.export(one, "early", each(trace -> call(trace + 400, 2, 1)));
            List<Long> ofOne = counters(one);
            List<Long> ofOther = counters(other);
            JsonNode books = one.api().awaitSettled(0);
            assertThat(ofOne.get(0) + ofOther.get(0))
                    .isEqualTo(books.path("received").asLong());
            assertThat(ofOne.get(2) + ofOther.get(2))
                    .isEqualTo(books.path("duplicates").asLong())
                    .isPositive();
            cluster.stop(one);
            other.api().awaitSettled(books.path("received").asLong());
            assertThat(counters(other))
                    .as("although it has read the other's partitions again")
                    .isEqualTo(ofOther);

            exportTotals(other, 2, 15);
            exportTotals(other, 3, 17);
            Otlp.export(other, "back", callees);
            Otlp.export(other, "consumer", consumers);
            Otlp.export(other, "late", each(trace -> url(trace + 400, 3, 2, "/stock")));
            Otlp.assertRows(other, "dependency", "early", EDGE, "service early late " + MANY);
            // A shard logs its joins in order, so any that were made twice would be there by now.
            Otlp.assertRows(other, "dependency", "front", EDGE, "service front back " + MANY);
            Otlp.assertRows(other, "dependency", "consumer", WAITS, "consumer " + MANY + " " + MANY + " 30.0");
            assertThat(other.count("back", TEN)).isEqualTo(MANY);
            assertThat(orders(other)).isEqualTo(17 * MANY);
        }
    }

    @Tag("long")
    @Test
    void whatTheFirstPartitionTookBeforeThereWereShardsDoesNotCountAgain() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, "redis");
                Store store = cluster.openStore()) {
            cluster.stop(cluster.add(1));
            String since = store.list("cluster").keySet().stream()
                    .filter(key -> key.startsWith("otlp-shards-since"))
                    .findFirst()
                    .orElseThrow();
            // All data then predates the shards, and goes where an earlier release sent it.
            store.put("cluster", since, Long.toString(Long.MAX_VALUE));
            TestServer before = cluster.add(1);
            Span.Builder[] requests = each(trace -> url(trace, 1, 0, "/"));
            Otlp.export(before, "shop", requests);
            exportTotals(before, 1, 10);
            cluster.stop(before);
            store.delete("cluster", since);
            cluster.advance(Duration.ofSeconds(30));

            TestServer after = cluster.add(1);
            Otlp.export(after, "shop", requests);
            Otlp.export(after, "shop", Arrays.copyOf(requests, MANY / 2));
            exportTotals(after, 60, 15);

            assertThat(after.count("shop", TEN)).isEqualTo(MANY);
            assertThat(orders(after)).isEqualTo(15 * MANY);
        }
    }

    private static Span.Builder[] each(IntFunction<Span.Builder> ofTrace) {
        return IntStream.rangeClosed(1, MANY).mapToObj(ofTrace).toArray(Span.Builder[]::new);
    }

    private static Span.Builder message(long trace, long id, Span.SpanKind kind, String operation) {
        return span(
                trace,
                id,
                0,
                kind,
                "messaging.system",
                "kafka",
                "messaging.destination.name",
                "paid",
                "messaging.operation.type",
                operation);
    }

    private static void serveWithOwnClient(TestServer server, int traceBefore) {
        BlockBuilder block = new BlockBuilder();
        for (int trace = 1; trace <= MANY; trace++) {
            block.add(MessageTree.builder(
                            new Origin("own", "", "10.0.0.1"),
                            io.catamount.common.message.Span.builder(SpanKind.TRANSACTION, "URL", "/", TestServer.NOW)
                                    .build())
                    .id("own-" + trace)
                    .w3cIds(new W3cIds(7, traceBefore + trace, 3, 2))
                    .build());
        }
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block.seal(1, 1).bytes())).isEqualTo(V1Client.OK);
        }
    }

    private static void exportTotals(TestServer server, int second, long total) {
        MetricsData.Builder request = MetricsData.newBuilder();
        for (int pid = 0; pid < MANY; pid++) {
            request.mergeFrom(metrics(
                    resource("till", "process.pid", pid),
                    cumulative("orders", NANOS, NANOS + second * SECOND_NANOS, total)));
        }
        Otlp.export(server, "metrics", request.build());
    }

    private static int orders(TestServer server) {
        return server.api()
                .report("business", "till", TEN, TEN + TestServer.HOUR)
                .at("/rows/0/sum")
                .asInt();
    }

    private static List<Long> counters(TestServer server) {
        String text = server.api().call("/metrics").body();
        return Stream.of("received", "counted", "duplicate")
                .map(name -> Pattern.compile("(?m)^catamount_trees_" + name + "_total (\\d+)")
                        .matcher(text)
                        .results()
                        .findFirst()
                        .orElseThrow())
                .map(found -> Long.valueOf(found.group(1)))
                .toList();
    }
}
