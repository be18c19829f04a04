package io.catamount.alerting.internal.engine;

import io.catamount.alerting.internal.evaluation.RowSelector;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.store.Resolution;
import java.time.Duration;
import java.util.List;

/** Whether a rule picks anything that has been reported lately. One that does not would never fire, and is most likely mistyped. */
public enum RuleCoverage {
    MATCHES,
    NO_SERVICE,
    NO_ROW,
    /** There are too many services to ask them all, or the rule is about what seldom happens. */
    UNKNOWN;

    private static final int MAX_SERVICES = 200;
    private static final Duration LATELY = Duration.ofDays(1);

    public static RuleCoverage of(AlertRule rule, ServiceReports reports, long nowMillis) {
        if (rule.source() == RuleSource.SERVER) {
            return MATCHES;
        }
        List<ServiceKey> services = rule.services().among(reports.services()).toList();
        if (services.isEmpty()) {
            return NO_SERVICE;
        }
        if (rule.filters().isEmpty() || rule.source() == RuleSource.EXCEPTION || rule.source() == RuleSource.DEPLOY) {
            return UNKNOWN;
        }
        RowSelector selector = new RowSelector(rule);
        long to = Resolution.HOUR.ceil(nowMillis + 1);
        return services.stream()
                        .limit(MAX_SERVICES)
                        .flatMap(service -> reports
                                .query(
                                        rule.source().report,
                                        selector.query(service.toString(), to - LATELY.toMillis(), to))
                                .rows()
                                .stream())
                        .anyMatch(selector::matches)
                ? MATCHES
                : services.size() > MAX_SERVICES ? UNKNOWN : NO_ROW;
    }
}
