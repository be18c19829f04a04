package io.catamount.consumer.log;

import io.catamount.common.block.Block;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The highest sequence that the log has from each producer. A producer sends its blocks in order, so anything at or
 * below that is a repeat. For one thread at a time.
 */
final class Producers {
    /** Beyond this the one that has been silent longest is forgotten. It is then long gone, and resends nothing. */
    private static final int MAX_PRODUCERS = 100_000;

    private final Map<Long, Long> highest = new LinkedHashMap<>();

    /** The entry for one block, as a record stores it. */
    static Producers of(Block block) {
        Producers one = new Producers();
        one.note(block.producer(), block.sequence());
        return one;
    }

    boolean has(Block block) {
        Long known = highest.get(block.producer());
        return known != null && block.sequence() <= known;
    }

    void note(long producer, long sequence) {
        if (producer == 0) {
            return;
        }
        // Taken out first, so that it goes to the young end.
        highest.remove(producer);
        highest.put(producer, sequence);
        if (highest.size() > MAX_PRODUCERS) {
            highest.remove(highest.keySet().iterator().next());
        }
    }

    Producers copy() {
        Producers copy = new Producers();
        copy.highest.putAll(highest);
        return copy;
    }

    /** As one sized run of producers and sequences, which a reader can step over. */
    void writeTo(ByteSink sink) {
        ByteSink pairs = new ByteSink();
        highest.forEach((producer, sequence) -> {
            pairs.writeLong(producer);
            pairs.writeVarint(sequence);
        });
        sink.writeSized(pairs.array(), 0, pairs.size());
    }

    void addAll(ByteSource pairs) {
        while (pairs.remaining() > 0) {
            note(pairs.readLong(), pairs.readVarint());
        }
    }
}
