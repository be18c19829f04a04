package io.catamount.server.dispatch;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.dispatch.Delivery.Attempt;
import io.catamount.server.dispatch.Delivery.Outcome;
import io.catamount.server.dispatch.Delivery.State;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private static final int MAX_ANSWER_CHARACTERS = 300;
    private static final long IDLE_MILLIS = 10_000;

    private static final long AFTER_ERROR_MILLIS = 1_000;

    /** With the standard pauses these take 13 minutes, which outlasts the longest known throttling. */
    private static final int ATTEMPTS_BEFORE_GIVING_WAY = 11;

    /** A pause is slept in short steps, as it is measured on a clock that may not be the system's. */
    private static final long PAUSE_STEP_MILLIS = 50;

    private record Run<E>(Thread worker, TimedCalls<E> calls) {}

    private record Reminder<E>(E event, long afterSequence) {}

    /**
     * @param entry null for a reminder or a probe
     * @param held the recipients that are left out, because they still lack an earlier event
     */
    private record Turn<E>(E event, Backlog.@Nullable Entry entry, Set<String> held, long startMillis) {
        boolean wants(String recipient) {
            return !held.contains(recipient)
                    && (entry == null || entry.owed().isEmpty() || entry.owed().contains(recipient));
        }
    }

    private final String name;
    private final Sender<E> receiver;
    private final EventCodec<E> codec;
    private final DeliveryPolicy policy;
    private final Clock clock;
    private final Object lifecycle = new Object();

    // This object's monitor guards the rest, and is never held while the receiver is called.
    private final Backlog backlog;
    private final AttemptPacer pace;
    private final Map<Long, Long> retryNanosBySequence = new HashMap<>();
    private @Nullable Run<E> run;
    private @Nullable Reminder<E> reminder;
    private boolean storeIsFailing;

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
        pace = new AttemptPacer(policy.rateLimits(), backlog.attemptTimes(), clock);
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
                if (run == null) {
                    TimedCalls<E> calls = new TimedCalls<>(receiver, policy.timeout());
                    run = new Run<>(new NamedThreads("sender").newThread(() -> work(calls)), calls);
                    run.worker().start();
                }
            }
        }
    }

    /** Abandons an attempt that is under way. Whatever waits stays in the store. */
    @Override
    public void stop() {
        synchronized (lifecycle) {
            Run<E> stopping;
            synchronized (this) {
                stopping = run;
                run = null;
            }
            if (stopping != null) {
                stopping.worker().interrupt();
                try {
                    stopping.worker().join();
                    stopping.calls().close();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    /** Never waits for the receiver. An event whose id is on record is taken as a repeat, and left at that. */
    @Override
    public synchronized void send(E event) throws SenderException {
        if (run == null) {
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
        reminder = new Reminder<>(event, backlog.lastSequence());
        notifyAll();
    }

    /** Tries an event once, ahead of the backlog and off its record, and waits for the outcome. */
    public Attempt probe(E event) throws InterruptedException {
        long startMillis = clock.millis();
        TimedCalls<E> calls;
        synchronized (this) {
            if (run == null) {
                return attempt(startMillis, SenderException.temporary("The sender is stopped."));
            }
            long nanos = pace.nanosToWait();
            if (nanos > 0) {
                long seconds = TimeUnit.NANOSECONDS.toSeconds(nanos - 1) + 1;
                return attempt(
                        startMillis,
                        SenderException.temporary("The receiver's rate limit allows nothing for " + seconds + " s."));
            }
            pace.begin();
            calls = run.calls();
        }
        SenderException failure = calls.send(event, recipient -> true);
        synchronized (this) {
            // After a stop, the backlog may have another owner.
            if (run != null) {
                finish(new Turn<>(event, null, Set.of(), startMillis), failure);
            }
        }
        return attempt(startMillis, failure);
    }

    public synchronized Optional<Delivery> delivery(String eventId) {
        return backlog.find(eventId)
                .map(entry -> new Delivery(
                        name, entry.state(), entry.state() == State.WAITING ? "" : entry.reason(), entry.attempts()));
    }

    public synchronized BacklogState state() {
        return backlog.state();
    }

    private void work(TimedCalls<E> calls) {
        LogThrottle logThrottle = new LogThrottle(clock);
        try {
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    Turn<E> turn = awaitTurn();
                    finish(turn, calls.send(turn.event(), turn::wants));
                } catch (RuntimeException | Error e) {
                    report(e, logThrottle);
                    Thread.sleep(AFTER_ERROR_MILLIS);
                }
            }
        } catch (InterruptedException stopped) {
            LOG.debug("The sender {} has stopped", name);
        }
    }

    /** No other thread would deliver the backlog, so this one shows the fault as the sender's problem and goes on. */
    private synchronized void report(Throwable fault, LogThrottle logThrottle) {
        try {
            backlog.problem(line("Delivery was interrupted by " + fault));
            if (logThrottle.allows()) {
                LOG.error("The sender {} failed, and goes on", name, fault);
            }
        } catch (OutOfMemoryError stillFull) {
            // Memory may be back after the pause.
        }
    }

    private synchronized Turn<E> awaitTurn() throws InterruptedException {
        while (true) {
            backlog.dropExpired();
            Backlog.Entry oldest = backlog.waiting().stream().findFirst().orElse(null);
            save();
            Reminder<E> due = reminder != null && (oldest == null || oldest.sequence() > reminder.afterSequence())
                    ? reminder
                    : null;
            if (due != null && pace.nanosToWait() == 0) {
                reminder = null;
                pace.begin();
                return new Turn<>(due.event(), null, Set.of(), clock.millis());
            }
            Set<String> held = new HashSet<>();
            Backlog.Entry next = pace.nanosToWait() == 0 ? nextDue(held) : null;
            if (next == null) {
                wait(oldest == null && due == null ? IDLE_MILLIS : PAUSE_STEP_MILLIS);
            } else {
                Turn<E> turn = begin(next, held);
                if (turn != null) {
                    return turn;
                }
            }
        }
    }

    /** The oldest entry that can be sent to somebody now. The recipients that it must leave out are added to the set. */
    private Backlog.@Nullable Entry nextDue(Set<String> held) {
        for (Backlog.Entry entry : backlog.waiting()) {
            Long retryNanos = retryNanosBySequence.get(entry.sequence());
            boolean isDue = retryNanos == null || clock.nanos() - retryNanos >= 0;
            if (entry.owed().isEmpty()) {
                return isDue ? entry : null;
            }
            if (isDue && !held.containsAll(entry.owed())) {
                return entry;
            }
            held.addAll(entry.owed());
        }
        return null;
    }

    /** The attempt is put on record first, so that one cut short by a crash shows too. */
    private @Nullable Turn<E> begin(Backlog.Entry entry, Set<String> held) {
        if (entry.attempts().size() >= policy.maxAttempts()) {
            giveUp(entry, "Its " + policy.maxAttempts() + " attempts ran out.");
            return null;
        }
        if (!entry.owed().isEmpty()) {
            held.retainAll(entry.owed());
        }
        Turn<E> turn;
        try {
            turn = new Turn<>(codec.decode(entry.event()), entry, held, clock.millis());
        } catch (RuntimeException e) {
            giveUp(entry, line("It cannot be read from the store: " + e));
            return null;
        }
        pace.begin();
        backlog.note(entry.sequence(), entry.attempts().size(), new Attempt(turn.startMillis(), Outcome.UNKNOWN, ""));
        save();
        return turn;
    }

    private synchronized void finish(Turn<E> turn, @Nullable SenderException failure) {
        Attempt attempt = attempt(turn.startMillis(), failure);
        pace.end(failure == null ? Duration.ZERO : failure.retryAfter());
        if (failure != null && backlog.problem() == null) {
            LOG.warn("The sender {} cannot deliver: {}", name, attempt.answer());
        }
        backlog.problem(failure == null ? null : attempt.answer());
        Backlog.Entry entry = turn.entry();
        if (entry != null) {
            backlog.note(entry.sequence(), entry.attempts().size(), attempt);
            if (failure == null || failure.isPermanent() || !failure.deferred().isEmpty()) {
                settleRecipients(entry, turn.held(), failure);
            }
            if (failure != null) {
                scheduleRetry(entry, failure);
            }
        } else if (failure == null) {
            retryNanosBySequence.clear();
        }
        retryNanosBySequence.keySet().removeIf(sequence -> !backlog.isWaiting(sequence));
        save();
    }

    /** The delivery ends once each recipient has taken the event or refused it for good. */
    private void settleRecipients(Backlog.Entry entry, Set<String> held, @Nullable SenderException failure) {
        Set<String> owed = new HashSet<>(held);
        owed.addAll(failure == null ? Set.of() : failure.deferred());
        String reason = failure != null && failure.isPermanent() ? "The receiver refused it." : entry.reason();
        if (!owed.isEmpty()) {
            backlog.owe(entry.sequence(), owed, reason);
        } else if (reason.isEmpty()) {
            backlog.end(entry.sequence(), State.DELIVERED, "");
        } else {
            giveUp(entry, reason);
        }
    }

    private void scheduleRetry(Backlog.Entry entry, SenderException failure) {
        int attempts = entry.attempts().size() + 1;
        if (attempts >= policy.maxAttempts()) {
            giveUp(entry, "Its " + attempts + " attempts ran out.");
        } else if (failure.isUnexplained()
                && attempts >= ATTEMPTS_BEFORE_GIVING_WAY
                && backlog.holdsUpOthers(entry.sequence())) {
            giveUp(entry, "The receiver kept refusing it, and later ones were waiting.");
        } else {
            retryNanosBySequence.put(
                    entry.sequence(),
                    clock.nanos() + policy.pauseAfter(attempts).toNanos());
        }
    }

    private void giveUp(Backlog.Entry entry, String reason) {
        if (backlog.isWaiting(entry.sequence())) {
            backlog.end(entry.sequence(), State.FAILED, reason);
            LOG.warn("The sender {} has given up on {}. {}", name, entry.id(), reason);
        }
    }

    /** A full disk must not keep what is already stored from being delivered. */
    private void save() {
        try {
            backlog.save();
            storeIsFailing = false;
        } catch (StoreException e) {
            if (!storeIsFailing) {
                LOG.error("The sender {} cannot record its deliveries: {}", name, e.getMessage());
            }
            storeIsFailing = true;
        }
    }

    private static Attempt attempt(long startMillis, @Nullable SenderException failure) {
        return failure == null
                ? new Attempt(startMillis, Outcome.DELIVERED, "")
                : new Attempt(startMillis, Outcome.FAILED, line(String.valueOf(failure.getMessage())));
    }

    private static String line(String text) {
        String cut = text.codePointCount(0, text.length()) <= MAX_ANSWER_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_ANSWER_CHARACTERS - 1)) + "…";
        return cut.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Z}]+", " ").strip();
    }
}
