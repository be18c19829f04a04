package io.catamount.client.internal.flow;

import io.catamount.common.schema.LimitRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether one call may run, and when. The thread that asked fills it in; after that it does not change. */
public final class FlowDecision {
    private final FlowControl rules;
    private final long askedAt;
    private final GuardChain asked;
    /** A request may have passed some rules before its route was known. */
    private final @Nullable FlowDecision earlier;

    /** A little later than {@link #askedAt} if a thread that asked later got the lock first. */
    long takenAt;

    private @Nullable LimitRule refusedBy;
    /** The time until the call may run or, if it was refused, until it is worth trying again. */
    private long waitNanos;

    private List<String> shadowRefusals = Collections.emptyList();
    private @Nullable PendingExit pendingExits;

    /** A limiter that must be told when the call ends. */
    private static final class PendingExit {
        final ResourceGuard guard;
        final ActiveRule rule;
        final Limiter limiter;
        final @Nullable PendingExit next;

        PendingExit(ResourceGuard guard, ActiveRule rule, Limiter limiter, @Nullable PendingExit next) {
            this.guard = guard;
            this.rule = rule;
            this.limiter = limiter;
            this.next = next;
        }
    }

    FlowDecision(FlowControl rules, long askedAt, GuardChain asked, @Nullable FlowDecision earlier) {
        this.asked = asked;
        this.earlier = earlier;
        this.rules = rules;
        this.askedAt = askedAt;
        takenAt = askedAt;
    }

    public @Nullable LimitRule refusedBy() {
        return refusedBy;
    }

    public long waitNanos() {
        return waitNanos;
    }

    /** The rules in shadow mode that would have refused it. */
    public List<String> shadowRefusals() {
        return shadowRefusals;
    }

    boolean hasPassed(ResourceGuard guard) {
        return asked.includes(guard) || (earlier != null && earlier.hasPassed(guard));
    }

    void refuse(LimitRule rule, long retryAfterNanos) {
        refusedBy = rule;
        waitNanos = retryAfterNanos;
    }

    void waitAtLeast(long nanos) {
        waitNanos = Math.max(waitNanos, nanos);
    }

    void wouldBeRefusedBy(String rule) {
        shadowRefusals = new ArrayList<>(shadowRefusals);
        shadowRefusals.add(rule);
    }

    void notifyOnExit(ResourceGuard guard, ActiveRule rule, Limiter limiter) {
        pendingExits = new PendingExit(guard, rule, limiter, pendingExits);
    }

    /** Call it once, when the call has ended. Its time in a queue does not count as running. */
    public void exit(boolean failed) {
        if (earlier != null) {
            earlier.exit(failed);
        }
        long now = pendingExits == null ? 0 : rules.now();
        for (PendingExit exit = pendingExits; exit != null; exit = exit.next) {
            synchronized (exit.guard) {
                exit.limiter.exit(
                        takenAt,
                        exit.guard.advanceTo(now),
                        Math.max(0, now - askedAt - waitNanos),
                        failed,
                        exit.rule.limit);
            }
        }
    }
}
