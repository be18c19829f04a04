package io.catamount.alerting.internal.evaluation;

import static io.catamount.alerting.internal.evaluation.KeySeries.HOUR_MINUTES;

import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.analyzers.internal.instance.InstanceHistory;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where rules get their numbers: reads the reports for one round of evaluation, or for one back-test. For one thread. */
public final class MetricSource {
    static final long MINUTE = 60_000;

    private static final int MAX_SHARED_MINUTES = 15;
    private static final int MAX_TABLES_KEPT = 64;

    /** Caveats that leave a minute usable: caps are checked row by row, and sampled data is evaluated as it is. */
    private static final Set<Caveat.Reason> HARMLESS =
            Set.of(Caveat.Reason.CAPPED, Caveat.Reason.UNATTRIBUTED, Caveat.Reason.SAMPLED_SOURCE);

    private final ServiceReports reports;
    private final ServerMetricSource server;
    private final boolean shared;
    private @Nullable ServiceDirectory services;

    /** By service and minute. A deploy has the rules ask about many hosts of one. */
    private final Map<List<Object>, InstanceHistory> instances = new HashMap<>();

    /** Rules come domain by domain, so the latest few tables are all that is asked for again. */
    private final Map<TableKey, MinuteTable> tables = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<TableKey, MinuteTable> eldest) {
            return size() > MAX_TABLES_KEPT;
        }
    };

    /**
     * One minute of the rows that a rule selects.
     *
     * @param samples by key. A key without calls has none
     * @param capped whether a key without a sample may have had calls even so
     * @param doubt why calls may be missing, or null if none are
     */
    record Minute(
            Map<List<String>, RuleMeasurement> samples,
            boolean capped,
            @Nullable String doubt) {}

    private record TableKey(
            String report,
            String domain,
            Map<String, String> filters,
            List<String> by,
            boolean withoutProbes,
            long fromMinute,
            long toMinute) {}

    /** With {@code shared}, the latest minutes are read whole and once, however many rules pick from them. */
    public MetricSource(ServiceReports reports, ServerMetricSource server, boolean shared) {
        this.reports = reports;
        this.server = server;
        this.shared = shared;
    }

    /** What a pattern is tried against. */
    ServiceDirectory services() {
        if (services == null) {
            services = reports.services();
        }
        return services;
    }

    /** Whether calls are missing from a service, or from one host of it, only because they have moved elsewhere. */
    boolean hasMoved(String domain, @Nullable String host, long minute) {
        instances.keySet().removeIf(key -> !key.get(1).equals(minute));
        ServiceKey service = ServiceKey.parse(domain);
        long endMillis = (minute + 1) * MINUTE;
        return reports.isMoving(services(), service, endMillis)
                || (host != null
                        && Stream.concat(Stream.of(service), services().predecessorsOf(service).stream())
                                .anyMatch(key -> instances
                                        .computeIfAbsent(
                                                List.of(key, minute),
                                                absent -> new InstanceHistory(
                                                        reports.engine(), services(), key, endMillis))
                                        .isRetired(host)));
    }

    /** One for each minute of the range, which is half-open. Minutes are counted from the epoch. */
    List<Minute> read(RowSelector selector, String domain, long fromMinute, long toMinute) {
        RuleSource source = selector.source;
        if (source == RuleSource.SERVER) {
            return server.read(selector, fromMinute, toMinute);
        }
        if (source == RuleSource.DEPLOY) {
            return new DeployMetricSource(reports).read(selector, ServiceKey.parse(domain), fromMinute, toMinute);
        }
        Map<String, String> filters = new HashMap<>(source.fixedFilters);
        if (!shared || toMinute - fromMinute > MAX_SHARED_MINUTES) {
            filters.putAll(selector.exactFilters);
        }
        List<Minute> minutes = new ArrayList<>();
        for (long from = fromMinute; from < toMinute; from += HOUR_MINUTES) {
            TableKey query = new TableKey(
                    source.report,
                    domain,
                    filters,
                    selector.dimensions,
                    selector.leavesOutProbes(),
                    from,
                    Math.min(toMinute, from + HOUR_MINUTES));
            minutes.addAll(table(query).pick(selector));
        }
        return minutes;
    }

    /** Whether trees of this minute may still be on their way into the reports. */
    public boolean isCountingBehind(long minute) {
        ReportQuery query = new ReportQuery(ReportLimits.OVERFLOW, minute * MINUTE, (minute + 1) * MINUTE, Map.of())
                .minuteByMinute(new MinuteTable(minute, 1, 0));
        try {
            return Stream.of(RuleSource.values())
                    .filter(source -> source != RuleSource.SERVER && source != RuleSource.DEPLOY)
                    .flatMap(source -> reports.query(source.report, query).caveats().stream())
                    .anyMatch(caveat ->
                            caveat.reason() == Caveat.Reason.LAGGING || caveat.reason() == Caveat.Reason.UNREACHABLE);
        } catch (StoreException e) {
            return true;
        }
    }

    /** Whether anything at all came from the domain in a minute, or from one host of it. */
    boolean isAlive(String domain, @Nullable String host, long minute) {
        // A back-test asks about minute after minute.
        long from = shared ? minute : minute - minute % HOUR_MINUTES;
        long to = shared ? minute + 1 : from + HOUR_MINUTES;
        return Stream.of(RuleSource.TRANSACTION, RuleSource.INSTANCE, RuleSource.EVENT, RuleSource.BUSINESS)
                .anyMatch(source -> table(new TableKey(
                                source.report, domain, source.fixedFilters, List.of("host"), false, from, to))
                        .has(host == null ? null : List.of(host), minute));
    }

    /** Whether the domain was reporting an hour before this minute, and had no such key in so many days before it. */
    boolean isNew(RowSelector selector, String domain, List<String> key, long minute, int days) {
        long until = minute * MINUTE;
        long since =
                until - until % (HOUR_MINUTES * MINUTE) - Duration.ofDays(days).toMillis();
        Map<String, String> filters = new HashMap<>(selector.source.fixedFilters);
        filters.putAll(selector.valuesUnder(key));
        ReportResult seen = reports.query(selector.source.report, new ReportQuery(domain, since, until, filters));
        // Where imported calls cannot be told by this key, only the server's own time counts as reporting.
        boolean hidden = seen.caveats().stream().anyMatch(caveat -> caveat.reason() == Caveat.Reason.NOT_IMPORTED);
        ReportQuery earlier = new ReportQuery(domain, since, until - HOUR_MINUTES * MINUTE, Map.of());
        return countOf(seen) == 0
                && countOf(reports.query(hidden ? "top" : RuleSource.TRANSACTION.report, earlier)) > 0;
    }

    private static double countOf(ReportResult result) {
        return RuleMeasurement.of(result.total()).count();
    }

    private MinuteTable table(TableKey query) {
        MinuteTable table = tables.get(query);
        if (table == null) {
            table = new MinuteTable(
                    query.fromMinute(),
                    (int) (query.toMinute() - query.fromMinute()),
                    query.by().size());
            fill(table, query, query.fromMinute(), query.toMinute());
            tables.put(query, table);
        }
        return table;
    }

    /** Caveats are about a whole range. So one that has any is halved, until each minute has only its own. */
    private void fill(MinuteTable table, TableKey query, long fromMinute, long toMinute) {
        // With no dimension the report would choose some, so it is given its coarsest, which the table sums over.
        List<String> by =
                query.by().isEmpty() ? reports.dimensions(query.report()).subList(0, 1) : query.by();
        table.clear(fromMinute, toMinute);
        ReportQuery minutes = new ReportQuery(query.domain(), fromMinute * MINUTE, toMinute * MINUTE, query.filters())
                .withRowsFor(by)
                .minuteByMinute(table);
        ReportResult result =
                reports.query(query.report(), query.withoutProbes() ? minutes.where("name", new NoProbe()) : minutes);
        Optional<Caveat.Reason> doubt = result.caveats().stream()
                .map(Caveat::reason)
                .filter(reason -> reason.callsMissing() && !HARMLESS.contains(reason))
                .findFirst();
        if (doubt.isEmpty()) {
            return;
        }
        if (toMinute - fromMinute == 1 || table.isAllInDoubt(fromMinute, toMinute)) {
            table.doubt(fromMinute, toMinute, doubt.get().label());
            return;
        }
        long middle = (fromMinute + toMinute) / 2;
        fill(table, query, fromMinute, middle);
        fill(table, query, middle, toMinute);
    }
}
