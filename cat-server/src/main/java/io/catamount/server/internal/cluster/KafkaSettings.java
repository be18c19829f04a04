package io.catamount.server.internal.cluster;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;

/**
 * How to reach Kafka. The user's properties go to every client, over our defaults but under what exactness depends on.
 *
 * @param topic also the name of the consumer group
 * @param partitions for a topic that does not exist yet
 */
public record KafkaSettings(String servers, String topic, int partitions, Map<String, String> given) {
    /** Reads a file of properties, as Kafka's own tools take it. */
    public static Map<String, String> read(Path file) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not UTF-8 text; save it as UTF-8", e);
        } catch (NoSuchFileException e) {
            throw new IOException("the kafka-config file " + file + " does not exist", e);
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> properties.getProperty(name).strip()));
    }

    Map<String, Object> forAdmin() {
        return between(Map.of("default.api.timeout.ms", 20_000, "request.timeout.ms", 5_000), Map.of());
    }

    /** With one request in flight, no record can overtake one that fails. */
    Map<String, Object> forProducer(int maxRecordBytes) {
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

    Map<String, Object> forConsumer(String clientId) {
        return between(
                Map.of(
                        "session.timeout.ms",
                        10_000,
                        "heartbeat.interval.ms",
                        1_000,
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
