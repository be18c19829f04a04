package io.catamount.consumer.internal.log.segment;

import io.catamount.common.block.Block;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The highest sequence that the log has from each producer. A producer sends its blocks in order, so anything at or
 * below that is a repeat. A block of sequence zero belongs to no stream: its producer is a fingerprint of the request that
 * it came in. For one thread at a time.
 */
public final class ProducerSequences {
    /** Beyond this the one that has been silent longest is forgotten. It is then long gone, and resends nothing. */
    private static final int MAX_PRODUCERS = 100_000;

    private final Map<Long, Long> highest = new LinkedHashMap<>();

    /** Apart, so that a flood of requests pushes out no producer. */
    private final Set<Long> requests = new LinkedHashSet<>();

    /** The entry for one block, as a record stores it. */
    static ProducerSequences of(Block block) {
        ProducerSequences one = new ProducerSequences();
        one.note(block.producer(), block.sequence());
        return one;
    }

    public boolean hasRequest(long fingerprint) {
        return requests.contains(fingerprint);
    }

    /** Zero for a producer that is not known. */
    public long highestOf(long producer) {
        return highest.getOrDefault(producer, 0L);
    }

    public boolean has(Block block) {
        return has(block.producer(), block.sequence());
    }

    public boolean has(long producer, long sequence) {
        if (sequence == 0) {
            return requests.contains(producer);
        }
        Long known = highest.get(producer);
        return known != null && sequence <= known;
    }

    public void note(long producer, long sequence) {
        if (producer == 0) {
            return;
        }
        if (sequence == 0) {
            if (requests.add(producer) && requests.size() > MAX_PRODUCERS) {
                requests.remove(requests.iterator().next());
            }
            return;
        }
        // Taken out first, so that it goes to the young end.
        highest.remove(producer);
        highest.put(producer, sequence);
        if (highest.size() > MAX_PRODUCERS) {
            highest.remove(highest.keySet().iterator().next());
        }
    }

    public ProducerSequences copy() {
        ProducerSequences copy = new ProducerSequences();
        copy.highest.putAll(highest);
        copy.requests.addAll(requests);
        return copy;
    }

    /** As one sized run of producers and sequences, which a reader can step over. */
    public void writeTo(ByteSink sink) {
        ByteSink pairs = new ByteSink();
        highest.forEach((producer, sequence) -> {
            pairs.writeLong(producer);
            pairs.writeVarint(sequence);
        });
        for (long request : requests) {
            pairs.writeLong(request);
            pairs.writeVarint(0);
        }
        sink.writeSized(pairs.array(), 0, pairs.size());
    }

    /** Takes what {@link #writeTo} wrote. */
    public void readFrom(ByteSource sized) {
        sized.readVarint();
        addAll(sized);
    }

    void addAll(ByteSource pairs) {
        while (pairs.remaining() > 0) {
            note(pairs.readLong(), pairs.readVarint());
        }
    }
}
