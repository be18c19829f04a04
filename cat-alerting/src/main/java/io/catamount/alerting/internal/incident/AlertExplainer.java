package io.catamount.alerting.internal.incident;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.alerting.internal.evaluation.RowSelector;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.analyzers.internal.changes.Changes;
import io.catamount.analyzers.internal.changes.Finding;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.ReportQuery;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the likely causes of an alert with "what changed?", and links to its chart and a trace. For one thread. */
public final class AlertExplainer {
    private static final Logger LOG = LoggerFactory.getLogger(AlertExplainer.class);
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final int MAX_FINDINGS = 3;
    private static final int MAX_HOPS = 4;

    /** When much fires at once, the notifications must not wait for all of it to be explained. */
    private static final long BUDGET_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final ServiceReports reports;
    private final Changes changes;
    private final String consoleUrl;
    private final Clock clock;
    private final Map<Query, List<Finding>> answers = new HashMap<>();
    private long spentNanos;
    private @Nullable ServiceDirectory services;

    /** The deepest cause comes first. */
    record Explanation(
            List<String> findings,
            String chartUrl,
            @Nullable String traceUrl) {}

    private record Query(String domain, long fromMillis, long toMillis) {}

    /** The console's URL ends in a slash. */
    public AlertExplainer(ServiceReports reports, String consoleUrl, Clock clock) {
        this.reports = reports;
        this.changes = new Changes(reports);
        this.consoleUrl = consoleUrl;
        this.clock = clock;
    }

    public void startRound() {
        answers.clear();
        services = null;
        spentNanos = 0;
    }

    Explanation explain(
            RuleSource source,
            String measure,
            String domain,
            Map<String, String> values,
            long fromMillis,
            long toMillis,
            @Nullable String traceId) {
        List<String> sentences = new ArrayList<>();
        String trace = traceId;
        Map<String, String> row =
                source == RuleSource.TRANSACTION ? withMethodApart(values, domain, fromMillis, toMillis) : values;
        Map<String, String> focus = TraceFocusParameters.ofRule(source, measure, domain, row);
        Set<String> visited = new HashSet<>();
        // A chain of callees that is begun is followed to its end, as its first hops alone would blame the wrong
        // service.
        boolean hasTime = spentNanos <= BUDGET_NANOS || answers.containsKey(new Query(domain, fromMillis, toMillis));
        for (String next = source == RuleSource.SERVER || !hasTime ? null : domain;
                next != null && visited.size() < MAX_HOPS && visited.add(next); ) {
            String examined = next;
            List<Finding> findings = findings(new Query(examined, fromMillis, toMillis));
            List<Finding> causes = findings.stream()
                    .filter(finding -> finding.worse() && finding.explainedBy() == null)
                    .toList();
            sentences.addAll(
                    0,
                    causes.stream()
                            .limit(MAX_FINDINGS - 1)
                            .map(cause -> ServiceKey.parse(examined).name() + ": " + cause.summary())
                            .toList());
            if (trace == null && !causes.isEmpty()) {
                trace = causes.get(0).traceId();
                focus = TraceFocusParameters.ofFinding(causes.get(0), examined);
            }
            next = causes.isEmpty() ? null : calleeBehind(findings, ServiceKey.parse(examined));
        }
        Map<String, String> view = new LinkedHashMap<>();
        if (source != RuleSource.SERVER) {
            view.putAll(parametersOf(ServiceKey.parse(domain)));
            view.putAll(source.fixedFilters);
            view.putAll(row);
        }
        view.put("from", Long.toString(fromMillis - HOUR));
        view.put("to", Long.toString(toMillis + HOUR / 2));
        if (trace != null) {
            focus.putAll(parametersOf(ServiceKey.parse(domain)));
            focus.put("id", trace);
        }
        return new Explanation(
                sentences.stream().limit(MAX_FINDINGS).toList(),
                link(source.page, view),
                trace == null ? null : link("trace", focus));
    }

    /** A rule on {@code POST /pay} is about the row {@code /pay}, unless the service has a transaction of that very name. */
    private Map<String, String> withMethodApart(
            Map<String, String> values, String domain, long fromMillis, long toMillis) {
        String name = values.getOrDefault("name", "");
        if (!RowSelector.beginsWithAMethod(name)
                || !reports.query("transaction", new ReportQuery(domain, fromMillis, toMillis, Map.of("name", name)))
                        .rows()
                        .isEmpty()) {
            return values;
        }
        Map<String, String> apart = new TreeMap<>(values);
        apart.put("httpMethod", name.substring(0, name.indexOf(' ')));
        apart.put("name", name.substring(name.indexOf(' ') + 1));
        return apart;
    }

    /** The service to examine next: the callee, if the first cause is a call to another service or shows up as one. */
    private @Nullable String calleeBehind(List<Finding> findings, ServiceKey caller) {
        return Stream.concat(
                        findings.stream().limit(1),
                        findings.stream().filter(finding -> Objects.equals(finding.explainedBy(), 0)))
                .filter(finding -> "service".equals(finding.subject().get("kind")))
                .findFirst()
                .map(finding -> finding.subject().get("callee"))
                .map(callee -> services().peerIn(caller.environment(), callee).toString())
                .orElse(null);
    }

    private ServiceDirectory services() {
        if (services == null) {
            services = reports.services();
        }
        return services;
    }

    /** What a link to the console says of a service. */
    private Map<String, String> parametersOf(ServiceKey service) {
        Map<String, String> parameters = new LinkedHashMap<>();
        parameters.put("service", services().nameIn(service.environment(), service));
        if (services().all().stream().anyMatch(any -> !any.environment().isEmpty())) {
            parameters.put("environment", service.environment().isEmpty() ? ServiceKey.NONE : service.environment());
        }
        return parameters;
    }

    private List<Finding> findings(Query query) {
        List<Finding> known = answers.get(query);
        if (known != null) {
            return known;
        }
        long start = clock.nanos();
        List<Finding> findings = List.of();
        try {
            findings = changes.explain(
                            query.domain(),
                            query.fromMillis() - HOUR,
                            query.fromMillis(),
                            query.fromMillis(),
                            query.toMillis())
                    .findings();
        } catch (RuntimeException e) {
            LOG.warn("An alert goes without its causes: {}", e.toString());
        }
        spentNanos += clock.nanos() - start;
        answers.put(query, findings);
        return findings;
    }

    private String link(String page, Map<String, String> parameters) {
        return consoleUrl + "#/" + page + "?"
                + parameters.entrySet().stream()
                        .map(one -> one.getKey() + "=" + URLEncoder.encode(one.getValue(), UTF_8))
                        .collect(Collectors.joining("&"));
    }
}
