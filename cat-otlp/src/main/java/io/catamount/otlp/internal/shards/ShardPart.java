package io.catamount.otlp.internal.shards;

/**
 * What one shard gets of a request, or of the blocks of Catamount's own clients.
 *
 * @param items how many spans, points, lines or trees it has
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
public record ShardPart(int partition, Kind kind, byte[] bytes, int items) {
    /** Only items are counted. The others are copies, for a join with a span that this shard has. */
    public enum Kind {
        /** An OTLP request. */
        ITEMS,
        /** An OTLP request of other shards' spans, which link to traces of this one. */
        LINKING_SPANS,
        /** A block of the requests that services with Catamount's own client have served for traces of this shard. */
        CALLEES
    }
}
