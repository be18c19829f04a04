package io.catamount.otlp.internal.shards;

import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which partitions of a topic take OTLP, and which of them takes what. Every server must agree for the topic's life, so a change to
 * these rules would count resent data twice. Immutable.
 */
public final class ShardMap {
    /** A request becomes a block in every shard, and small blocks are dear, so not every partition is a shard. */
    private static final int PARTITIONS_FOR_A_SHARD = 4;

    /** Enough to spread evenly over two or three servers. */
    private static final int LEAST_SHARDS = 6;

    private final List<Integer> partitions;
    private final long sinceMillis;

    /** Before {@code sinceMillis} the first partition took all OTLP. It is 0 for a cluster that has always had shards. */
    public ShardMap(int topicPartitions, long sinceMillis) {
        this.sinceMillis = sinceMillis;
        int shards = Math.max(Math.min(topicPartitions, LEAST_SHARDS), topicPartitions / PARTITIONS_FOR_A_SHARD);
        int stride = topicPartitions / shards;
        // Kafka hands out partitions in runs or in turns. A diagonal spreads over the servers either way.
        partitions = IntStream.range(0, shards)
                .mapToObj(shard -> shard * topicPartitions / shards + shard % stride)
                .toList();
    }

    /** In rising order, from partition 0. */
    public List<Integer> partitions() {
        return partitions;
    }

    public int partitionOfTrace(long traceIdHigh, long traceIdLow) {
        return partitionOf(BytesHash.mix(traceIdHigh, traceIdLow));
    }

    int partitionOf(long hash) {
        return partitions.get(Math.floorMod(hash, partitions.size()));
    }

    /** Whether data of this time stays with the first partition, which alone knows its repeats and its running totals. */
    boolean predatesShards(long epochNanos) {
        return epochNanos != 0 && ExportRequest.millis(epochNanos) < sinceMillis;
    }
}
