package io.catamount.consumer.log;

import io.catamount.common.block.Block;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The blocks that are appended and not yet durable, with the books of all appended. Safe for any thread. */
final class AppendQueue {
    /** A block, its ledger counting it in, and whoever waits for it. */
    record Pending(Block block, long receivedMillis, Ledger ledger, CompletableFuture<Void> durable) {}

    private final long maxBytes;
    private final Deque<Pending> waiting = new ArrayDeque<>();
    private volatile long bytes;
    private Ledger ledger;
    private boolean closed;

    AppendQueue(Ledger ledger, long maxBytes) {
        this.ledger = ledger;
        this.maxBytes = maxBytes;
    }

    synchronized CompletableFuture<Void> add(Block block, long receivedMillis) {
        if (closed) {
            return CompletableFuture.failedFuture(new IOException("the log is closed"));
        }
        ledger = ledger.plus(block);
        Pending pending = new Pending(block, receivedMillis, ledger, new CompletableFuture<>());
        waiting.add(pending);
        bytes += block.bytes().length;
        notifyAll();
        return pending.durable;
    }

    boolean hasRoom() {
        return bytes < maxBytes;
    }

    synchronized Ledger ledger() {
        return ledger;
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
        bytes -= pending.block.bytes().length;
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
