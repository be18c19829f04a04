package io.catamount.consumer.internal.log.file;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.segment.ProducerSequences;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The blocks that are appended and not yet durable, with the totals of all appended. Safe for any thread. */
final class AppendQueue {
    /** A block, the totals that include it, and whoever waits for it. */
    record Pending(Block block, long receivedMillis, TreeTotals totals, CompletableFuture<Void> durable) {}

    private final long maxBytes;
    private final Deque<Pending> waiting = new ArrayDeque<>();
    private final ProducerSequences producers;
    private final Block nothing = new BlockBuilder().seal();
    private volatile long bytes;
    private TreeTotals totals;
    private boolean closed;

    AppendQueue(TreeTotals totals, ProducerSequences producers, long maxBytes) {
        this.producers = producers;
        this.totals = totals;
        this.maxBytes = maxBytes;
    }

    synchronized CompletableFuture<Void> add(Block block, long receivedMillis) {
        if (closed) {
            return CompletableFuture.failedFuture(new IOException("the log is closed"));
        }
        // A repeat still takes its turn, as an empty block: it may be acknowledged only once the original is durable.
        boolean repeat = producers.has(block);
        totals = repeat ? totals.plusDuplicate(block) : totals.plus(block);
        if (!repeat) {
            producers.note(block.producer(), block.sequence());
        }
        Pending pending = new Pending(repeat ? nothing : block, receivedMillis, totals, new CompletableFuture<>());
        waiting.add(pending);
        bytes += weightOf(pending);
        notifyAll();
        return pending.durable;
    }

    boolean hasRoom() {
        return bytes < maxBytes;
    }

    synchronized boolean hasRequest(long fingerprint) {
        return producers.hasRequest(fingerprint);
    }

    synchronized ProducerSequences producers() {
        return producers.copy();
    }

    synchronized TreeTotals totals() {
        return totals;
    }

    /** The next block, or null once the wait is over or the queue is closed and empty. */
    synchronized @Nullable Pending poll(long waitNanos) throws InterruptedException {
        long deadline = System.nanoTime() + waitNanos;
        for (long left = waitNanos; waiting.isEmpty() && !closed && left > 0; left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return waiting.poll();
    }

    /** Waits without taking anything, unless the queue closes first. */
    synchronized void pause(long waitNanos) throws InterruptedException {
        long deadline = System.nanoTime() + waitNanos;
        for (long left = waitNanos; !closed && left > 0; left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    /** Gives back the room of a block that is now durable. */
    synchronized void settle(Pending pending) {
        bytes -= weightOf(pending);
    }

    /** A block has been decoded to index it, and is several times its serialized size. */
    private static long weightOf(Pending pending) {
        return pending.block.heapBytes() / 2;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    synchronized List<Pending> drain() {
        List<Pending> left = List.copyOf(waiting);
        waiting.clear();
        return left;
    }
}
