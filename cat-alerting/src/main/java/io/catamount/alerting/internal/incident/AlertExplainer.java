package io.catamount.alerting.internal.incident;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.alerting.internal.evaluation.RowSelector;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.analyzers.internal.deploys.RolloutFinder;
import io.catamount.analyzers.internal.deploys.RolloutJudge;
import io.catamount.analyzers.internal.diagnosis.Cause;
import io.catamount.analyzers.internal.diagnosis.ComparedRanges;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.diagnosis.Evidence;
import io.catamount.analyzers.internal.profile.ProfileQuery;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.report.ReportQuery;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the likely causes of an alert in the diagnosis of its environment, and links to its chart and a trace. For one thread. */
public final class AlertExplainer {
    private static final Logger LOG = LoggerFactory.getLogger(AlertExplainer.class);
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final int MAX_FINDINGS = 3;
    private static final String OF_THE_TIME = "% of the sampled time is in ";

    /** All the alerts of a minute share one diagnosis, of so many minutes up to it. */
    private static final long WINDOW_MILLIS = 5 * MINUTE;

    /** When much fires at once, the notifications must not wait for all of it to be explained. */
    private static final long BUDGET_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final ServiceReports reports;
    private final Diagnoser diagnoser;
    private final String consoleUrl;
    private final Clock clock;
    final Supplier<Teams> teams;
    private final Map<List<Object>, List<Cause>> answers = new HashMap<>();
    private long spentNanos;
    private @Nullable ServiceDirectory services;

    /** {@code cause} is the id of the first finding's cause, if that is of the kind that the alert measures. */
    record Explanation(
            List<String> findings,
            @Nullable String cause,
            @Nullable String traceUrl) {}

    /** The console's URL ends in a slash. */
    public AlertExplainer(
            ServiceReports reports, Diagnoser diagnoser, Supplier<Teams> teams, String consoleUrl, Clock clock) {
        this.teams = teams;
        this.reports = reports;
        this.diagnoser = diagnoser;
        this.consoleUrl = consoleUrl;
        this.clock = clock;
    }

    public void startRound() {
        answers.clear();
        services = null;
        spentNanos = 0;
    }

    /** Of an alert that fired at one time, by the minutes up to another. It has no findings if the round has had its time. */
    Explanation explain(
            RuleSource source,
            String measure,
            String domain,
            Map<String, String> values,
            long firedMillis,
            long toMillis,
            @Nullable String traceId) {
        ServiceKey service = ServiceKey.parse(domain);
        long fromMillis = firedMillis - WINDOW_MILLIS;
        Predicate<Cause> fits =
                cause -> cause.evidence().stream().anyMatch(one -> isMeasuredBy(source, measure, one.kind()));
        ComparedRanges ranges =
                new ComparedRanges(service.environment(), fromMillis - HOUR, fromMillis, fromMillis, toMillis);
        Visibility audience = teams.get().audienceOf(service);
        Function<Visibility, List<Cause>> causesFor = visibility -> source == RuleSource.SERVER
                ? List.of()
                : causesIn(ranges, visibility).stream()
                        .filter(cause -> cause.concerns(service))
                        .sorted(Comparator.comparing(cause -> !fits.test(cause)))
                        .toList();
        // A team's alert quotes only its own traces. The whole fleet's still tell which other service to call.
        List<Cause> causes = causesFor.apply(audience);
        Optional<Cause> elsewhere = causesFor.apply(Visibility.ALL).stream()
                .limit(1)
                .filter(cause -> !audience.allows(cause.key()))
                .findFirst();
        Optional<Cause> first = causes.stream().findFirst();
        Optional<Evidence> shown = first.map(cause -> cause.evidence().get(0))
                .filter(evidence -> traceId == null && evidence.traceId() != null);
        Map<String, String> focus = shown.map(TraceFocusParameters::ofEvidence)
                .orElseGet(() -> TraceFocusParameters.ofRule(
                        source, measure, domain, rowOf(source, domain, values, fromMillis, toMillis)));
        String trace = shown.map(Evidence::traceId).orElse(traceId);
        if (trace != null) {
            focus.putAll(parametersOf(service));
            focus.put("id", trace);
        }
        return new Explanation(
                Stream.of(
                                source == RuleSource.DEPLOY
                                        ? regressionsOf(service, values, toMillis)
                                        : Stream.<String>empty(),
                                elsewhere.stream()
                                        .map(cause -> cause.domain() + ": The cause lies in this service"
                                                + teams.get()
                                                        .ownerOf(cause.key())
                                                        .map(team -> ", of the team " + team.name())
                                                        .orElse("")
                                                + "."),
                                causes.stream().map(cause -> cause.domain() + ": " + cause.summary()),
                                causes.stream().noneMatch(fits)
                                                && source != RuleSource.DEPLOY
                                                && isMeasuredBy(source, measure, Evidence.Kind.SLOWER)
                                        ? costliestMethod(
                                                service,
                                                rowOf(source, domain, values, fromMillis, toMillis),
                                                fromMillis,
                                                toMillis)
                                        : Stream.<String>empty())
                        .flatMap(sentences -> sentences)
                        .limit(MAX_FINDINGS)
                        .toList(),
                elsewhere.or(() -> first).filter(fits).map(Cause::id).orElse(null),
                trace == null ? null : link("trace", focus));
    }

    /** Whether a finding only quotes a profile, so that a later diagnosis may still do better. */
    static boolean namesNoCause(String finding) {
        return finding.contains(OF_THE_TIME);
    }

    /** For what has always been slow, or has no past to compare with. */
    private Stream<String> costliestMethod(
            ServiceKey service, Map<String, String> row, long fromMillis, long toMillis) {
        return withinBudget(() ->
                        diagnoser.profiler().costliest(ProfileQuery.of(service, fromMillis, toMillis, row, false)))
                .flatMap(method -> method)
                .stream()
                .map(method -> service.name() + ": " + Math.round(100 * method.share()) + OF_THE_TIME
                        + method.describe() + ".");
    }

    private static boolean isMeasuredBy(RuleSource source, String measure, Evidence.Kind kind) {
        boolean isFailure = kind == Evidence.Kind.FAILURES || kind == Evidence.Kind.EXCEPTIONS;
        return switch (source) {
            case REQUESTS, TRANSACTION ->
                measure.startsWith("failure")
                        ? isFailure
                        : measure.matches("count|perSecond")
                                ? kind == Evidence.Kind.TRAFFIC_STOPPED
                                : !measure.startsWith("blocked") && kind.isAboutTime();
            case EXCEPTION -> isFailure;
            case INSTANCE -> kind == Evidence.Kind.TRAFFIC_STOPPED;
            case DEPLOY -> true;
            case EVENT, HEARTBEAT, BUSINESS, SERVER -> false;
        };
    }

    private Stream<String> regressionsOf(ServiceKey service, Map<String, String> values, long toMillis) {
        return new RolloutFinder(reports)
                .in(service, toMillis - RolloutJudge.JUDGED_MILLIS, toMillis).stream()
                        .filter(rollout -> rollout.version().equals(values.getOrDefault("version", rollout.version())))
                        .flatMap(rollout -> new RolloutJudge(reports).judge(rollout, toMillis).regressions().stream())
                        .limit(MAX_FINDINGS - 1)
                        .map(regression -> service.name() + ": " + regression.summary());
    }

    String chartUrl(RuleSource source, String domain, Map<String, String> values, long fromMillis, long toMillis) {
        Map<String, String> view = new LinkedHashMap<>();
        if (source != RuleSource.SERVER) {
            view.putAll(parametersOf(ServiceKey.parse(domain)));
            view.putAll(source.fixedFilters);
            view.putAll(rowOf(source, domain, values, fromMillis, toMillis));
        }
        view.put("from", Long.toString(fromMillis - HOUR));
        view.put("to", Long.toString(toMillis + HOUR / 2));
        return link(source.page, view);
    }

    /** A rule on {@code POST /pay} is about the row {@code /pay}, unless the service has a transaction of that very name. */
    private Map<String, String> rowOf(
            RuleSource source, String domain, Map<String, String> values, long fromMillis, long toMillis) {
        String name = values.getOrDefault("name", "");
        if (source != RuleSource.TRANSACTION
                || !RowSelector.beginsWithAMethod(name)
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

    private List<Cause> causesIn(ComparedRanges ranges, Visibility visibility) {
        return answers.computeIfAbsent(
                List.of(ranges, visibility),
                absent -> withinBudget(() -> visibility
                                .call(() -> diagnoser.diagnose(ranges, Duration.ofNanos(BUDGET_NANOS)))
                                .causes())
                        .orElse(List.of()));
    }

    private <T> Optional<T> withinBudget(Supplier<T> question) {
        long start = clock.nanos();
        try {
            return spentNanos <= BUDGET_NANOS ? Optional.of(question.get()) : Optional.empty();
        } catch (RuntimeException e) {
            LOG.warn("An alert goes without its causes for now: {}", e.toString());
            return Optional.empty();
        } finally {
            spentNanos += clock.nanos() - start;
        }
    }

    private String link(String page, Map<String, String> parameters) {
        return consoleUrl + "#/" + page + "?"
                + parameters.entrySet().stream()
                        .map(one -> one.getKey() + "=" + URLEncoder.encode(one.getValue(), UTF_8))
                        .collect(Collectors.joining("&"));
    }
}
