package io.catamount.server;

import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.internal.cluster.KafkaSettings;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cluster takes no topic and no properties under which it would lose trees, or count them twice. */
@Tag("slow")
class KafkaSetupTest {
    @TempDir
    Path folder;

    private TestCluster cluster;
    private Admin admin;

    /** Throws an error from within the first send, and from within the first poll that has a record. */
    public static final class FailingOnce
            implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], byte[]> {
        static final AtomicBoolean SENT = new AtomicBoolean();
        static final AtomicBoolean READ = new AtomicBoolean();

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            if (!SENT.getAndSet(true)) {
                throw new OutOfMemoryError("in a send");
            }
            return record;
        }

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            if (!records.isEmpty() && !READ.getAndSet(true)) {
                throw new OutOfMemoryError("in a poll");
            }
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    @BeforeEach
    void connect() throws IOException {
        cluster = new TestCluster(folder, "redis");
        admin = Admin.create(Map.of("bootstrap.servers", SharedEngines.kafka().address()));
    }

    @AfterEach
    void close() {
        if (cluster != null) {
            cluster.close();
            admin.close();
        }
    }

    @Test
    void aTopicWithTooFewCopiesIsRefusedToANewStoreAndIsAProblemOfOneThatUsesIt() throws IOException {
        String unusedStore = SharedEngines.store("redis").newUrl();
        cluster.stop(cluster.add(1));
        cluster.flags.add("--kafka-replicas=3");
        String[] causes = {"a replication factor of at least 3", "min.insync.replicas of at least 2"};

        try (TestServer server = new TestServer(folder.resolve("server 1"), cluster.nowMillis, cluster.flagsOf(1))) {
            assertThat(server.api().state().path("problems").toString()).contains(causes);
        }
        cluster.flags.replaceAll(flag -> flag.startsWith("--store-url=") ? "--store-url=" + unusedStore : flag);
        assertThatThrownBy(() -> cluster.add(2)).hasMessageContainingAll(causes);
    }

    @Test
    void aTopicThatMayDropRecordsIsRefusedWithEachCause() throws Exception {
        createTopic(Map.of(
                "cleanup.policy", "compact,delete",
                "retention.ms", "600000",
                "retention.bytes", "1000000",
                "unclean.leader.election.enable", "true"));

        assertThatThrownBy(() -> cluster.add(1))
                .hasMessageContainingAll(
                        "cleanup.policy", "retention.ms", "retention.bytes", "unclean.leader.election.enable");
    }

    @Test
    void changesToARunningTopicAreNoticedAndAResentBlockStillCountsOnce() throws Exception {
        giveProperties("metadata.max.age.ms=200");
        TestServer server = cluster.add(1);
        send(server, 1);
        server.api().awaitSettled(1);

        admin.createPartitions(Map.of(cluster.topic, NewPartitions.increaseTo(6)))
                .all()
                .get();
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, cluster.topic),
                        List.of(new AlterConfigOp(
                                new ConfigEntry("retention.ms", "600000"), AlterConfigOp.OpType.SET))))
                .all()
                .get();
        Await.until(
                server.api()::state,
                state -> state.at("/cluster/partitions").asInt() == 6
                        && state.at("/cluster/servers/0/partitions").size() == 6
                        && state.path("problems").toString().contains("retention.ms"));
        send(server, 1);

        assertCountedOnce(server);
    }

    @Test
    void aBlockThatIsResentAfterARestartOnMorePartitionsCountsOnce() throws Exception {
        TestServer server = cluster.add(1);
        send(server, 1);
        server.api().awaitSettled(1);
        admin.createPartitions(Map.of(cluster.topic, NewPartitions.increaseTo(6)))
                .all()
                .get();

        server.restartAfter(Duration.ZERO);
        cluster.awaitBalance();
        send(server, 1);

        assertCountedOnce(server);
    }

    @Test
    void anErrorEndsNeitherTheSenderNorTheReader() throws IOException {
        giveProperties("interceptor.classes=" + FailingOnce.class.getName());
        TestServer server = cluster.add(1);

        send(server, 1);

        Await.until(() -> server.count("shop", TEN), count -> count == 1);
        assertThat(FailingOnce.READ).isTrue();
        assertThat(server.api().state().at("/disk/failedWrites").asLong()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "linger.ms=soon, linger.ms",
        "delivery.timeout.ms=1, delivery.timeout.ms",
        "transactional.id=mine, transactional.id",
        "heartbeat.interval.ms=20000, session timeout",
        "session.timeout.ms=2000, group.min.session.timeout.ms"
    })
    void aPropertyThatKafkaRejectsStopsTheStart(String line, String cause) throws IOException {
        giveProperties(line);

        assertThatThrownBy(() -> cluster.add(1)).hasMessageContainingAll("kafka-config", cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void propertiesFromWindowsAreThoseOfACleanFile(String charset) throws IOException {
        Path file = Files.writeString(
                folder.resolve("kafka.properties"), "\uFEFFssl.key.password = 口令 \r\n", Charset.forName(charset));

        assertThat(KafkaSettings.read(file)).isEqualTo(Map.of("ssl.key.password", "口令"));
    }

    private static void assertCountedOnce(TestServer server) {
        JsonNode books = server.api().awaitSettled(2);
        assertThat(books.path("duplicates").asLong()).isEqualTo(1);
        assertThat(server.count("shop", TEN)).isEqualTo(1);
    }

    private static void send(TestServer server, long sequence) {
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(V1Client.block(sequence))).isEqualTo(V1Client.OK);
        }
    }

    private void giveProperties(String text) throws IOException {
        cluster.flags.add("--kafka-config=" + Files.writeString(folder.resolve("kafka.properties"), text));
    }

    private void createTopic(Map<String, String> configs) throws Exception {
        Map<String, String> all = new HashMap<>(configs);
        all.put("max.message.bytes", Integer.toString(32 << 20));
        admin.createTopics(List.of(new NewTopic(cluster.topic, 1, (short) 1).configs(all)))
                .all()
                .get();
    }
}
