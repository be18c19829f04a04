package io.catamount.consumer.internal.log.partition;

import java.util.concurrent.TimeUnit;

/** Lets readers wait for an entry in any of several partitions, each of which runs this. Safe for any thread. */
public final class ArrivalSignal implements Runnable {
    private long count;

    @Override
    public synchronized void run() {
        count++;
        notifyAll();
    }

    synchronized long count() {
        return count;
    }

    /** False if the time ran out. */
    synchronized boolean awaitMoreThan(long seen, long deadlineNanos) throws InterruptedException {
        for (long left; count == seen && (left = deadlineNanos - System.nanoTime()) > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return count != seen;
    }
}
