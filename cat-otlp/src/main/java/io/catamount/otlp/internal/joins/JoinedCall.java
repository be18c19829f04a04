package io.catamount.otlp.internal.joins;

import io.catamount.common.block.Label;

/** What a join repeats of a transaction. It keeps nothing of the block that it came in. */
record JoinedCall(Label label, long startMillis, long durationMicros, boolean failed, int statement, long weight) {
    JoinedCall named(String name) {
        return new JoinedCall(new Label(label.type(), name), startMillis, durationMicros, failed, statement, weight);
    }

    long heapBytes() {
        return 100L + label.name().length();
    }
}
