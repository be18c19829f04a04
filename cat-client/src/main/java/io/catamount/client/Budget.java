package io.catamount.client;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The bytes that calls may take while they wait for the reporter. Safe for any thread. */
final class Budget {
    private final long maxBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private volatile @Nullable Thread reader;

    Budget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** This thread is woken whenever another eighth has been used. Waking it for each trace would cost far more. */
    void wakeWhenFilling(Thread thread) {
        reader = thread;
    }

    boolean hasRoom() {
        return usedBytes.get() < maxBytes;
    }

    boolean isHalfUsed() {
        return usedBytes.get() > maxBytes / 2;
    }

    long usedBytes() {
        return usedBytes.get();
    }

    long maxBytes() {
        return maxBytes;
    }

    boolean tryTake(long bytes) {
        boolean room = hasRoom();
        if (room) {
            take(bytes);
        }
        return room;
    }

    void take(long bytes) {
        long used = usedBytes.addAndGet(bytes);
        long step = Long.highestOneBit(maxBytes / 8);
        if ((used ^ (used - bytes)) >= step) {
            LockSupport.unpark(reader);
        }
    }

    void giveBack(long bytes) {
        usedBytes.addAndGet(-bytes);
    }
}
