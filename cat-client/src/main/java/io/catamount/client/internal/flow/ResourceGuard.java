package io.catamount.client.internal.flow;

import org.jspecify.annotations.Nullable;

/**
 * The rules on one resource, or on all incoming requests. Its monitor guards their state, and is held only for arithmetic.
 * Every rule checks a call before any counts it, so a refusal uses up no other rule's quota or probe.
 */
final class ResourceGuard {
    /** Replaced whole, under the lock. */
    volatile ActiveRule[] rules = new ActiveRule[0];

    private long latest;

    /** Returns a time that never goes back, although threads read the clock before they take the lock. */
    long advanceTo(long now) {
        latest = Math.max(latest, now);
        return latest;
    }

    /** Reads each rule's parameter before the lock is taken, since that runs the application's code. Null if no rule has one. */
    static @Nullable String @Nullable [] valuesFor(
            ActiveRule[] rules, GuardedCall call, @Nullable Object @Nullable [] arguments) {
        @Nullable String[] values = null;
        for (int i = 0; i < rules.length; i++) {
            if (!rules[i].parameter.isEmpty()) {
                values = values == null ? new String[rules.length] : values;
                values[i] = call.parameter(arguments, rules[i].parameter);
            }
        }
        return values;
    }

    /** Marks the rules that apply to the call, for {@link #check}. */
    static void selectRules(ActiveRule[] rules, @Nullable String @Nullable [] values, GuardedCall call) {
        for (int i = 0; i < rules.length; i++) {
            rules[i].applies = rules[i].appliesTo(call, values == null ? null : values[i]);
            rules[i].seen += rules[i].applies ? 1 : 0;
        }
    }

    /** Asks each rule, and returns false once one that is enforced refuses. */
    static boolean check(
            ActiveRule[] rules,
            @Nullable String @Nullable [] values,
            GuardedCall call,
            boolean urgent,
            FlowDecision decision) {
        for (int i = 0; i < rules.length; i++) {
            ActiveRule rule = rules[i];
            String value = values == null ? null : values[i];
            Limiter limiter = rule.applies ? rule.limiterFor(call, value) : null;
            rule.chosen = limiter;
            if (limiter == null) {
                continue;
            }
            double limit = rule.limitFor(value);
            rule.offered++;
            rule.wait = limiter.check(decision.takenAt, limit, urgent);
            if (rule.wait == Limiter.REFUSED && !rule.shadow) {
                decision.refuse(rule.shape, limiter.retryAfter(decision.takenAt, limit));
                return false;
            }
        }
        return true;
    }

    /** Counts the call that {@link #check} has just let in. */
    void take(ActiveRule[] checked, FlowDecision decision) {
        for (ActiveRule rule : checked) {
            Limiter limiter = rule.chosen;
            if (limiter != null && rule.wait == Limiter.REFUSED) {
                decision.wouldBeRefusedBy(rule.name);
            } else if (limiter != null) {
                limiter.take(decision.takenAt, rule.wait);
                decision.waitAtLeast(rule.shadow ? 0 : rule.wait);
                if (limiter.watchesExits()) {
                    decision.notifyOnExit(this, rule, limiter);
                }
            }
        }
    }
}
