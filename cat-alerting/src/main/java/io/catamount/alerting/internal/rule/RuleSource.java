package io.catamount.alerting.internal.rule;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a rule watches: a report, with the rows and dimensions that a rule may use. */
@SuppressWarnings("ImmutableEnumChecker") // The collections are immutable.
public enum RuleSource {
    REQUESTS("top", Map.of(), List.of("host"), "transactions"),
    TRANSACTION(
            "transaction",
            Map.of(),
            List.of("type", "name", "httpMethod", "httpStatus", "version", "host"),
            "transactions"),
    EVENT("event", Map.of(), List.of("type", "name", "host"), "events"),
    EXCEPTION("problem", Map.of("kind", "error"), List.of("name", "fingerprint", "host"), "problems"),
    HEARTBEAT("heartbeat", Map.of(), List.of("group", "name", "host"), "heartbeats"),
    /** Counts heartbeats. */
    INSTANCE("heartbeat", Map.of("group", "(common)", "name", "heartbeats"), List.of("host"), "heartbeats"),
    BUSINESS("business", Map.of(), List.of("name", "tags", "host"), "business"),
    /** Counts 1 in each minute in which a new version has calls and is judged bad. */
    DEPLOY("transaction", Map.of(), List.of("version"), "deploys"),
    /** Catamount's own figures, read once a minute. */
    SERVER("", Map.of(), List.of("name"), "server");

    public final String report;
    public final Map<String, String> fixedFilters;

    /** In the report's order. */
    public final List<String> dimensions;

    /** The console's page for it. */
    public final String page;

    RuleSource(String report, Map<String, String> fixedFilters, List<String> dimensions, String page) {
        this.report = report;
        this.fixedFilters = fixedFilters;
        this.dimensions = dimensions;
        this.page = page;
    }

    public boolean isTimed() {
        return this == REQUESTS || this == TRANSACTION;
    }

    public boolean hasPercentiles() {
        return isTimed() || this == BUSINESS;
    }

    /** The dimensions that the report keeps with host only by the hour. */
    List<String> notByMinuteWithHost() {
        return switch (this) {
            case TRANSACTION, EVENT -> dimensions.subList(1, dimensions.size() - 1);
            case BUSINESS -> List.of("tags");
            default -> List.of();
        };
    }

    /** Besides the percentiles. */
    public List<String> measures() {
        return switch (this) {
            case REQUESTS, TRANSACTION ->
                List.of(
                        "count",
                        "perSecond",
                        "failures",
                        "failureRate",
                        "slowRate",
                        "blocked",
                        "blockedRate",
                        "mean",
                        "min",
                        "max",
                        "sum");
            case EVENT -> List.of("count", "perSecond", "failures", "failureRate");
            case EXCEPTION, INSTANCE -> List.of("count", "perSecond");
            case DEPLOY -> List.of("count");
            case BUSINESS -> List.of("count", "perSecond", "mean", "min", "max", "sum");
            case HEARTBEAT, SERVER -> List.of("mean", "min", "max");
        };
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
