package io.catamount.testkit;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for another thread or process to get somewhere. It never stands in for the passing of time. */
public final class Await {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("catamount.patience", 90));
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** A long wait asks seldom, since each question takes processor time from what is waited for. */
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private Await() {}

    /** Returns the first value that satisfies the condition. */
    public static <T> T until(Supplier<T> read, Predicate<? super T> condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(LONGEST_PAUSE_NANOS, pause * 5 / 4)) {
            T value = read.get();
            if (condition.test(value)) {
                return value;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("gave up after " + PATIENCE.toSeconds() + " s; the last value was " + value);
            }
            LockSupport.parkNanos(pause);
        }
    }

    public static void until(BooleanSupplier condition) {
        until(condition::getAsBoolean, holds -> holds);
    }
}
