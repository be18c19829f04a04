package io.catamount.client.internal.report;

import io.catamount.client.internal.heartbeat.HeartbeatCollector;
import io.catamount.client.internal.profile.StackSampler;
import io.catamount.client.internal.settings.ClientOptions;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallCollector;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.message.Span;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The thread that turns finished calls into blocks, and the client's flush and close. */
public final class Reporter {
    private static final long COLLECT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long SEND_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** With no server to take them, fewer and fuller blocks make the queue last far longer. */
    private static final long OFFLINE_SEND_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** At the JVM's exit, the application is taken to be done once it has recorded nothing for this long. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final Duration STOP_NOTICE = Duration.ofMillis(500);
    private static final Duration LONGEST_FLUSH = Duration.ofDays(365);

    public final HeartbeatCollector heartbeat;
    /** Null if profiles are off. */
    public final @Nullable StackSampler<Call> sampler;

    final Thread exitHook = new Thread(this::closeAtExit, "cat-client-exit");

    private final Tracer tracer;
    private final BlockQueue queue;
    private final BlockSender sender;
    private final Duration closeTimeout;
    private final BlockBatcher batcher;
    private final CallCollector collector;
    private final CallProfiles profiles;

    /** Guards the collector and the batcher. Only a flush or a close contends for it, never a recording thread. */
    private final Lock lock = new ReentrantLock(true);

    private final Thread thread = new NamedThreads("client-reporter").newThread(this::run);
    private final LogThrottle dropLogThrottle;
    private long loggedDrops;
    private volatile boolean closed;
    private volatile boolean closedCleanly;
    private long lastSendNanos = System.nanoTime();

    public Reporter(ClientOptions options, Tracer tracer) {
        this.tracer = tracer;
        this.dropLogThrottle = new LogThrottle(tracer.clock);
        this.closeTimeout = options.closeTimeout;
        this.queue = new BlockQueue(options.memoryBytes * 3 / 8);
        this.sender = new BlockSender(options, queue, tracer);
        this.batcher = new BlockBatcher(tracer, queue, options.slowNanos);
        this.collector = new CallCollector(tracer, batcher);
        this.heartbeat = new HeartbeatCollector(tracer);
        this.profiles = new CallProfiles(tracer);
        this.sampler = options.profile
                ? new StackSampler<>(tracer.sampledThreads, profiles, options.slowNanos, tracer.clock)
                : null;
    }

    public void start() {
        startSending();
        heartbeat.start();
        if (sampler != null) {
            sampler.start();
        }
        try {
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            tracer.log.info("Catamount started while the JVM was exiting, so only a close will flush it");
        }
    }

    /** Starts without what ties it to this JVM: the heartbeats, the sampler, and the close at exit. */
    public void startSending() {
        tracer.budget.wakeWhenFilling(thread);
        thread.start();
        sender.start();
    }

    /** False if the JVM is already exiting. */
    public boolean removeExitHook() {
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
            return true;
        } catch (IllegalStateException exiting) {
            return false;
        }
    }

    /** Adds a heartbeat with these figures in place of the JVM's. */
    public void addHeartbeat(Map<String, Map<String, Double>> readings) {
        Span beat = heartbeat.of(readings);
        lock.lock();
        try {
            batcher.addHeartbeat(beat);
        } finally {
            lock.unlock();
        }
    }

    private void run() {
        while (!closed) {
            LockSupport.parkNanos(COLLECT_NANOS);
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

    /** Returns whether the aggregates, too, have gone into the queue. */
    private boolean report(boolean everything) {
        try {
            sender.checkIoThread();
            sender.syncLimits();
            collector.collect(everything);
            addProfiles(everything);
            logDrops();
            long now = System.nanoTime();
            boolean flowing = sender.isConnected() && queue.isBelow(0.5);
            boolean due = everything || now - lastSendNanos >= (flowing ? SEND_NANOS : OFFLINE_SEND_NANOS);
            if (due || tracer.aggregator.isHalfFull()) {
                lastSendNanos = now;
                Span beat = heartbeat.take();
                if (beat != null) {
                    batcher.addHeartbeat(beat);
                }
                boolean added = batcher.addAggregates();
                batcher.seal();
                return added;
            }
        } catch (Throwable e) {
            // The application may run out of memory and get over it, and then so must this thread.
            batcher.recover();
            tracer.log.failed("making a block", e);
        }
        return false;
    }

    private void addProfiles(boolean everything) {
        if (sampler != null && everything) {
            sampler.collector.report(true);
        }
        // A server of 0.1.0 would show them as log lines.
        profiles.drain(sender.isConnected() && !sender.takesResources() ? profile -> {} : batcher::addProfile);
    }

    private void logDrops() {
        long dropped = tracer.drops.total();
        if (dropped > loggedDrops && dropLogThrottle.allows()) {
            loggedDrops = dropped;
            tracer.log.warn("Catamount has dropped " + dropped
                    + " calls so far. More memory-mb, or fewer distinct names and tags, would keep them.");
        }
    }

    public boolean flush(Duration timeout) {
        long deadline = System.nanoTime()
                + (timeout.isNegative()
                        ? 0
                        : (timeout.compareTo(LONGEST_FLUSH) < 0 ? timeout : LONGEST_FLUSH).toNanos());
        try {
            // The second time is for the notice of any block that the server has rejected meanwhile.
            return deliver(deadline) && (!tracer.drops.hasUnreported() || deliver(deadline));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean deliver(long deadline) throws InterruptedException {
        while (lock.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            boolean complete;
            try {
                if (closed) {
                    return closedCleanly;
                }
                // With a full queue the aggregates stay behind, and take another round.
                complete = report(true);
            } finally {
                lock.unlock();
            }
            sender.skipBackOff();
            if (!queue.awaitDelivery(deadline)) {
                return false;
            }
            if (closed) {
                return closedCleanly;
            }
            if (complete || System.nanoTime() - deadline >= 0) {
                return complete;
            }
        }
        return false;
    }

    /** Other shutdown hooks run meanwhile, and one may be letting the last requests finish. */
    private void closeAtExit() {
        long deadline = System.nanoTime() + closeTimeout.toNanos();
        for (long before = -1, now; !closed && (now = activity()) != before; before = now) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                break;
            }
            LockSupport.parkNanos(Math.min(left, QUIET_NANOS));
        }
        close();
    }

    private long activity() {
        lock.lock();
        try {
            report(false);
            return collector.activity();
        } finally {
            lock.unlock();
        }
    }

    private void dropOpenCalls() {
        lock.lock();
        try {
            collector.dropOpenCalls();
        } catch (RuntimeException | Error e) {
            tracer.log.failed("making a block", e);
        } finally {
            lock.unlock();
        }
    }

    /** If the notice is lost, the instance shows as silent, and nothing else is wrong. */
    private void announceStop() {
        lock.lock();
        try {
            batcher.addStop();
        } catch (RuntimeException | Error e) {
            batcher.recover();
            tracer.log.failed("making a block", e);
        } finally {
            lock.unlock();
        }
        flush(closeTimeout.compareTo(STOP_NOTICE) < 0 ? closeTimeout : STOP_NOTICE);
    }

    public synchronized void close() {
        if (closed) {
            return;
        }
        // Applications often close on a thread that was interrupted to stop it, and that must not cost the last calls.
        boolean interrupted = Thread.interrupted();
        tracer.stop();
        dropOpenCalls();
        closedCleanly = flush(closeTimeout);
        if (closedCleanly && sender.takesResources()) {
            announceStop();
        }
        closed = true;
        interrupted |= Thread.interrupted();
        LockSupport.unpark(thread);
        heartbeat.stop();
        try {
            thread.join(1_000);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        long droppedBefore = tracer.drops.total();
        queue.abandon(tracer.drops);
        tracer.aggregator.drain(
                (key, aggregate) -> tracer.drops.add(aggregate.count(), key.minuteMillis, key.minuteMillis));
        try {
            sender.stop(closedCleanly ? null : tracer.drops.take(tracer.identity.origin));
            heartbeat.join();
            if (sampler != null) {
                sampler.stop();
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        // At the JVM's exit, the logging framework is being taken down by a hook of its own.
        Consumer<String> warn = removeExitHook() ? tracer.log::warn : System.err::println;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (!closedCleanly) {
            warn.accept(("Catamount closed before the server had acknowledged its last "
                            + (tracer.drops.total() - droppedBefore) + " calls. " + sender.lastError())
                    .trim());
        }
    }
}
