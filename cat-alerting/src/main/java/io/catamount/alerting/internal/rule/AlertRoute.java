package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.PastedText;
import io.catamount.server.alert.Alert.Severity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sends the alerts that fit to some senders. Every route that fits applies.
 *
 * @param severity the least
 * @param repeatMinutes 0 for never
 */
public record AlertRoute(
        @CommaSeparated Optional<String> domain,
        @CommaSeparated Optional<String> rule,
        Optional<Severity> severity,
        @CommaSeparated List<String> senders,
        Optional<Grouping> groupBy,
        Optional<Integer> repeatMinutes) {

    /** Which alerts of one minute share a notification. */
    public enum Grouping {
        RULE,
        DOMAIN,
        ALL,
        NONE
    }

    public AlertRoute {
        domain = domain.map(GlobList::tidy);
        rule = rule.map(GlobList::tidy);
        senders = PastedText.stripAll(senders);
    }

    AlertRoute following(Map<String, String> renamed) {
        return new AlertRoute(
                domain,
                rule.map(patterns -> GlobList.following(patterns, renamed)),
                severity,
                senders,
                groupBy,
                repeatMinutes);
    }

    /** What applies while there is no route. */
    public static AlertRoute toAll(List<String> senders) {
        return new AlertRoute(
                Optional.empty(), Optional.empty(), Optional.empty(), senders, Optional.empty(), Optional.empty());
    }

    public boolean takes(String ruleName, String domainName, Severity level) {
        return level.compareTo(severity.orElse(Severity.WARNING)) >= 0
                && new GlobList(domain.orElse("*")).fits(domainName)
                && new GlobList(rule.orElse("*")).fits(ruleName);
    }

    public Grouping grouping() {
        return groupBy.orElse(Grouping.RULE);
    }

    public int minutesToRepeat() {
        return repeatMinutes.orElse(240);
    }
}
