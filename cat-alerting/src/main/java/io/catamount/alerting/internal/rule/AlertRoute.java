package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.PastedText;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.GlobList;
import io.catamount.server.alert.Alert.Severity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sends the alerts that match to some senders. Every route that matches applies.
 *
 * @param severity the lowest that matches
 * @param repeatMinutes 0 for never
 */
@Doc(name = "Route")
public record AlertRoute(
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> domain,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> environment,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> namespace,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> rule,
        Optional<Severity> severity,
        @CommaSeparated List<String> senders,
        Optional<Grouping> groupBy,
        @Doc(schema = "default: 240") Optional<Integer> repeatMinutes,

        @Doc("It is no team's, even if it lies within a team's services.")
        Optional<Boolean> shared) {

    /** Which alerts of one minute share a notification. */
    @Doc(name = "RouteGrouping")
    public enum Grouping {
        RULE,
        DOMAIN,
        ALL,
        NONE
    }

    public AlertRoute {
        domain = domain.map(GlobList::normalize);
        environment = environment.map(GlobList::normalize);
        namespace = namespace.map(GlobList::normalize);
        rule = rule.map(GlobList::normalize);
        senders = PastedText.stripAll(senders);
    }

    AlertRoute withRenames(Map<String, String> renamed) {
        return new AlertRoute(
                domain,
                environment,
                namespace,
                rule.map(patterns -> GlobList.withRenames(patterns, renamed)),
                severity,
                senders,
                groupBy,
                repeatMinutes,
                shared);
    }

    public AlertRoute asShared() {
        return new AlertRoute(
                domain, environment, namespace, rule, severity, senders, groupBy, repeatMinutes, Optional.of(true));
    }

    /** The route that applies while none is defined. */
    public static AlertRoute toAll(List<String> senders) {
        return new AlertRoute(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                senders,
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    public boolean matches(String ruleName, ServiceKey service, Severity level) {
        return level.compareTo(severity.orElse(Severity.WARNING)) >= 0
                && isAbout(service)
                && new GlobList(rule.orElse("*")).matches(ruleName);
    }

    public boolean isAbout(ServiceKey service) {
        return new ServicePattern(domain.orElse("*"), environment, namespace).matches(service);
    }

    public Grouping grouping() {
        return groupBy.orElse(Grouping.RULE);
    }

    public int minutesToRepeat() {
        return repeatMinutes.orElse(240);
    }
}
