package io.catamount.analyzers.internal.sample;

import io.catamount.common.message.W3cIds;
import io.catamount.consumer.internal.log.TreeKeys;

/**
 * The transactions and exceptions of one tree, in the order that they began. Its numbers refer to a {@link SampleDictionary}.
 *
 * @param messageId empty if the W3C id is all that it has
 * @param parentId the {@code spanIds} entry of the span that it hangs from, or zero
 * @param inMargin whether it was read only to complete the requests that began before it
 * @param spans {@link #FIELDS} numbers for each
 * @param attributes those of all its spans
 */
@SuppressWarnings("ArrayRecordComponent") // Trees are never compared.
public record SampledTree(
        long traceHash,
        long traceIdHigh,
        long traceIdLow,
        String messageId,
        int source,
        long startMillis,
        int weight,
        long parentId,
        boolean inMargin,
        long[] spanIds,
        int[] spans,
        int[] attributes) {
    static final int NONE = -1;

    static final int OPERATION = 0;

    /** Within the tree. */
    static final int PARENT = 1;

    static final int START_OFFSET_MILLIS = 2;
    static final int MICROS = 3;

    /** An attribute, if the span failed or was answered with 4xx. */
    static final int STATUS = 4;

    /** An attribute, if the span names the host at its other end. */
    static final int PEER_HOST = 5;

    /** Not zero if some of its children were sent apart, and cannot be linked. */
    static final int LACKS_CHILDREN = 6;

    static final int FIELDS = 7;

    int get(int span, int field) {
        return spans[span * FIELDS + field];
    }

    long heapBytes() {
        return 180 + messageId.length() + 8L * spanIds.length + 4L * (spans.length + attributes.length);
    }

    /** The id that opens its trace. */
    String traceId() {
        return messageId.isEmpty() ? TreeKeys.traceId(new W3cIds(traceIdHigh, traceIdLow, 0, 0)) : messageId;
    }

    SampledTree withSource(int other) {
        return new SampledTree(
                traceHash,
                traceIdHigh,
                traceIdLow,
                messageId,
                other,
                startMillis,
                weight,
                parentId,
                inMargin,
                spanIds,
                spans,
                attributes);
    }
}
