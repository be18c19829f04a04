package io.catamount.consumer.period;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The batches waiting for one task, bounded in bytes. One thread puts, and one at a time polls. */
final class MessageQueue {
    private static final long MAX_BYTES = 8 << 20;

    private final Deque<Batch> batches = new ArrayDeque<>();
    private long bytes;

    /** Waits for room. That holds back the analyzer's cursor, so a full queue never drops anything. */
    synchronized void put(Batch batch) throws InterruptedException {
        while (bytes >= MAX_BYTES) {
            wait();
        }
        batches.add(batch);
        bytes += batch.entry.block().heapBytes();
    }

    synchronized @Nullable Batch poll() {
        Batch batch = batches.poll();
        if (batch != null) {
            bytes -= batch.entry.block().heapBytes();
            notifyAll();
        }
        return batch;
    }

    synchronized boolean isEmpty() {
        return batches.isEmpty();
    }
}
