package io.catamount.alerting.internal.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rules that failed in some domain, so that they are shown, and judged from that minute on. For one thread. */
final class RuleFailures {
    private static final int MAX_MINUTES = 60;

    private final Map<List<String>, AlertEngine.Unjudged> owed = new HashMap<>();

    /** Judges this minute, after any that are owed. Returns what stopped it, if anything did. */
    @Nullable
    RuntimeException judge(String rule, String domain, long minute, LongConsumer judgeOne) {
        List<String> key = List.of(rule, domain);
        AlertEngine.Unjudged before = owed.remove(key);
        long next = before == null ? minute : Math.max(before.sinceMinute(), minute - MAX_MINUTES);
        try {
            for (; next <= minute; next++) {
                judgeOne.accept(next);
            }
            return null;
        } catch (RuntimeException e) {
            owed.put(
                    key,
                    new AlertEngine.Unjudged(
                            rule, domain, next, Objects.requireNonNullElse(e.getMessage(), e.toString())));
            return e;
        }
    }

    boolean owes(String rule, String domain) {
        return owed.containsKey(List.of(rule, domain));
    }

    void keepOnly(Predicate<AlertEngine.Unjudged> stillOwed) {
        owed.values().removeIf(stillOwed.negate());
    }

    List<AlertEngine.Unjudged> all() {
        return List.copyOf(owed.values());
    }
}
