package io.catamount.server;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever a cluster loses or cannot see, its reports own up to. */
@Tag("slow")
class KafkaTroubleTest {
    private final Sender shop = new Sender("shop");

    @TempDir
    Path folder;

    @Test
    void aStoreLeavesItsTopicOnlyWhenToldToAndNeverGoesBack() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, "redis")) {
            TestServer first = cluster.add(1);
            first.deliver(shop, request());
            cluster.stop(first);
            String[] moved = Stream.of(cluster.flagsOf(1))
                    .map(flag -> flag.startsWith("--kafka-topic") ? flag + "-next" : flag)
                    .toArray(String[]::new);

            assertThatThrownBy(() -> new TestServer(folder, NOW, moved)).hasMessageContaining("--kafka-new-topic");
            try (TestServer next = new TestServer(folder, NOW + 1_000, allowingNewTopic(moved))) {
                Await.until(() -> Api.reasons(next.hour("shop", TEN)), List.of("notReceiving")::equals);
                next.deliver(shop, request());
                assertThat(next.count("shop", TEN)).isEqualTo(2);
            }
            assertThatThrownBy(() -> new TestServer(folder, NOW, allowingNewTopic(cluster.flagsOf(1))))
                    .hasMessageContaining("would count its trees twice");
        }
    }

    @Test
    void recordsThatWentBeforeAnyWasArchivedAndATimeWithNoServerAreBothOutages() throws Exception {
        try (TestCluster cluster = new TestCluster(folder, "redis")) {
            cluster.stop(cluster.add(1));
            Map<String, Object> kafka =
                    Map.of("bootstrap.servers", SharedEngines.kafka().address());
            try (KafkaProducer<String, String> producer =
                            new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer());
                    Admin admin = Admin.create(kafka)) {
                producer.send(new ProducerRecord<>(cluster.topic, 0, null, "never read"))
                        .get();
                admin.deleteRecords(Map.of(new TopicPartition(cluster.topic, 0), RecordsToDelete.beforeOffset(1)))
                        .all()
                        .get();
            }
            cluster.advance(Duration.ofMinutes(1));

            TestServer server = cluster.add(1);

            assertThat(server.api().state().path("outages").findValuesAsText("kind"))
                    .containsExactlyInAnyOrder("stopped", "kafkaGap");
            assertThat(Api.reasons(server.hour("shop", TEN))).containsOnly("notReceiving");
        }
    }

    /** One test for all that waits for Kafka or the bucket to be given up on, as those waits are in real time. */
    @Test
    void treesThatKafkaDoesNotTakeAreFirstLaggingAndThenMissingAndAnIdleServerNoticesToo() throws IOException {
        List<String> store = SharedEngines.store("redis").newFlags();
        AtomicBoolean frozen = new AtomicBoolean();
        HttpServer bucket = emptyBucket(frozen);
        try (Kafka kafka = new Kafka(0, Map.of("default.replication.factor", "3"))) {
            IntFunction<TestServer> node = number -> new TestServer(
                    folder.resolve("server " + number),
                    NOW,
                    Stream.concat(
                                    store.stream(),
                                    Stream.of(
                                            "--kafka=" + kafka.address(),
                                            "--kafka-partitions=1",
                                            "--kafka-replicas=1",
                                            "--s3-url=http://127.0.0.1:"
                                                    + bucket.getAddress().getPort() + "/traces",
                                            "--s3-access-key=cat",
                                            "--s3-secret-key=s3cret",
                                            "--server-node=" + number,
                                            "--drain-time=0s"))
                            .toArray(String[]::new));
            try (TestServer server = node.apply(1);
                    TestServer idle = node.apply(2)) {
                assertNoTopicIsMadeWithoutTheOtherBrokers(kafka);
                kafka.stop();
                frozen.set(true);
                Wire.send(server.port(), List.of(shop.binary(request())));
                Await.until(
                        () -> server.hour("shop", TEN),
                        report -> report.toString().contains("Kafka is taking nothing"));
                CompletableFuture<Void> stopped = CompletableFuture.runAsync(server::close);

                Await.until(() -> idle.api().call("/readyz").body(), answer -> answer.contains("\"kafka\""));
                Await.until(
                        () -> idle.api().state().path("problems").toString(),
                        problems -> problems.contains("Server 2: Traces cannot be archived"));
                bucket.stop(0);
                idle.close();
                stopped.join();
            }
        } finally {
            bucket.stop(0);
        }
        try (TestServer alone = new TestServer(folder, NOW, store.toArray(String[]::new))) {
            JsonNode report = alone.hour("shop", TEN);
            assertThat(Api.reasons(report)).contains("notReceiving");
            assertThat(report.toString()).contains("could not write to Kafka");
        }
    }

    private void assertNoTopicIsMadeWithoutTheOtherBrokers(Kafka oneOfThree) throws IOException {
        Path impatient = Files.writeString(
                folder.resolve("kafka.properties"), "default.api.timeout.ms=3000\nrequest.timeout.ms=3000");
        String[] flags = Stream.concat(
                        SharedEngines.store("redis").newFlags().stream(),
                        Stream.of(
                                "--kafka=" + oneOfThree.address(),
                                "--kafka-topic=thin",
                                "--kafka-config=" + impatient,
                                "--server-node=3",
                                "--drain-time=0s"))
                .toArray(String[]::new);
        assertThatThrownBy(() -> new TestServer(folder.resolve("server 3"), NOW, flags).close())
                .hasMessageContainingAll("3 copies", "--kafka-replicas");
    }

    /** While it is frozen, it takes requests and answers none. */
    private static HttpServer emptyBucket(AtomicBoolean frozen) throws IOException {
        HttpServer bucket = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        bucket.createContext("/", exchange -> {
            if (!frozen.get()) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("<ListBucketResult/>".getBytes(UTF_8));
                exchange.close();
            }
        });
        bucket.start();
        return bucket;
    }

    private static Call request() {
        return Call.transaction("URL", "/", NOW, 1_000);
    }

    private static String[] allowingNewTopic(String[] flags) {
        return Stream.concat(Stream.of(flags), Stream.of("--kafka-new-topic=true"))
                .toArray(String[]::new);
    }
}
