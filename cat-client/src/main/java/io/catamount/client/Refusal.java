package io.catamount.client;

import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitRule.Kind;
import java.time.Duration;

/** Why flow control did not let a call in. It is a plain value, with no stack trace. */
public final class Refusal {
    /** The kind of rule. More may come. */
    public enum Reason {
        RATE,
        CONCURRENCY,
        /** The caller is denied, or is not among those allowed. */
        CALLER,
        BREAKER,
        /** The instance as a whole is overloaded. */
        LOAD
    }

    private final LimitRule rule;
    private final long retryAfterNanos;

    Refusal(LimitRule rule, long retryAfterNanos) {
        this.rule = rule;
        this.retryAfterNanos = retryAfterNanos;
    }

    /** The name of the rule. */
    public String rule() {
        return rule.getName();
    }

    public Reason reason() {
        Kind kind = rule.getKind();
        return kind == Kind.RATE
                ? Reason.RATE
                : kind == Kind.CONCURRENCY
                        ? Reason.CONCURRENCY
                        : LimitCheck.isCallerList(kind)
                                ? Reason.CALLER
                                : LimitCheck.isBreaker(kind) ? Reason.BREAKER : Reason.LOAD;
    }

    /** When it is worth trying again, in whole seconds and at least one. */
    public Duration retryAfter() {
        return Duration.ofSeconds(Math.max(1, (long) Math.ceil((double) retryAfterNanos / 1e9)));
    }

    @Override
    public String toString() {
        return "Refused by the rule \"" + rule() + "\"";
    }
}
