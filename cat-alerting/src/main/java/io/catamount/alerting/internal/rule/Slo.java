package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.PastedText;
import io.catamount.consumer.internal.access.GlobList;
import io.catamount.server.alert.Alert.Severity;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A service-level objective: so many percent of a domain's calls succeed or, with {@code slowMs}, are quicker than that.
 * The calls are its requests or, with {@code type}, those transactions. Each environment and namespace has its own budget.
 */
public record Slo(
        String name,
        Optional<String> description,
        String domain,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> environment,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> namespace,
        Optional<String> type,
        Optional<String> transaction,
        Optional<String> httpMethod,
        Optional<String> httpStatus,
        double percent,
        Optional<Double> slowMs,
        @Doc(schema = "default: 30") Optional<Integer> days) {
    public static final String RULE_PREFIX = "slo:";

    /** Fewer calls in the long window say too little. */
    private static final long MIN_CALLS = 20;

    public Slo {
        name = PastedText.strip(name);
        domain = PastedText.strip(domain);
        environment = environment.map(GlobList::normalize);
        namespace = namespace.map(GlobList::normalize);
        type = type.map(PastedText::strip);
        transaction = transaction.map(PastedText::strip);
        httpMethod = httpMethod.map(PastedText::strip);
        httpStatus = httpStatus.map(PastedText::strip);
    }

    public int periodDays() {
        return days.orElse(30);
    }

    /** The share of calls that may be bad. */
    public double budget() {
        return (100 - percent) / 100;
    }

    /** Critical when an hour takes 2% of the budget, and a warning when six take 5%. */
    public AlertRule asRule() {
        Map<String, String> where = new LinkedHashMap<>();
        type.ifPresent(value -> where.put("type", value));
        transaction.ifPresent(value -> where.put("name", value));
        httpMethod.ifPresent(value -> where.put("httpMethod", value));
        httpStatus.ifPresent(value -> where.put("httpStatus", value));
        return new AlertRule(
                RULE_PREFIX + name,
                description,
                Optional.empty(),
                where.isEmpty() ? RuleSource.REQUESTS : RuleSource.TRANSACTION,
                // One domain, even if it was stored with a bare comma.
                Optional.of(PastedText.COMMA.matcher(domain).replaceAll("\\\\$0")),
                environment,
                namespace,
                Optional.of(where),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(
                        burnRateCondition(Severity.CRITICAL, 0.02, 60),
                        burnRateCondition(Severity.WARNING, 0.05, 360)));
    }

    /** A multi-window burn rate: the long window shows that it matters, and one a twelfth as long that it still goes on. */
    private Condition burnRateCondition(Severity severity, double shareOfBudget, int minutes) {
        double rate = shareOfBudget * (double) Duration.ofDays(periodDays()).toMinutes() / minutes;
        double threshold = Math.min(1, rate * budget());
        return badCallsCondition(
                Optional.of(severity),
                minutes,
                MIN_CALLS,
                threshold,
                List.of(badCallsCondition(Optional.empty(), minutes / 12, 1, threshold, List.of())));
    }

    private Condition badCallsCondition(
            Optional<Severity> severity, int minutes, long minCount, double threshold, List<Condition> and) {
        return new Condition(
                severity,
                Optional.empty(),
                slowMs.isPresent() ? "slowRate" : "failureRate",
                slowMs,
                Optional.of(minutes),
                Optional.of(Condition.Over.WHOLE),
                Optional.of(minCount),
                Optional.of(threshold),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.of(and));
    }
}
