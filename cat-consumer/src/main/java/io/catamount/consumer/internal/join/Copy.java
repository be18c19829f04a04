package io.catamount.consumer.internal.join;

import io.catamount.common.block.Label;

/** What a join repeats of a transaction. It keeps nothing of the block that it came in. */
record Copy(Label label, long startMillis, long durationMicros, boolean failed) {
    Copy named(String name) {
        return new Copy(new Label(label.type(), name), startMillis, durationMicros, failed);
    }

    long heapBytes() {
        return 100L + label.name().length();
    }
}
