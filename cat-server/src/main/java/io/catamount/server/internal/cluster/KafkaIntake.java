package io.catamount.server.internal.cluster;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.message.Origin;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.engine.RecentRefusals;
import io.catamount.consumer.internal.log.LogIntake;
import io.catamount.consumer.internal.log.PackedBlock;
import io.catamount.consumer.internal.log.partition.KafkaEnvelope;
import io.catamount.consumer.internal.task.TaskSupervisor;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends blocks to Kafka, and holds each until Kafka has it. Safe for any thread.
 *
 * <p>All of a producer's blocks go to one partition, whichever server takes them, so that its owner can tell a repeat. That
 * rests on their order. So at the first failure the Kafka client is closed, before a later record can pass the failed one, and
 * a new one sends again all that is not acknowledged. Its waits are for Kafka, so they use real time.
 */
public final class KafkaIntake implements MessageConsumer, LogIntake, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaIntake.class);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final long RETRY_MILLIS = 1_000;
    private static final int FRAMING_BYTES = 1_000;

    /** An entry has an identity of its own, and is compared by it. */
    private static final class Waiting {
        final CompletableFuture<Void> durable = new CompletableFuture<>();
        final long sinceNanos = System.nanoTime();
        final Block block;
        final int partition;
        final long serial;
        final long receivedMillis;
        final boolean repeat;

        Waiting(Block block, int partition, long serial, long receivedMillis, boolean repeat) {
            this.repeat = repeat;
            this.block = block;
            this.partition = partition;
            this.serial = serial;
            this.receivedMillis = receivedMillis;
        }

        long weight() {
            return block.heapBytes() / 2;
        }
    }

    /** Is given each block that Kafka has taken, unless it is known to be a repeat. It must not wait. */
    public interface DurableListener {
        void accept(Block block, long receivedMillis, long kafkaOffset);
    }

    /** The trees that this server has taken, and that no partition's totals may have yet. */
    record Unread(long notInKafka, List<SentBlocks.Run> inKafka) {}

    private final KafkaTopic topic;
    private final long sender;
    private final DurableListener onDurable;
    private final Clock clock;
    private final long maxBytes;
    private final int producerPartitions;
    private final Thread thread;
    private final RecentRefusals recentRefusals = new RecentRefusals();
    private final SentBlocks sent = new SentBlocks();
    private final Set<Waiting> unacknowledged = new LinkedHashSet<>();
    private final Deque<Waiting> unsent = new ArrayDeque<>();
    private long serial;
    private int turn;
    private long bytes;
    private long announced;
    private long failedWrites;
    private @Nullable String failure;
    private boolean broken;
    private boolean closed;

    public KafkaIntake(
            KafkaTopic topic,
            int producerPartitions,
            long incarnation,
            long maxBytes,
            DurableListener onDurable,
            TaskSupervisor supervisor,
            Clock clock) {
        this.topic = topic;
        this.sender = incarnation;
        this.maxBytes = maxBytes;
        this.onDurable = onDurable;
        this.clock = clock;
        this.producerPartitions = producerPartitions;
        thread = supervisor.threads("kafka-intake").newThread(this::run);
        thread.start();
    }

    /** An empty block is not sent. It completes once all before it have. */
    @Override
    public synchronized CompletableFuture<Void> consume(Block block) {
        if (block.producer() == 0 && block.treeCount() == 0 && block.refusals().isEmpty()) {
            return CompletableFuture.allOf(
                    unacknowledged.stream().map(waiting -> waiting.durable).toArray(CompletableFuture<?>[]::new));
        }
        turn = (turn + 1) % topic.partitions();
        return add(
                block,
                block.producer() == 0 ? turn : Math.floorMod(Long.hashCode(block.producer()), producerPartitions));
    }

    @Override
    public CompletableFuture<Void> append(Block block) {
        return consume(block);
    }

    /** Only a {@link PartitionIntake} sends OTLP's requests. */
    @Override
    public boolean hasRequest(long fingerprint) {
        return false;
    }

    CompletableFuture<Void> add(Block block, int partition) {
        return add(block, partition, false);
    }

    /** A block that is known to be a repeat is sent all the same, so that it is counted as a duplicate. */
    synchronized CompletableFuture<Void> add(Block block, int partition, boolean repeat) {
        announced = Math.max(0, announced - block.treesAndRefusals());
        if (closed) {
            return CompletableFuture.failedFuture(new IOException("the log is closed"));
        }
        block.refusals().forEach(refusal -> recentRefusals.add(refusal, clock.millis()));
        Waiting waiting = new Waiting(block, partition, ++serial, clock.millis(), repeat);
        unacknowledged.add(waiting);
        unsent.add(waiting);
        bytes += waiting.weight();
        notifyAll();
        return waiting.durable;
    }

    @Override
    public synchronized boolean hasRoom() {
        return bytes < maxBytes && !closed && problem().isEmpty();
    }

    @Override
    public synchronized void announce(int trees) {
        announced += trees;
    }

    @Override
    public synchronized Optional<String> problem() {
        if (unacknowledged.isEmpty()
                || System.nanoTime() - unacknowledged.iterator().next().sinceNanos < PATIENCE_NANOS) {
            return topic.problem();
        }
        return Optional.of("cannot write to " + topic.settings() + ": "
                + Objects.requireNonNullElse(failure, "it does not answer"));
    }

    /** When the oldest block came that Kafka has not taken for a while. */
    public synchronized OptionalLong stalledSinceMillis() {
        return unacknowledged.stream()
                .limit(1)
                .filter(waiting -> System.nanoTime() - waiting.sinceNanos > STALL_NANOS)
                .mapToLong(waiting -> waiting.receivedMillis)
                .findFirst();
    }

    /** When the oldest block came that Kafka lacks, and that no client would send again. */
    public synchronized OptionalLong onlyCopySinceMillis() {
        return unacknowledged.stream()
                .filter(waiting -> waiting.block.producer() == 0 && waiting.block.receivedTrees() > 0)
                .mapToLong(waiting -> waiting.receivedMillis)
                .findFirst();
    }

    synchronized long failedWrites() {
        return failedWrites;
    }

    List<EngineState.RecentRefusal> recentRefusals() {
        return recentRefusals.latestFirst();
    }

    synchronized Unread unread() {
        return new Unread(announced + treesWaiting(), sent.runs());
    }

    synchronized void noteRead(int partition, long nextOffset) {
        sent.forgetBefore(partition, nextOffset);
    }

    private long treesWaiting() {
        return unacknowledged.stream()
                .mapToLong(waiting -> waiting.block.treesAndRefusals())
                .sum();
    }

    private void run() {
        try {
            do {
                sendUntilBroken();
            } while (rewind());
        } catch (InterruptedException | InterruptException stopped) {
            LOG.debug("The sender to Kafka has stopped");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback deals with every outcome.
    private void sendUntilBroken() throws InterruptedException {
        Producer<byte[], byte[]> opened = null;
        try {
            Producer<byte[], byte[]> producer = topic.settings().newProducer(topic.maxRecordBytes());
            opened = producer;
            for (Waiting next; (next = awaitNext()) != null; ) {
                Waiting waiting = next;
                producer.send(
                        new ProducerRecord<>(topic.settings().topic(), waiting.partition, null, valueOf(waiting)),
                        (where, cause) -> {
                            if (cause == null) {
                                settle(waiting, where.offset());
                            } else if (noteFailure(cause)) {
                                producer.close(Duration.ZERO);
                            }
                        });
            }
        } catch (RuntimeException | Error e) {
            noteFailure(e);
        } finally {
            if (opened != null) {
                opened.close(Duration.ZERO);
            }
        }
    }

    private synchronized @Nullable Waiting awaitNext() throws InterruptedException {
        while (unsent.isEmpty() && !broken) {
            wait();
        }
        return broken ? null : unsent.remove();
    }

    private byte[] valueOf(Waiting waiting) {
        PackedBlock packed = PackedBlock.of(waiting.block);
        if (packed.to() > topic.maxRecordBytes() - FRAMING_BYTES) {
            packed = PackedBlock.of(refusalOf(waiting.block));
        }
        return new KafkaEnvelope(sender, waiting.serial, waiting.receivedMillis, packed).toBytes();
    }

    private static Block refusalOf(Block tooLarge) {
        BlockBuilder refusals = new BlockBuilder();
        for (int tree = 0; tree < tooLarge.receivedTrees(); tree++) {
            Origin origin = tooLarge.trees().originByNumber(tooLarge.trees().originNumber(tree));
            refusals.refuse(
                    RefusalReason.OVERSIZED,
                    origin.domain(),
                    origin.host(),
                    "its block is over the topic's max.message.bytes");
        }
        return refusals.seal(tooLarge.producer(), tooLarge.sequence());
    }

    private void settle(Waiting waiting, long offset) {
        synchronized (this) {
            if (!unacknowledged.remove(waiting)) {
                return;
            }
            bytes -= waiting.weight();
            sent.add(waiting.partition, offset, waiting.block.treesAndRefusals());
            if (failure != null) {
                LOG.info("Kafka is being written again");
            }
            failure = null;
            notifyAll();
        }
        if (!waiting.repeat) {
            onDurable.accept(waiting.block, waiting.receivedMillis, offset);
        }
        waiting.durable.complete(null);
    }

    /** True for the first failure of a client. */
    private synchronized boolean noteFailure(Throwable cause) {
        if (broken) {
            return false;
        }
        if (failure == null && !closed) {
            LOG.error("Cannot write to {}, and will keep trying: {}", topic.settings(), cause.toString());
        }
        failure = cause instanceof Error ? cause.toString() : cause.getMessage();
        failedWrites++;
        broken = true;
        notifyAll();
        return true;
    }

    private boolean rewind() throws InterruptedException {
        Thread.sleep(RETRY_MILLIS);
        synchronized (this) {
            unsent.clear();
            unsent.addAll(unacknowledged);
            broken = false;
            return !closed || !unsent.isEmpty();
        }
    }

    /** Takes no more, and waits a while for Kafka to have the rest. */
    @Override
    public void close() throws IOException {
        List<Waiting> lost;
        long trees;
        synchronized (this) {
            closed = true;
            long deadline = System.nanoTime() + PATIENCE_NANOS;
            try {
                for (long left; !unacknowledged.isEmpty() && (left = deadline - System.nanoTime()) > 0; ) {
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            trees = treesWaiting();
            lost = List.copyOf(unacknowledged);
            unacknowledged.clear();
        }
        thread.interrupt();
        lost.forEach(waiting -> waiting.durable.completeExceptionally(new IOException("the log is closed")));
        if (trees > 0) {
            throw new IOException(topic.settings() + " did not take the last " + trees
                    + " trees. Only clients that wait for an acknowledgement will send theirs again.");
        }
    }
}
