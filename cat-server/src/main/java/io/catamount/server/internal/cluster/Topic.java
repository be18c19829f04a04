package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.log.PartitionLog;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The cluster's topic, and the consumer group that reads it. Safe for any thread. */
public final class Topic implements AutoCloseable {
    private static final int RECORD_BYTES = 32 << 20;

    /** Room for the largest block of protocol V1, which is acknowledged and so must never be refused here. */
    private static final int LEAST_RECORD_BYTES = 5 << 20;

    private static final int GROUP_MILLIS = 2_000;
    private static final int CREATION_TRIES = 50;

    private final KafkaSettings settings;
    private final Admin admin;
    private final String id;
    private final int partitions;
    private final int maxRecordBytes;

    /** Creates the topic if there is none. */
    public Topic(KafkaSettings settings) throws IOException {
        this.settings = settings;
        try {
            admin = Admin.create(settings.forAdmin());
        } catch (KafkaException e) {
            throw failure(e);
        }
        try {
            TopicDescription topic = describe();
            id = topic.topicId().toString();
            partitions = topic.partitions().size();
            ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, settings.topic());
            int allowed = Integer.parseInt(
                    await(admin.describeConfigs(List.of(resource)).all())
                            .values()
                            .iterator()
                            .next()
                            .get("max.message.bytes")
                            .value());
            maxRecordBytes = Math.min(RECORD_BYTES, allowed);
            if (allowed < LEAST_RECORD_BYTES || partitions > PartitionLog.MAX_PARTITIONS) {
                throw new IOException("the topic " + settings.topic() + " must have at most "
                        + PartitionLog.MAX_PARTITIONS + " partitions, and max.message.bytes of at least "
                        + LEAST_RECORD_BYTES + "; it has " + partitions + " and " + allowed);
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A broker may learn of a new topic a moment after its creation. */
    private TopicDescription describe() throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return await(admin.describeTopics(List.of(settings.topic())).allTopicNames())
                        .values()
                        .iterator()
                        .next();
            } catch (IOException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || tries == CREATION_TRIES) {
                    throw e;
                }
                create();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }

    private void create() throws IOException {
        int copies = Math.min(3, await(admin.describeCluster().nodes()).size());
        NewTopic topic = new NewTopic(settings.topic(), settings.partitions(), (short) copies)
                .configs(Map.of(
                        "max.message.bytes",
                        Integer.toString(RECORD_BYTES),
                        "min.insync.replicas",
                        Integer.toString(Math.max(1, copies - 1)),
                        "cleanup.policy",
                        "delete",
                        "retention.ms",
                        Long.toString(Duration.ofDays(1).toMillis()),
                        "compression.type",
                        "producer"));
        try {
            await(admin.createTopics(List.of(topic)).all());
        } catch (IOException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }

    KafkaSettings settings() {
        return settings;
    }

    public String id() {
        return id;
    }

    public int partitions() {
        return partitions;
    }

    int maxRecordBytes() {
        return maxRecordBytes;
    }

    /** Of the oldest record that each partition still has. */
    List<Long> firstOffsets() throws IOException {
        List<TopicPartition> all = IntStream.range(0, partitions)
                .mapToObj(number -> new TopicPartition(settings.topic(), number))
                .toList();
        var found = await(admin.listOffsets(
                        all.stream().collect(Collectors.toMap(one -> one, one -> OffsetSpec.earliest())))
                .all());
        return all.stream().map(one -> requireNonNull(found.get(one)).offset()).toList();
    }

    /** The group's members by client id, each with its partitions. While they are being shared out, none has any. */
    Map<String, Set<Integer>> members() throws IOException {
        Map<String, Set<Integer>> members = new HashMap<>();
        await(admin.describeConsumerGroups(
                                List.of(settings.topic()), new DescribeConsumerGroupsOptions().timeoutMs(GROUP_MILLIS))
                        .all())
                .values()
                .forEach(group -> group.members()
                        .forEach(member -> members.put(
                                member.clientId(),
                                member.assignment().topicPartitions().stream()
                                        .map(TopicPartition::partition)
                                        .collect(Collectors.toSet()))));
        return members;
    }

    private <T> T await(KafkaFuture<T> future) throws IOException {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw failure(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(e);
        }
    }

    private IOException failure(Throwable cause) {
        Throwable root = cause;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String why = cause instanceof org.apache.kafka.common.errors.TimeoutException
                ? "it does not answer; check the address, and whether it needs TLS or SASL from kafka-config"
                : root.getMessage();
        return new IOException("cannot use " + settings + ": " + why, cause);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
