package io.catamount.server.internal.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;

/** The settings that a topic with this replication factor needs, so that it keeps every record that it has acknowledged until it is archived. */
record TopicDurability(int replicas) {
    /** A record is in Kafka alone for up to an hour, and as long again is left for an outage. */
    private static final Duration LEAST_RETENTION = Duration.ofHours(2);

    /** Of one partition. It is 16 segments. */
    private static final long LEAST_RETENTION_BYTES = 1L << 30;

    /** For a new topic. All are given, as a broker's own defaults may be unsafe. */
    Map<String, String> configs() {
        return Map.of(
                "min.insync.replicas", Integer.toString(leastInSync()),
                "unclean.leader.election.enable", "false",
                "cleanup.policy", "delete",
                "retention.ms", Long.toString(Duration.ofDays(1).toMillis()),
                "retention.bytes", "-1",
                // Retention then goes by the broker's clock, and not by that of a server whose clock is wrong.
                "message.timestamp.type", "LogAppendTime");
    }

    private int leastInSync() {
        return replicas >= 3 ? 2 : 1;
    }

    /** Describes each unsafe setting by the value that it needs. Settings that the broker lacks are skipped. */
    List<String> faults(TopicDescription topic, Config config) {
        List<String> faults = new ArrayList<>();
        int fewest = topic.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElse(0);
        if (fewest < replicas) {
            faults.add("a replication factor of at least " + replicas + ", not " + fewest
                    + " (or give --kafka-replicas " + fewest + " for a trial)");
        }
        tooLow(config, "min.insync.replicas", leastInSync()).ifPresent(faults::add);
        tooLow(config, "retention.ms", LEAST_RETENTION.toMillis()).ifPresent(faults::add);
        tooLow(config, "retention.bytes", LEAST_RETENTION_BYTES).ifPresent(faults::add);
        otherThan(config, "cleanup.policy", "delete").ifPresent(faults::add);
        otherThan(config, "unclean.leader.election.enable", "false").ifPresent(faults::add);
        return faults;
    }

    /** Kafka writes "no limit" as a negative number. */
    private static Optional<String> tooLow(Config config, String name, long least) {
        return valueOf(config, name)
                .map(Long::parseLong)
                .filter(value -> value >= 0 && value < least)
                .map(value -> name + " of at least " + least + ", not " + value);
    }

    private static Optional<String> otherThan(Config config, String name, String needed) {
        return valueOf(config, name)
                .filter(value -> !value.equals(needed))
                .map(value -> name + "=" + needed + ", not " + value);
    }

    static Optional<String> valueOf(Config config, String name) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
    }
}
