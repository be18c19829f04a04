package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.store.internal.health.HealthProbe;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The cluster's topic, and the consumer group that reads it. Safe for any thread. */
public final class KafkaTopic implements AutoCloseable {
    private static final int RECORD_BYTES = 32 << 20;

    /** Room for the largest block of protocol V1, which is acknowledged and so must never be refused here. */
    private static final int LEAST_RECORD_BYTES = 5 << 20;

    private static final int GROUP_MILLIS = 2_000;
    private static final int MOST_REPLICAS = 3;

    /** As long as Kafka takes to replace a broker that has died. */
    private static final int PROBE_MILLIS = 10_000;

    private final KafkaSettings settings;
    private final Admin admin;
    private final TopicDurability durability;
    private final HealthProbe probe;
    private final String id;
    private final int maxRecordBytes;
    private volatile boolean closed;
    private volatile int partitions;
    private volatile List<String> faults = List.of();

    /** Creates the topic if there is none. */
    public KafkaTopic(KafkaSettings settings) throws IOException {
        this.settings = settings;
        settings.check(RECORD_BYTES);
        probe = new HealthProbe(settings.toString(), Duration.ofMillis(PROBE_MILLIS));
        admin = settings.newAdmin();
        try {
            durability = new TopicDurability(
                    settings.replicas().isPresent() ? settings.replicas().get() : replicasOfKafka());
            TopicDescription topic = describeOrCreate();
            id = topic.topicId().toString();
            partitions = topic.partitions().size();
            Config config = configOf(ConfigResource.Type.TOPIC, settings.topic());
            faults = durability.faults(topic, config);
            int allowed = Integer.parseInt(config.get("max.message.bytes").value());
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

    /**
     * How many copies Kafka is set up for, however many of its brokers are alive. One that is meant to have a single broker has
     * lowered its own replication factors, or no consumer group would work on it.
     */
    private int replicasOfKafka() throws IOException {
        Collection<Node> alive = await(admin.describeCluster().nodes());
        int replicas = alive.size();
        if (replicas >= MOST_REPLICAS) {
            return MOST_REPLICAS;
        }
        Optional<Collection<Node>> registered =
                ifOffered(() -> await(admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                        .nodes()));
        Optional<Config> broker = alive.isEmpty()
                ? Optional.empty()
                : ifOffered(() -> configOf(
                        ConfigResource.Type.BROKER, alive.iterator().next().idString()));
        for (String factor : List.of("default.replication.factor", "offsets.topic.replication.factor")) {
            replicas = Math.max(
                    replicas,
                    broker.flatMap(config -> TopicDurability.valueOf(config, factor))
                            .map(Integer::parseInt)
                            .orElse(1));
        }
        return Math.min(
                MOST_REPLICAS,
                Math.max(replicas, registered.map(Collection::size).orElse(1)));
    }

    private interface Request<T> {
        T send() throws IOException;
    }

    /** Empty if this Kafka is too old for the request, or does not allow it. */
    private static <T> Optional<T> ifOffered(Request<T> request) throws IOException {
        try {
            return Optional.of(request.send());
        } catch (IOException e) {
            if (e.getCause() instanceof ApiException && !(e.getCause() instanceof RetriableException)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** It waits for brokers that are still starting, and for one to learn of the topic that has just been made. */
    private TopicDescription describeOrCreate() throws IOException {
        long deadline = System.nanoTime() + settings.patience().toNanos();
        while (true) {
            try {
                return describe(new DescribeTopicsOptions());
            } catch (IOException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
                boolean enoughBrokers = create();
                if (System.nanoTime() - deadline > 0) {
                    throw enoughBrokers
                            ? e
                            : new IOException("the topic " + settings.topic() + " needs " + durability.replicas()
                                    + " copies, and " + settings
                                    + " has fewer brokers; start the others, or give --kafka-replicas for a trial");
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(enoughBrokers ? 100 : 500));
            }
        }
    }

    /** False if there are too few brokers. */
    private boolean create() throws IOException {
        Map<String, String> configs = new HashMap<>(durability.configs());
        configs.put("max.message.bytes", Integer.toString(RECORD_BYTES));
        configs.put("compression.type", "producer");
        NewTopic topic =
                new NewTopic(settings.topic(), settings.partitions(), (short) durability.replicas()).configs(configs);
        try {
            await(admin.createTopics(List.of(topic)).all());
        } catch (IOException e) {
            if (e.getCause() instanceof InvalidReplicationFactorException) {
                return false;
            } else if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
        return true;
    }

    private TopicDescription describe(DescribeTopicsOptions options) throws IOException {
        return requireNonNull(
                await(admin.describeTopics(List.of(settings.topic()), options).allTopicNames())
                        .get(settings.topic()));
    }

    private Config configOf(ConfigResource.Type type, String name) throws IOException {
        ConfigResource resource = new ConfigResource(type, name);
        return requireNonNull(
                await(admin.describeConfigs(List.of(resource), new DescribeConfigsOptions().timeoutMs(PROBE_MILLIS))
                                .all())
                        .get(resource));
    }

    /** Finds out, with no write, whether every partition would take one, and what has been changed. Call it every second or so. */
    public void probe() {
        probe.run(() -> {
            try {
                check();
            } catch (IOException e) {
                if (!closed) {
                    throw e;
                }
            }
        });
    }

    private void check() throws IOException {
        TopicDescription topic = describe(new DescribeTopicsOptions().timeoutMs(PROBE_MILLIS));
        if (!topic.topicId().toString().equals(id)) {
            throw new IOException("the topic " + settings.topic()
                    + " was deleted and made anew; restart the servers with --kafka-new-topic true");
        }
        Config config = configOf(ConfigResource.Type.TOPIC, settings.topic());
        faults = durability.faults(topic, config);
        // A broker that has not heard of new partitions yet must not take them back.
        partitions = Math.max(partitions, Math.min(topic.partitions().size(), PartitionLog.MAX_PARTITIONS));
        requireInSync(topic, config);
        // Each partition's leader answers this, where any broker answers the rest.
        offsets(OffsetSpec.latest());
    }

    private void requireInSync(TopicDescription topic, Config config) throws IOException {
        int least = TopicDurability.valueOf(config, "min.insync.replicas")
                .map(Integer::parseInt)
                .orElse(1);
        for (TopicPartitionInfo partition : topic.partitions()) {
            int needed = Math.min(least, partition.replicas().size());
            if (partition.isr().size() < needed) {
                throw new IOException("cannot write to " + settings + ": partition " + partition.partition() + " has "
                        + partition.isr().size() + " copies in sync, and needs " + needed);
            }
        }
    }

    /** Why Kafka would take no write, as the last {@link #probe} found. It does not wait. */
    Optional<String> problem() {
        return probe.problem();
    }

    /** Why the topic may lose records that it has acknowledged. It does not wait. */
    Optional<String> durabilityProblem() {
        List<String> found = faults;
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "the topic " + settings.topic() + " may lose trees, as it needs " + String.join("; ", found));
    }

    KafkaSettings settings() {
        return settings;
    }

    public String id() {
        return id;
    }

    /** It grows when partitions are added. */
    public int partitions() {
        return partitions;
    }

    int maxRecordBytes() {
        return maxRecordBytes;
    }

    /** Of the oldest record that each partition still has. */
    List<Long> firstOffsets() throws IOException {
        return offsets(OffsetSpec.earliest());
    }

    private List<Long> offsets(OffsetSpec which) throws IOException {
        List<TopicPartition> all = IntStream.range(0, partitions)
                .mapToObj(number -> new TopicPartition(settings.topic(), number))
                .toList();
        var found = await(admin.listOffsets(
                        all.stream().collect(Collectors.toMap(one -> one, one -> which)),
                        new ListOffsetsOptions().timeoutMs(PROBE_MILLIS))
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
        String why = cause instanceof org.apache.kafka.common.errors.TimeoutException
                ? "it does not answer; check the address, and whether it needs TLS or SASL from kafka-config"
                : KafkaSettings.rootMessage(cause);
        return new IOException("cannot use " + settings + ": " + why, cause);
    }

    @Override
    public void close() {
        closed = true;
        admin.close(Duration.ZERO);
    }
}
