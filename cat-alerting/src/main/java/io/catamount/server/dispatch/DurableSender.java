package io.catamount.server.dispatch;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.dispatch.Delivery.Attempt;
import io.catamount.server.dispatch.Delivery.State;
import io.catamount.server.dispatch.DeliverySchedule.OpenAttempt;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a durable backlog and a thread in front of a sender. {@link #send} returns once the event is stored, and the
 * thread delivers the events at least once and in order, within a {@link DeliveryPolicy}. Safe for any thread.
 *
 * <p>The order is kept for each recipient: one that has deferred an event gets the later ones after it, and the others at once.
 *
 * <p>The backlog is found by the sender's name, so a store must have only one running sender of each name.
 */
public final class DurableSender<E> implements Sender<E> {
    private static final Logger LOG = LoggerFactory.getLogger(DurableSender.class);
    private static final long IDLE_MILLIS = 10_000;

    private static final long AFTER_ERROR_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A pause is slept in short steps, as it is measured on a clock that may not be the system's. */
    private static final long PAUSE_STEP_MILLIS = 50;

    private record Worker<E>(Thread thread, SenderExecutor<E> executor) {}

    private final String name;
    private final Sender<E> receiver;
    private final EventCodec<E> codec;
    private final DeliveryPolicy policy;
    private final Clock clock;
    private final Object lifecycle = new Object();

    // This object's monitor guards the rest, and is never held while the receiver is called.
    private final Backlog backlog;
    private final DeliverySchedule<E> schedule;
    private @Nullable Worker<E> worker;

    /**
     * Reads what an earlier run left, and writes nothing.
     *
     * @throws IOException if the backlog is damaged, or has a newer format
     */
    public DurableSender(Sender<E> receiver, EventCodec<E> codec, DeliveryPolicy policy, Store store, Clock clock)
            throws IOException {
        this.name = receiver.name();
        this.receiver = receiver;
        this.codec = codec;
        this.policy = policy;
        this.clock = clock;
        backlog = new Backlog(store, name, policy, clock);
        schedule = new DeliverySchedule<>(name, backlog, codec, policy, clock);
    }

    /** Deletes the backlog and the records of a sender that is not running. */
    public static void erase(Store store, String name) {
        Backlog.erase(store, name);
    }

    @Override
    public String name() {
        return name;
    }

    /** The receiver is started before its first event, where a failure to start is a failed attempt. */
    @Override
    public void start() {
        synchronized (lifecycle) {
            synchronized (this) {
                if (worker == null) {
                    SenderExecutor<E> executor = new SenderExecutor<>(receiver, policy.timeout());
                    worker = new Worker<>(new NamedThreads("sender").newThread(() -> work(executor)), executor);
                    worker.thread().start();
                }
            }
        }
    }

    /** Abandons an attempt that is under way. Whatever waits stays in the store. */
    @Override
    public void stop() {
        synchronized (lifecycle) {
            Worker<E> stopping;
            synchronized (this) {
                stopping = worker;
                worker = null;
            }
            if (stopping != null) {
                stopping.thread().interrupt();
                try {
                    stopping.thread().join();
                    stopping.executor().close();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    /** Never waits for the receiver. An event whose id is on record is taken as a repeat, and left at that. */
    @Override
    public synchronized void send(E event) throws SenderException {
        if (worker == null) {
            throw SenderException.temporary("The sender is stopped.");
        }
        try {
            backlog.add(codec.id(event), codec.encode(event));
        } catch (StoreException e) {
            SenderException failure = SenderException.temporary("The backlog cannot be written: " + e.getMessage());
            failure.initCause(e);
            throw failure;
        }
        notifyAll();
    }

    /**
     * For an event that is repeated anyway. It keeps its place in the order, but is tried once, is not stored or
     * counted, and gives way to the next reminder.
     */
    public synchronized void remind(E event) {
        schedule.remind(event);
        notifyAll();
    }

    /** Tries an event once, ahead of the backlog and off its record, and waits for the outcome. */
    public Attempt probe(E event) throws InterruptedException {
        SenderExecutor<E> executor;
        OpenAttempt<E> open;
        synchronized (this) {
            try {
                if (worker == null) {
                    throw SenderException.temporary("The sender is stopped.");
                }
                executor = worker.executor();
                open = schedule.beginProbe(event);
            } catch (SenderException refused) {
                return DeliverySchedule.attempt(clock.millis(), refused);
            }
        }
        SenderException failure = executor.send(event, recipient -> true);
        synchronized (this) {
            // After a stop, the backlog may have another owner.
            if (worker != null) {
                schedule.finish(open, failure);
            }
        }
        return DeliverySchedule.attempt(open.startMillis(), failure);
    }

    public synchronized Optional<Delivery> delivery(String eventId) {
        return backlog.find(eventId)
                .map(entry -> new Delivery(
                        name, entry.state(), entry.state() == State.WAITING ? "" : entry.reason(), entry.attempts()));
    }

    public synchronized BacklogState state() {
        return backlog.state();
    }

    private void work(SenderExecutor<E> executor) {
        LogThrottle logThrottle = new LogThrottle(clock);
        try {
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    OpenAttempt<E> open = awaitAttempt();
                    SenderException failure = executor.send(open.event(), open::wants);
                    synchronized (this) {
                        schedule.finish(open, failure);
                    }
                } catch (RuntimeException | Error e) {
                    long resumeNanos = clock.nanos() + AFTER_ERROR_NANOS;
                    report(e, logThrottle);
                    while (clock.nanos() - resumeNanos < 0) {
                        Thread.sleep(PAUSE_STEP_MILLIS);
                    }
                }
            }
        } catch (InterruptedException stopped) {
            LOG.debug("The sender {} has stopped", name);
        }
    }

    /** No other thread would deliver the backlog, so this one shows the fault as the sender's problem and goes on. */
    private synchronized void report(Throwable fault, LogThrottle logThrottle) {
        try {
            backlog.problem(DeliverySchedule.oneLine("Delivery was interrupted by " + fault));
            if (logThrottle.allows()) {
                LOG.error("The sender {} failed, and goes on", name, fault);
            }
        } catch (OutOfMemoryError stillFull) {
            // Memory may be back after the pause.
        }
    }

    private synchronized OpenAttempt<E> awaitAttempt() throws InterruptedException {
        while (true) {
            OpenAttempt<E> open = schedule.beginNext();
            if (open != null) {
                return open;
            }
            wait(schedule.isIdle() ? IDLE_MILLIS : PAUSE_STEP_MILLIS);
        }
    }
}
