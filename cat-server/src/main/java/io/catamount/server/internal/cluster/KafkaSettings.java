package io.catamount.server.internal.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * How to reach Kafka. The user's properties go to every client, over our defaults but under what exactness depends on.
 *
 * @param topic also the name of the consumer group
 * @param partitions for a topic that does not exist yet
 * @param replicas empty for as many as Kafka is set up for
 */
public record KafkaSettings(
        String servers, String topic, int partitions, Optional<Integer> replicas, Map<String, String> given) {
    /** Reads a file of properties, as Kafka's own tools take it. */
    public static Map<String, String> read(Path file) throws IOException {
        Properties properties = new Properties();
        try (InputStream bytes = Files.newInputStream(file)) {
            properties.load(new UnicodeReader(bytes));
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not UTF-8 text; save it as UTF-8", e);
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "the kafka-config file " + file + " has a bad \\u escape; write a backslash as two", e);
        } catch (NoSuchFileException e) {
            throw new IOException("the kafka-config file " + file + " does not exist", e);
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> properties.getProperty(name).strip()));
    }

    /** Has Kafka's clients validate the user's properties, which they do only when they are made. */
    void check(int maxRecordBytes) throws IOException {
        if (given.containsKey("transactional.id")) {
            throw new IOException("kafka-config must not set transactional.id, as the servers use no transactions");
        }
        if (!given.isEmpty()) {
            try {
                newProducer(maxRecordBytes).close(Duration.ZERO);
                newConsumer("catamount-check").close(CloseOptions.timeout(Duration.ZERO));
            } catch (KafkaException e) {
                throw rejection(e);
            }
        }
    }

    Admin newAdmin() throws IOException {
        try {
            return Admin.create(forAdmin());
        } catch (KafkaException e) {
            throw rejection(e);
        }
    }

    Producer<byte[], byte[]> newProducer(int maxRecordBytes) {
        return new KafkaProducer<>(forProducer(maxRecordBytes), new ByteArraySerializer(), new ByteArraySerializer());
    }

    KafkaConsumer<byte[], byte[]> newConsumer(String clientId) {
        return new KafkaConsumer<>(forConsumer(clientId), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** How long a start waits for Kafka. */
    Duration patience() {
        return Duration.ofMillis(new AdminClientConfig(forAdmin()).getInt("default.api.timeout.ms"));
    }

    IOException rejection(Throwable cause) {
        return new IOException(
                "cannot use " + this + (given.isEmpty() ? "" : " with this kafka-config") + ": " + rootMessage(cause),
                cause);
    }

    /** The clients wrap the cause in "Failed to construct" and the like. */
    static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return Objects.requireNonNullElse(root.getMessage(), root.toString());
    }

    private Map<String, Object> forAdmin() {
        return between(Map.of("default.api.timeout.ms", 20_000, "request.timeout.ms", 5_000), Map.of());
    }

    /** With one request in flight, no record can overtake one that fails. */
    private Map<String, Object> forProducer(int maxRecordBytes) {
        return between(
                Map.of("linger.ms", 20, "batch.size", 256 << 10, "max.block.ms", 10_000),
                Map.of(
                        "acks",
                        "all",
                        "enable.idempotence",
                        true,
                        "max.in.flight.requests.per.connection",
                        1,
                        "compression.type",
                        "none",
                        "max.request.size",
                        maxRecordBytes,
                        "buffer.memory",
                        2L * maxRecordBytes));
    }

    private Map<String, Object> forConsumer(String clientId) {
        return between(
                Map.of(
                        "session.timeout.ms",
                        10_000,
                        "heartbeat.interval.ms",
                        1_000,
                        // So that partitions that are added get an owner soon.
                        "metadata.max.age.ms",
                        5_000,
                        "fetch.max.bytes",
                        4 << 20,
                        "max.poll.records",
                        20),
                Map.of(
                        "client.id",
                        clientId,
                        "group.id",
                        topic,
                        "group.protocol",
                        "classic",
                        "partition.assignment.strategy",
                        CooperativeStickyAssignor.class.getName(),
                        "enable.auto.commit",
                        false,
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false));
    }

    private Map<String, Object> between(Map<String, Object> defaults, Map<String, Object> fixed) {
        Map<String, Object> all = new HashMap<>(defaults);
        all.put("enable.metrics.push", false);
        all.putAll(given);
        all.putAll(fixed);
        all.put("bootstrap.servers", servers);
        return all;
    }

    @Override
    public String toString() {
        return "Kafka at " + servers;
    }
}
