package io.catamount.client.internal.report;

import io.catamount.client.internal.aggregate.DroppedCalls;
import io.catamount.common.schema.ClientDrop;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The blocks that the server has not acknowledged, in order. They are sent again until it does. Safe for any thread. */
public final class BlockQueue {
    private static final int BATCH_OVERHEAD_BYTES = 150;

    /** A block, and what would have to be reported as dropped if the server rejected it. */
    public static final class Batch {
        final long sequence;
        public final byte[] bytes;
        final long calls;
        final long fromMillis;
        final long toMillis;
        final List<ClientDrop> notices;

        Batch(long sequence, byte[] bytes, long calls, long fromMillis, long toMillis, List<ClientDrop> notices) {
            this.sequence = sequence;
            this.bytes = bytes;
            this.calls = calls;
            this.fromMillis = fromMillis;
            this.toMillis = toMillis;
            this.notices = notices;
        }

        private int size() {
            return bytes.length + BATCH_OVERHEAD_BYTES;
        }
    }

    private final long maxBytes;
    private final NavigableMap<Long, Batch> batches = new TreeMap<>();
    private volatile long bytes;
    private long lastSent;
    private long bytesInFlight;

    public BlockQueue(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Whether less than this share of it is used. Callers ask before they make a block; adding never fails. */
    public boolean isBelow(double share) {
        return (double) bytes < (double) maxBytes * share;
    }

    synchronized void add(Batch batch) {
        batches.put(batch.sequence, batch);
        bytes += batch.size();
        notifyAll();
    }

    /** The next block that the window allows, or null once {@code going} is false. {@link #wake} makes it check again. */
    public synchronized @Nullable Batch awaitNext(long windowBytes, BooleanSupplier going) throws InterruptedException {
        while (going.getAsBoolean()) {
            Map.Entry<Long, Batch> next = batches.higherEntry(lastSent);
            if (next != null
                    && (bytesInFlight == 0 || bytesInFlight + next.getValue().size() <= windowBytes)) {
                lastSent = next.getKey();
                bytesInFlight += next.getValue().size();
                return next.getValue();
            }
            wait();
        }
        return null;
    }

    synchronized void wake() {
        notifyAll();
    }

    /** Makes sending start again from the oldest block. */
    synchronized void rewind() {
        lastSent = 0;
        bytesInFlight = 0;
    }

    /** Forgets a block. False if it had already gone. */
    public synchronized boolean remove(Batch batch) {
        if (batches.remove(batch.sequence) == null) {
            return false;
        }
        bytes -= batch.size();
        bytesInFlight -= batch.sequence <= lastSent ? batch.size() : 0;
        notifyAll();
        return true;
    }

    /** Forgets a block and counts it as dropped, in one step, so that a flush that sees it gone also sees the drop. */
    synchronized boolean reject(Batch batch, DroppedCalls drops) {
        boolean known = remove(batch);
        if (known) {
            drops.add(batch.calls, batch.fromMillis, batch.toMillis);
            batch.notices.forEach(drops::restore);
        }
        return known;
    }

    /** Waits until the blocks that are here now have gone. */
    public synchronized boolean awaitDelivery(long deadlineNanos) throws InterruptedException {
        long last = batches.isEmpty() ? 0 : batches.lastKey();
        while (batches.floorKey(last) != null) {
            long left = deadlineNanos - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    /** Discards every block, and counts its calls as dropped. */
    synchronized void abandon(DroppedCalls drops) {
        for (Batch batch : batches.values()) {
            drops.add(batch.calls, batch.fromMillis, batch.toMillis);
            batch.notices.forEach(drops::restore);
        }
        batches.clear();
        bytes = 0;
        notifyAll();
    }
}
