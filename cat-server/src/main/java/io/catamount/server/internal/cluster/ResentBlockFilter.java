package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNullElseGet;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps a V1 block that is sent again out of the live view, whichever server had it first. Only a block that does not follow its
 * producer's last one here costs a question to the others. Of two copies, the earlier in Kafka is shown, as it is the one that counts.
 */
final class ResentBlockFilter {
    /** As many as a partition remembers. */
    private static final int MAX_PRODUCERS = 100_000;

    /** A block, and its offset in its producer's partition. */
    record Sent(long producer, long sequence, long offset) {}

    enum Verdict {
        NEW,
        REPEAT,
        ASK_OTHERS
    }

    private static final PeerCall<Sent[], long[]> SENT_BEFORE =
            PeerCall.quick("sent-before", Sent[].class, long[].class);

    private static final class Producer {
        long sequence;
        long offset;
        long sequenceElsewhere;

        /** Another server has had a block of it since the last one here. */
        boolean moved = true;
    }

    private final PeerClient peers;

    /** The one that has been silent longest comes first. */
    private final Map<Long, Producer> producers = new LinkedHashMap<>();

    ResentBlockFilter(PeerClient peers) {
        this.peers = peers;
        peers.serve(
                SENT_BEFORE,
                blocks -> Stream.of(blocks).mapToLong(this::highestBefore).toArray());
    }

    /** Call it for each block that Kafka has taken, before that is acknowledged. It does not wait. */
    synchronized Verdict note(Sent block) {
        if (block.sequence == 0) {
            return Verdict.NEW;
        }
        Producer producer = requireNonNullElseGet(producers.remove(block.producer), Producer::new);
        producers.put(block.producer, producer);
        if (producers.size() > MAX_PRODUCERS) {
            producers.remove(producers.keySet().iterator().next());
        }
        if (block.sequence <= producer.sequence) {
            return Verdict.REPEAT;
        }
        boolean follows = !producer.moved && block.sequence == producer.sequence + 1;
        producer.sequence = block.sequence;
        producer.offset = block.offset;
        producer.moved = false;
        return follows ? Verdict.NEW : Verdict.ASK_OTHERS;
    }

    private synchronized long highestBefore(Sent block) {
        Producer producer = producers.get(block.producer);
        if (producer == null) {
            return 0;
        }
        producer.moved = true;
        return producer.offset < block.offset ? producer.sequence : 0;
    }

    /** For each block, its producer's highest sequence that another server had before it. A server that is gone shows nothing. */
    Map<Sent, Long> askOthers(List<Sent> blocks) {
        Map<Sent, Long> highest = new HashMap<>();
        if (!blocks.isEmpty()) {
            for (long[] answer :
                    peers.askOthers(SENT_BEFORE, blocks.toArray(Sent[]::new)).all()) {
                IntStream.range(0, answer.length)
                        .forEach(block -> highest.merge(blocks.get(block), answer[block], Math::max));
            }
        }
        return highest;
    }

    /** Call it for blocks in their order, with any answer about each. That also covers the blocks that follow. */
    synchronized boolean isNew(Sent block, long sequenceElsewhere) {
        Producer producer = producers.get(block.producer);
        if (producer == null || block.sequence == 0) {
            return true;
        }
        producer.sequenceElsewhere = Math.max(producer.sequenceElsewhere, sequenceElsewhere);
        return block.sequence > producer.sequenceElsewhere;
    }
}
