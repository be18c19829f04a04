package io.catamount.server.internal.cluster;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.Join;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.LogIntake;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.otlp.internal.decode.BytesHash;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Sends an owner's OTLP blocks to its partition, so that they are read back in order. Safe for any thread.
 *
 * <p>A former owner may not know that it has been replaced, and its joins would repeat those of the next. So all joins of a partition
 * are one producer's blocks. Each owner numbers them from a higher <i>epoch</i>, and the log drops the lower ones as repeats.
 */
final class PartitionIntake implements MessageConsumer, LogIntake {
    /** Far more than can be on their way through Kafka. The partition knows the older ones. */
    private static final int REQUESTS_KEPT = 20_000;

    private static final int EPOCH_SHIFT = 32;

    private final KafkaIntake kafka;
    private final PartitionLog log;
    private final long joinsProducer;
    private final Set<Long> requests = new LinkedHashSet<>();

    /** Zero until this owner has begun its epoch. */
    private long joinsSequence;

    private boolean closed;

    PartitionIntake(KafkaIntake kafka, PartitionLog log, String topicId) {
        this.kafka = kafka;
        this.log = log;
        joinsProducer = BytesHash.of("joins of " + topicId);
    }

    /** Begins this owner's epoch. True once the log has read that far, after which no earlier owner's join can count. */
    synchronized boolean takeOver() {
        beginEpoch();
        return log.highestSequence(joinsProducer) >>> EPOCH_SHIFT == epoch();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Later blocks are durable only after this one.
    private void beginEpoch() {
        if (joinsSequence == 0) {
            // The fence alone would go back with a store that is restored.
            joinsSequence =
                    Math.max(log.fence(), (log.highestSequence(joinsProducer) >>> EPOCH_SHIFT) + 1) << EPOCH_SHIFT;
            kafka.add(new BlockBuilder(Join.JOIN_PEERS).seal(joinsProducer, joinsSequence), log.number());
        }
    }

    private long epoch() {
        return joinsSequence >>> EPOCH_SHIFT;
    }

    /** Whether another server has written OTLP here since this one took over. Only a new replay would learn of it. */
    synchronized boolean isOvertaken() {
        long logged = log.highestSequence(joinsProducer) >>> EPOCH_SHIFT;
        return joinsSequence != 0 && (logged > epoch() || (logged == epoch() && log.hasStrayRequest()));
    }

    @Override
    public synchronized CompletableFuture<Void> append(Block block) {
        if (closed) {
            return CompletableFuture.failedFuture(
                    new IOException("this server has given up partition " + log.number()));
        }
        beginEpoch();
        if (block.join() != Join.JOIN_NONE) {
            return kafka.add(numbered(block), log.number());
        }
        boolean repeat = !requests.add(block.producer()) || log.hasRequest(block.producer());
        if (requests.size() > REQUESTS_KEPT) {
            requests.remove(requests.iterator().next());
        }
        kafka.announce((int) block.treesAndRefusals());
        return kafka.add(block, log.number(), repeat);
    }

    /** In protobuf, a field that comes later replaces an earlier one. */
    private Block numbered(Block joins) {
        byte[] number = BlockRecord.newBuilder()
                .setProducer(joinsProducer)
                .setSequence(++joinsSequence)
                .build()
                .toByteArray();
        return Block.parse(ByteBuffer.allocate(joins.bytes().length + number.length)
                .put(joins.bytes())
                .put(number)
                .array());
    }

    /** A request that is still being decoded then fails, and is sent again to the next owner. */
    synchronized void close() {
        closed = true;
    }

    @Override
    public CompletableFuture<Void> consume(Block block) {
        return append(block);
    }

    @Override
    public synchronized boolean hasRequest(long fingerprint) {
        return requests.contains(fingerprint);
    }

    @Override
    public boolean hasRoom() {
        return kafka.hasRoom();
    }

    @Override
    public void announce(int trees) {
        // A block is announced when it is appended, as one that is turned away would stay pending.
    }

    @Override
    public Optional<String> problem() {
        return kafka.problem();
    }
}
