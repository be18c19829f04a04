package io.catamount.server.dispatch;

import io.catamount.common.time.Clock;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.dispatch.Delivery.Attempt;
import io.catamount.server.dispatch.Delivery.Outcome;
import io.catamount.server.dispatch.Delivery.State;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which event of a {@link Backlog} is tried next, and records how each attempt went: order, retries, rate limits
 * and giving up. It never waits or calls a receiver. Its owner locks around it.
 */
final class DeliverySchedule<E> {
    private static final Logger LOG = LoggerFactory.getLogger(DurableSender.class);
    private static final int MAX_ANSWER_CHARACTERS = 300;

    /** With the standard pauses these take 13 minutes, which outlasts the longest known throttling. */
    private static final int ATTEMPTS_BEFORE_GIVING_WAY = 11;

    private record Reminder<E>(E event, long afterSequence) {}

    /**
     * An attempt that has begun.
     *
     * @param entry null for a reminder or a probe
     * @param held the recipients that are left out, because they still lack an earlier event
     */
    record OpenAttempt<E>(E event, Backlog.@Nullable Entry entry, Set<String> held, long startMillis) {
        boolean wants(String recipient) {
            return !held.contains(recipient)
                    && (entry == null || entry.owed().isEmpty() || entry.owed().contains(recipient));
        }
    }

    private final String name;
    private final Backlog backlog;
    private final EventCodec<E> codec;
    private final DeliveryPolicy policy;
    private final Clock clock;
    private final AttemptPacer pacer;
    private final Map<Long, Long> retryNanosBySequence = new HashMap<>();
    private @Nullable Reminder<E> reminder;
    private boolean storeIsFailing;

    DeliverySchedule(String name, Backlog backlog, EventCodec<E> codec, DeliveryPolicy policy, Clock clock) {
        this.name = name;
        this.backlog = backlog;
        this.codec = codec;
        this.policy = policy;
        this.clock = clock;
        pacer = new AttemptPacer(policy.rateLimits(), backlog.attemptTimes(), clock);
    }

    void remind(E event) {
        reminder = new Reminder<>(event, backlog.lastSequence());
    }

    boolean isIdle() {
        return reminder == null && backlog.waiting().isEmpty();
    }

    /** Begins an attempt outside the backlog. Throws if a rate limit allows none. */
    OpenAttempt<E> beginProbe(E event) throws SenderException {
        long nanos = pacer.nanosToWait();
        if (nanos > 0) {
            long seconds = TimeUnit.NANOSECONDS.toSeconds(nanos - 1) + 1;
            throw SenderException.temporary("The receiver's rate limit allows nothing for " + seconds + " s.");
        }
        pacer.begin();
        return new OpenAttempt<>(event, null, Set.of(), clock.millis());
    }

    /** Begins the attempt that is due, or returns null if none is. */
    @Nullable
    OpenAttempt<E> beginNext() {
        while (true) {
            backlog.dropExpired();
            save();
            if (pacer.nanosToWait() > 0) {
                return null;
            }
            Reminder<E> due = reminder;
            if (due != null && backlog.waiting().stream().allMatch(entry -> entry.sequence() > due.afterSequence())) {
                reminder = null;
                pacer.begin();
                return new OpenAttempt<>(due.event(), null, Set.of(), clock.millis());
            }
            Set<String> held = new HashSet<>();
            Backlog.Entry next = nextDue(held);
            if (next == null) {
                return null;
            }
            OpenAttempt<E> open = begin(next, held);
            if (open != null) {
                return open;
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
    private @Nullable OpenAttempt<E> begin(Backlog.Entry entry, Set<String> held) {
        if (entry.attempts().size() >= policy.maxAttempts()) {
            giveUp(entry, "Its " + policy.maxAttempts() + " attempts ran out.");
            return null;
        }
        if (!entry.owed().isEmpty()) {
            held.retainAll(entry.owed());
        }
        OpenAttempt<E> open;
        try {
            open = new OpenAttempt<>(codec.decode(entry.event()), entry, held, clock.millis());
        } catch (RuntimeException e) {
            giveUp(entry, oneLine("It cannot be read from the store: " + e));
            return null;
        }
        pacer.begin();
        backlog.note(entry.sequence(), entry.attempts().size(), new Attempt(open.startMillis(), Outcome.UNKNOWN, ""));
        save();
        return open;
    }

    void finish(OpenAttempt<E> open, @Nullable SenderException failure) {
        Attempt attempt = attempt(open.startMillis(), failure);
        pacer.end(failure == null ? Duration.ZERO : failure.retryAfter());
        if (failure != null && backlog.problem() == null) {
            LOG.warn("The sender {} cannot deliver: {}", name, attempt.answer());
        }
        backlog.problem(failure == null ? null : attempt.answer());
        Backlog.Entry entry = open.entry();
        if (entry != null) {
            backlog.note(entry.sequence(), entry.attempts().size(), attempt);
            if (failure == null || failure.isPermanent() || !failure.deferred().isEmpty()) {
                settleRecipients(entry, open.held(), failure);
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

    static Attempt attempt(long startMillis, @Nullable SenderException failure) {
        return failure == null
                ? new Attempt(startMillis, Outcome.DELIVERED, "")
                : new Attempt(startMillis, Outcome.FAILED, oneLine(String.valueOf(failure.getMessage())));
    }

    static String oneLine(String text) {
        String cut = text.codePointCount(0, text.length()) <= MAX_ANSWER_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_ANSWER_CHARACTERS - 1)) + "…";
        return cut.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Z}]+", " ").strip();
    }
}
