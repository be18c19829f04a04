package io.catamount.alerting.internal.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rules that failed in some domain, so that they can be shown, and their missed minutes made up. For one thread. */
final class RuleFailures {
    private static final int MAX_MINUTES = 60;
    private static final long MINUTE = 60_000;

    private final Map<List<String>, RuleFailure> byRuleAndDomain = new HashMap<>();

    /** Evaluates this minute, after any that were missed. Returns the exception that stopped it, or null. */
    @Nullable
    RuntimeException evaluate(String rule, String domain, long minute, LongConsumer evaluateMinute) {
        List<String> key = List.of(rule, domain);
        RuleFailure before = byRuleAndDomain.remove(key);
        long next = before == null ? minute : Math.max(before.since() / MINUTE, minute - MAX_MINUTES);
        try {
            for (; next <= minute; next++) {
                evaluateMinute.accept(next);
            }
            return null;
        } catch (RuntimeException e) {
            byRuleAndDomain.put(
                    key,
                    new RuleFailure(
                            rule, domain, next * MINUTE, Objects.requireNonNullElse(e.getMessage(), e.toString())));
            return e;
        }
    }

    boolean isFailing(String rule, String domain) {
        return byRuleAndDomain.containsKey(List.of(rule, domain));
    }

    void keepOnly(Predicate<RuleFailure> stillFailing) {
        byRuleAndDomain.values().removeIf(stillFailing.negate());
    }

    List<RuleFailure> all() {
        return List.copyOf(byRuleAndDomain.values());
    }
}
