package io.catamount.consumer.internal.period;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The batches waiting for one task, bounded in bytes. Safe for any thread.
 *
 * <p>It also says when the task needs a turn on the pool. That is decided under the same lock as the queue's contents,
 * so there is never a second turn at once, a turn with no batch, or a batch with no turn.
 */
final class MessageQueue {
    private static final long MAX_BYTES = 8 << 20;

    private final Deque<TaskBatch> batches = new ArrayDeque<>();
    private long bytes;
    private boolean turnGiven;

    /**
     * Waits for room. That holds back the analyzer's cursor, so a full queue never drops anything.
     *
     * @return whether the caller must start a turn
     */
    synchronized boolean put(TaskBatch batch) throws InterruptedException {
        while (bytes >= MAX_BYTES) {
            wait();
        }
        batches.add(batch);
        bytes += batch.entry.block().heapBytes();
        boolean needsTurn = !turnGiven;
        turnGiven = true;
        return needsTurn;
    }

    /** The batch of the current turn. */
    synchronized TaskBatch take() {
        TaskBatch batch = batches.remove();
        bytes -= batch.entry.block().heapBytes();
        notifyAll();
        return batch;
    }

    /** Returns whether the caller must start another. */
    synchronized boolean endTurn() {
        turnGiven = !batches.isEmpty();
        return turnGiven;
    }
}
