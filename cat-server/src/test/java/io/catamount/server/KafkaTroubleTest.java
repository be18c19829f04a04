package io.catamount.server;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.Kafka;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever a cluster loses or cannot see, its reports own up to. */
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
    void recordsThatWentBeforeAnyWasShelvedAndATimeWithNoServerAreBothOutages() throws Exception {
        try (TestCluster cluster = new TestCluster(folder, "redis")) {
            cluster.stop(cluster.add(1));
            Map<String, Object> kafka =
                    Map.of("bootstrap.servers", Engines.kafka().address());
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

    @Test
    void treesThatKafkaDoesNotTakeAreFirstLaggingAndAfterAStopMissing() throws IOException {
        List<String> store = Engines.store("redis").newFlags();
        try (Kafka kafka = new Kafka()) {
            TestServer server = new TestServer(
                    folder,
                    NOW,
                    Stream.concat(
                                    store.stream(),
                                    Stream.of(
                                            "--kafka=" + kafka.address(),
                                            "--kafka-partitions=1",
                                            "--server-node=1",
                                            "--drain-time=0s"))
                            .toArray(String[]::new));
            try {
                kafka.stop();
                Wire.send(server.port(), List.of(shop.binary(request())));
                Await.until(
                        () -> server.hour("shop", TEN),
                        report -> report.toString().contains("Kafka is taking nothing"));
            } finally {
                server.close();
            }
        }
        try (TestServer alone = new TestServer(folder, NOW, store.toArray(String[]::new))) {
            JsonNode report = alone.hour("shop", TEN);
            assertThat(Api.reasons(report)).contains("notReceiving");
            assertThat(report.toString()).contains("could not write to Kafka");
        }
    }

    private static Call request() {
        return Call.transaction("URL", "/", NOW, 1_000);
    }

    private static String[] allowingNewTopic(String[] flags) {
        return Stream.concat(Stream.of(flags), Stream.of("--kafka-new-topic=true"))
                .toArray(String[]::new);
    }
}
