package io.catamount.server.internal.rules;

import io.catamount.server.alert.Alert.Severity;
import java.util.List;
import java.util.Optional;

/**
 * Sends the alerts that fit to some senders. Every route that fits applies.
 *
 * @param severity the least
 * @param repeatMinutes 0 for never
 */
public record Route(
        Optional<String> domain,
        Optional<String> rule,
        Optional<Severity> severity,
        List<String> senders,
        Optional<Grouping> groupBy,
        Optional<Integer> repeatMinutes) {

    /** Which alerts of one minute share a notification. */
    public enum Grouping {
        RULE,
        DOMAIN,
        ALL,
        NONE
    }

    /** What applies while there is no route. */
    public static Route toAll(List<String> senders) {
        return new Route(
                Optional.empty(), Optional.empty(), Optional.empty(), senders, Optional.empty(), Optional.empty());
    }

    public boolean takes(String ruleName, String domainName, Severity level) {
        return level.compareTo(severity.orElse(Severity.WARNING)) >= 0
                && new Glob(domain.orElse("*")).fits(domainName)
                && new Glob(rule.orElse("*")).fits(ruleName);
    }

    public Grouping grouping() {
        return groupBy.orElse(Grouping.RULE);
    }

    public int minutesToRepeat() {
        return repeatMinutes.orElse(240);
    }
}
