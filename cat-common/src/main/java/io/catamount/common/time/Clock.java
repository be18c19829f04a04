package io.catamount.common.time;

/** The source of time, so that a test can own it. Implementations are safe for any thread. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long millis() {
            return System.currentTimeMillis();
        }

        @Override
        public long nanos() {
            return System.nanoTime();
        }
    };

    /** Wall time in epoch milliseconds. It can step either way. */
    long millis();

    /** Elapsed time from an arbitrary origin. It never goes back. */
    long nanos();
}
