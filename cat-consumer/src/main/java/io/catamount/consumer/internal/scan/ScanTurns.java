package io.catamount.consumer.internal.scan;

import io.catamount.consumer.store.StoreException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets the questions that hold much of a scan in memory run one at a time, in the order in which they came. */
public final class ScanTurns {
    private final Lock turn = new ReentrantLock(true);

    /** Throws a {@link StoreException} if its turn does not come in time. */
    public <T> T run(Duration patience, Supplier<T> question) {
        try {
            if (!turn.tryLock(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new StoreException("other scans have taken " + patience.toSeconds() + " seconds", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted", e);
        }
        try {
            return question.get();
        } finally {
            turn.unlock();
        }
    }
}
