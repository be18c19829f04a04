package io.catamount.server.internal.cluster;

import io.catamount.common.block.Block;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.LogIntake;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Sends every block to one partition, so that they are read back in order. Safe for any thread. */
public final class PartitionIntake implements MessageConsumer, LogIntake {
    /** Far more than can be on their way through Kafka. The partition knows the older ones. */
    private static final int REQUESTS_KEPT = 20_000;

    private final KafkaIntake kafka;
    private final int partition;
    private final Set<Long> requests = new LinkedHashSet<>();

    PartitionIntake(KafkaIntake kafka, int partition) {
        this.kafka = kafka;
        this.partition = partition;
    }

    @Override
    public synchronized CompletableFuture<Void> append(Block block) {
        if (block.sequence() == 0 && requests.add(block.producer()) && requests.size() > REQUESTS_KEPT) {
            requests.remove(requests.iterator().next());
        }
        return kafka.add(block, partition);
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
        kafka.announce(trees);
    }

    @Override
    public Optional<String> problem() {
        return kafka.problem();
    }
}
