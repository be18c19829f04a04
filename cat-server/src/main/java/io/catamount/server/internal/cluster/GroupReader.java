package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This server's member of the consumer group. It reads the partitions that Kafka gives it into the {@link OwnedPartitions}.
 *
 * <p>Kafka's own offsets are never committed: each partition is read from the store's resume point. Whatever goes wrong,
 * from a lost lease to a full disk, all partitions are released and claimed again, which is the same path as a takeover.
 */
public final class GroupReader implements Disposable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupReader.class);
    private static final Duration POLL = Duration.ofMillis(250);
    private static final long RETRY_MILLIS = 1_000;
    private static final Duration BEHIND = Duration.ofSeconds(5);
    private static final Duration JOIN = Duration.ofSeconds(10);
    private static final Duration LEAVE = Duration.ofSeconds(5);
    private static final Duration STOP = Duration.ofSeconds(90);

    /** Is told of a time range whose records Kafka deleted before they were read. */
    public interface GapListener {
        void missed(long fromMillis, long toMillis);
    }

    /** One partition's read progress. */
    private static final class Progress {
        long endAtStart = -1;
        long caughtUpNanos = System.nanoTime();
    }

    private final KafkaTopic topic;
    private final KafkaConsumer<byte[], byte[]> kafka;
    private final TopicHistory history;
    private final OwnedPartitions ownedPartitions;
    private final ServerCounters counters;
    private final GapListener gaps;
    private final Clock clock;
    private final Thread thread;
    private final CompletableFuture<Void> firstJoin = new CompletableFuture<>();
    private boolean joined;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Map<Integer, Progress> progress = new HashMap<>();
    private volatile boolean recovered;
    private volatile @Nullable String problem;

    public GroupReader(
            KafkaTopic topic,
            TopicHistory history,
            String clientId,
            OwnedPartitions ownedPartitions,
            ServerCounters counters,
            GapListener gaps,
            TaskSupervisor supervisor,
            Clock clock) {
        this.topic = topic;
        this.history = history;
        this.ownedPartitions = ownedPartitions;
        this.counters = counters;
        this.gaps = gaps;
        this.clock = clock;
        kafka = topic.settings().newConsumer(clientId);
        thread = supervisor.threads("kafka-group").newThread(this::run);
    }

    /** Some of the user's properties are validated only by the broker, so with any it waits a while to be let into the group. */
    public void start() throws IOException {
        thread.start();
        if (!topic.settings().given().isEmpty()) {
            try {
                firstJoin
                        .completeOnTimeout(null, JOIN.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
            } catch (CompletionException e) {
                throw topic.settings().rejection(e);
            }
        }
    }

    /** Whether it has once been in the group with nothing old left to read. */
    boolean isRecovered() {
        return recovered;
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    private void run() {
        try {
            kafka.subscribe(List.of(topic.settings().topic()), new Rebalances());
            while (stopping.getCount() > 0) {
                try {
                    step();
                } catch (IOException | RuntimeException | Error e) {
                    if (e instanceof ApiException && !(e instanceof RetriableException)) {
                        firstJoin.completeExceptionally(e);
                    }
                    if (problem == null) {
                        LOG.error("This server lets its partitions go, and will claim them again: {}", e.toString());
                    }
                    problem = "This server cannot count its partitions: " + (e instanceof Error ? e : e.getMessage());
                    ownedPartitions.abandon();
                    kafka.pause(kafka.assignment());
                    boolean unused = stopping.await(RETRY_MILLIS, TimeUnit.MILLISECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            // Before it leaves the group, so that the next owners find all that it has counted.
            handOver(ownedPartitions.partitions().keySet());
            kafka.close(CloseOptions.timeout(LEAVE));
        }
    }

    private void handOver(Set<Integer> partitions) {
        try {
            counters.save();
        } catch (StoreException e) {
            LOG.debug("The next owners' metrics will count some trees again", e);
        }
        ownedPartitions.handOver(partitions);
    }

    private void step() throws IOException, InterruptedException {
        for (ConsumerRecord<byte[], byte[]> record : kafka.poll(POLL)) {
            take(record);
        }
        if (ownedPartitions.isFenced()) {
            throw new IOException("another server has claimed one of them, or the store has gone back");
        }
        Set<TopicPartition> assigned = kafka.assignment();
        for (PartitionLog opened : ownedPartitions.assign(assigned.stream()
                .map(TopicPartition::partition)
                .filter(number -> number < topic.partitions())
                .collect(Collectors.toSet()))) {
            counters.resume(opened.number());
            resume(opened);
            progress.put(opened.number(), new Progress());
        }
        if (ownedPartitions.isFull()) {
            problem = "Counting waits, as the disk cap is reached by segments that cannot be archived yet.";
            kafka.pause(assigned);
        } else {
            problem = null;
            kafka.resume(assigned);
        }
        for (PartitionLog log : ownedPartitions.partitions().values()) {
            log.sealIfOld();
            log.setBehind(isBehind(log));
        }
        recovered = recovered
                || (joined && ownedPartitions.partitions().values().stream().noneMatch(PartitionLog::isBehind));
    }

    private void resume(PartitionLog log) {
        TopicPartition partition = partitionOf(log);
        kafka.seek(partition, expectedOffset(log));
        long first = requireNonNull(kafka.beginningOffsets(List.of(partition)).get(partition));
        // Where records are left, the first of them will show when the gap ended.
        if (first > expectedOffset(log)
                && first == requireNonNull(kafka.endOffsets(List.of(partition)).get(partition))) {
            noteGap(log.number(), first, expectedOffset(log), lastMillis(log), clock.millis());
        }
    }

    private TopicPartition partitionOf(PartitionLog log) {
        return new TopicPartition(topic.settings().topic(), log.number());
    }

    private long expectedOffset(PartitionLog log) {
        return Math.max(log.nextKafkaOffset(), history.firstOffset(log.number()));
    }

    private long lastMillis(PartitionLog log) {
        return Math.max(log.lastMillis(), history.sinceMillis());
    }

    private void noteGap(int partition, long found, long expected, long fromMillis, long toMillis) {
        LOG.error("Kafka's partition {} goes on at offset {}, and not at {}", partition, found, expected);
        gaps.missed(fromMillis, toMillis);
    }

    private void take(ConsumerRecord<byte[], byte[]> record) throws IOException, InterruptedException {
        PartitionLog log = ownedPartitions.partitions().get(record.partition());
        if (log == null) {
            return;
        }
        long expected = expectedOffset(log);
        long lastMillis = lastMillis(log);
        TreeTotals before = log.totals();
        log.take(record.offset(), Objects.requireNonNullElse(record.value(), new byte[0]));
        counters.add(record.partition(), record.offset(), before, log.totals());
        if (record.offset() != expected) {
            noteGap(
                    record.partition(),
                    record.offset(),
                    expected,
                    lastMillis,
                    record.offset() > expected ? log.lastMillis() : clock.millis());
        }
    }

    private boolean isBehind(PartitionLog log) {
        Progress reading = requireNonNull(progress.get(log.number()));
        OptionalLong lag = kafka.currentLag(partitionOf(log));
        if (lag.isEmpty()) {
            return log.isBehind();
        }
        if (lag.getAsLong() <= 0) {
            reading.endAtStart = 0;
            reading.caughtUpNanos = System.nanoTime();
        } else if (reading.endAtStart < 0) {
            reading.endAtStart = log.nextKafkaOffset() + lag.getAsLong();
        }
        return log.nextKafkaOffset() < reading.endAtStart
                || (System.nanoTime() - reading.caughtUpNanos > BEHIND.toNanos()
                        && clock.millis() - log.lastMillis() > BEHIND.toMillis());
    }

    /** Kafka calls these from within a poll. */
    private final class Rebalances implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            joined = true;
            firstJoin.complete(null);
            // Until the store has said where each begins.
            kafka.pause(partitions);
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            handOver(partitions.stream().map(TopicPartition::partition).collect(Collectors.toSet()));
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            LOG.warn("Kafka has given this server's partitions to others, as it had not heard from it");
            ownedPartitions.abandon();
        }
    }

    /** Asks the reader to leave the consumer group. Does not wait. */
    public void leave() {
        stopping.countDown();
    }

    @Override
    public void destroy() throws InterruptedException, TimeoutException {
        leave();
        if (thread.getState() == Thread.State.NEW) {
            kafka.close(CloseOptions.timeout(Duration.ZERO));
        }
        thread.join(STOP.toMillis());
        if (thread.isAlive()) {
            throw new TimeoutException("gave up handing the partitions over after " + STOP.toSeconds() + " seconds");
        }
    }
}
