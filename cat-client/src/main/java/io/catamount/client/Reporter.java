package io.catamount.client;

import io.catamount.common.internal.NamedThreads;
import io.catamount.common.message.Span;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The thread that turns finished calls into blocks, and the client's flush and close. */
final class Reporter {
    private static final long HARVEST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long SEND_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** With no server to take them, fewer and fuller blocks make the outbox last far longer. */
    private static final long OFFLINE_SEND_NANOS = TimeUnit.MINUTES.toNanos(1);

    final Heartbeat heartbeat;

    private final Tracer tracer;
    private final Outbox outbox;
    private final Uplink uplink;
    private final Duration closeTimeout;
    private final Batcher batcher;
    private final Harvester harvester;

    /** Guards the harvester and the batcher. Only a flush or a close contends for it, never a recording thread. */
    private final Lock lock = new ReentrantLock(true);

    private final Thread thread = new NamedThreads("client-reporter").newThread(this::run);
    private final Thread exitHook = new Thread(this::close, "cat-client-exit");
    private volatile boolean closed;
    private long lastSendNanos = System.nanoTime();

    Reporter(Tracer tracer, Outbox outbox, Uplink uplink, long slowNanos, Duration closeTimeout) {
        this.tracer = tracer;
        this.outbox = outbox;
        this.uplink = uplink;
        this.closeTimeout = closeTimeout;
        this.batcher = new Batcher(tracer, outbox, slowNanos);
        this.harvester = new Harvester(tracer, batcher);
        this.heartbeat = new Heartbeat(tracer);
    }

    void start() {
        tracer.budget.wakeWhenFilling(thread);
        thread.start();
        uplink.start();
        heartbeat.start();
        try {
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            tracer.faults.inform("Catamount started while the JVM was exiting, so only a close will flush it");
        }
    }

    private void run() {
        while (!closed) {
            LockSupport.parkNanos(HARVEST_NANOS);
            // Someone else's interrupt would make every later park return at once.
            Thread.interrupted();
            lock.lock();
            try {
                report(false);
            } finally {
                lock.unlock();
            }
        }
    }

    private void report(boolean everything) {
        try {
            harvester.harvest(everything);
            long now = System.nanoTime();
            boolean flowing = uplink.isConnected() && outbox.isBelow(0.5);
            boolean due = everything || now - lastSendNanos >= (flowing ? SEND_NANOS : OFFLINE_SEND_NANOS);
            if (due || tracer.aggregates.isHalfFull()) {
                lastSendNanos = now;
                Span beat = heartbeat.take();
                if (beat != null) {
                    batcher.addHeartbeat(beat);
                }
                batcher.addAggregates();
                batcher.seal();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            // The application may run out of memory and get over it, and then so must this thread.
            batcher.recover();
            tracer.faults.note("making a block", e);
        }
    }

    boolean flush(Duration timeout) {
        long deadline = System.nanoTime()
                + TimeUnit.SECONDS.toNanos(Math.min(timeout.getSeconds(), 1_000_000))
                + timeout.getNano();
        try {
            boolean complete = false;
            while (!complete) {
                if (!lock.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                    return false;
                }
                try {
                    // With a full outbox the aggregates stay behind, and take another round.
                    complete = outbox.isBelow(0.5);
                    report(true);
                    complete |= tracer.aggregates.isEmpty() && !tracer.drops.hasUnreported();
                } finally {
                    lock.unlock();
                }
                uplink.hurry();
                if (closed || !outbox.awaitDelivery(deadline)) {
                    return outbox.calls() == 0 && complete;
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    synchronized void close() {
        if (closed) {
            return;
        }
        if (!flush(closeTimeout)) {
            tracer.faults.warn("Catamount closed before the server had acknowledged its last calls");
        }
        closed = true;
        tracer.stop();
        LockSupport.unpark(thread);
        heartbeat.stop();
        try {
            uplink.stop();
            thread.join(1_000);
            heartbeat.join();
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IllegalStateException exiting) {
            // This is the hook itself, or runs beside it.
        }
    }
}
