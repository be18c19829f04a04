package io.catamount.client.internal.trace;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Bounds the heap that tracked calls take while they wait for the reporter. Safe for any thread. */
public final class CallMemoryBudget {
    private final long maxBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private volatile @Nullable Thread reporter;

    CallMemoryBudget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** This thread is woken whenever another eighth has been used. Waking it for each trace would cost far more. */
    public void wakeWhenFilling(Thread thread) {
        reporter = thread;
    }

    boolean hasRoom() {
        return usedBytes.get() < maxBytes;
    }

    boolean isHalfUsed() {
        return usedBytes.get() > maxBytes / 2;
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    long maxBytes() {
        return maxBytes;
    }

    boolean tryReserve(long bytes) {
        boolean room = hasRoom();
        if (room) {
            reserve(bytes);
        }
        return room;
    }

    void reserve(long bytes) {
        long used = usedBytes.addAndGet(bytes);
        long step = Long.highestOneBit(maxBytes / 8);
        if ((used ^ (used - bytes)) >= step) {
            LockSupport.unpark(reporter);
        }
    }

    void release(long bytes) {
        usedBytes.addAndGet(-bytes);
    }
}
