package io.catamount.client.internal.flow;

import org.jspecify.annotations.Nullable;

/** The guards that one call must pass, linked in the order in which they are locked. For one thread. */
final class GuardChain {
    private final ResourceGuard guard;
    private final ActiveRule[] rules;
    private final @Nullable String @Nullable [] values;
    private final @Nullable GuardChain next;

    GuardChain(
            ResourceGuard guard, GuardedCall call, @Nullable Object @Nullable [] arguments, @Nullable GuardChain next) {
        this.guard = guard;
        this.next = next;
        rules = guard.rules;
        values = ResourceGuard.valuesFor(rules, call, arguments);
    }

    boolean includes(ResourceGuard other) {
        return guard == other || (next != null && next.includes(other));
    }

    /** Holds all the guards' locks at once, so that a call is counted by every rule or by none. */
    void decide(GuardChain first, GuardedCall call, boolean urgent, FlowDecision decision) {
        synchronized (guard) {
            decision.takenAt = guard.advanceTo(decision.takenAt);
            ResourceGuard.selectRules(rules, values, call);
            if (next != null) {
                next.decide(first, call, urgent, decision);
                guard.advanceTo(decision.takenAt);
            } else if (first.check(call, urgent, decision)) {
                first.take(decision);
            }
        }
    }

    private boolean check(GuardedCall call, boolean urgent, FlowDecision decision) {
        return ResourceGuard.check(rules, values, call, urgent, decision)
                && (next == null || next.check(call, urgent, decision));
    }

    private void take(FlowDecision decision) {
        guard.take(rules, decision);
        if (next != null) {
            next.take(decision);
        }
    }
}
