package io.catamount.server.internal.catreports;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** One request for a CAT page: its parameters, its queries of the reports, and the caveats of their results. For one thread. */
final class CatPageRequest {
    static final String ALL = "All";

    /** A page is built in memory, at about a kilobyte a row. */
    private static final int MAX_ROWS = 50_000;

    private static final int MINUTES = 60;

    /** The kind of document: CAT's {@code op} parameter, or a model. */
    enum Op {
        VIEW,
        GRAPHS,
        HISTORY,
        MODEL
    }

    final Op op;
    final CatRange range;
    final long nowMillis;
    final String serverAddress;

    private final ServiceReports reports;
    private final Map<String, String> parameters;
    private final ServiceKey service;
    private final String domain;
    private final String allDomains;
    private final Set<Caveat> caveats = new LinkedHashSet<>();
    private boolean gotHours;
    private boolean hoursHadCalls;
    private int rowsHeld;

    CatPageRequest(
            ServiceReports reports,
            Map<String, String> parameters,
            Op op,
            long nowMillis,
            ZoneId zone,
            String serverAddress) {
        this.reports = reports;
        this.parameters = parameters;
        this.op = op;
        this.nowMillis = nowMillis;
        ServiceDirectory services = reports.services();
        Optional<String> environment = Optional.ofNullable(parameters.get("environment"));
        Optional<String> namespace = Optional.ofNullable(parameters.get("namespace"));
        service =
                services.choose(new ServiceSelector(parameters.getOrDefault("domain", "cat"), environment, namespace));
        domain = services.nameIn(service.environment(), service);
        allDomains =
                services.choose(new ServiceSelector("", environment, namespace)).toString();
        this.serverAddress = serverAddress;
        range = op == Op.HISTORY
                ? CatRange.history(parameters, nowMillis, zone)
                : CatRange.hour(parameters, nowMillis, zone);
    }

    Map<String, String> parameters() {
        return parameters;
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(parameters.get(name));
    }

    long count(String name, long otherwise) {
        String text = parameters.getOrDefault(name, Long.toString(otherwise));
        if (!text.matches("\\d{1,9}")) {
            throw new BadQueryException(name + " must be a whole number, not \"" + text + "\"");
        }
        return Long.parseLong(text);
    }

    /** As the reports' rows have it. */
    String domain() {
        return domain;
    }

    String ip() {
        return parameters.getOrDefault("ip", ALL);
    }

    boolean wants(String address) {
        return ip().equals(ALL) || ip().equals(address);
    }

    /** These filters, and the address that was asked for as one more. */
    Map<String, String> atIp(String dimension, Map<String, String> filters) {
        Map<String, String> all = new HashMap<>(filters);
        if (!ip().equals(ALL)) {
            all.put(dimension, ip());
        }
        return all;
    }

    /** The root element of a domain's report. */
    CatElement report() {
        return range.stamp(new CatElement().with("domain", domain()));
    }

    List<String> hosts(String analyzer) {
        return rows(analyzer, query(Map.of(), "host")).keys("host").toList();
    }

    ReportQuery query(Map<String, String> filters, String... by) {
        return new ReportQuery(service.toString(), range.fromMillis(), range.toMillis(), filters)
                .withRowsFor(List.of(by));
    }

    ReportQuery queryAllDomains(Map<String, String> filters, String... by) {
        return new ReportQuery(allDomains, range.fromMillis(), range.toMillis(), filters).withRowsFor(List.of(by));
    }

    CatRows rows(String analyzer, ReportQuery query) {
        return new CatRows(take(reports.query(analyzer, query), 0, row -> true));
    }

    CatRows minutes(String analyzer, ReportQuery query) {
        return minutes(analyzer, query, row -> true);
    }

    /**
     * The wanted rows of each minute of the query's range; none for a history, which has no minutes in CAT either. A series
     * would hold a point for every row and minute, however few had calls.
     */
    CatRows minutes(String analyzer, ReportQuery query, Predicate<CatRow> wanted) {
        List<CatRow> rows = new ArrayList<>();
        for (int minute = 0;
                op != Op.HISTORY && query.fromMillis() + minute * CatRange.MINUTE < query.toMillis();
                minute++) {
            long from = query.fromMillis() + minute * CatRange.MINUTE;
            ReportResult result = reports.query(analyzer, query.over(from, from + CatRange.MINUTE));
            if (result.toMillis() - result.fromMillis() == CatRange.MINUTE) {
                rows.addAll(take(result, minute, wanted));
            } else {
                gotHours = true;
                hoursHadCalls |= !result.rows().isEmpty();
                minute += MINUTES - 1;
            }
        }
        return new CatRows(rows);
    }

    /** For a page that is nothing but minutes. */
    void refuseHistory() {
        if (op == Op.HISTORY) {
            throw new BadQueryException(
                    "this page has no op=history; ask for one hour at a time, with date=yyyyMMddHH");
        }
    }

    private List<CatRow> take(ReportResult result, int minute, Predicate<CatRow> wanted) {
        caveats.addAll(result.caveats());
        List<CatRow> rows = result.rows().stream()
                .map(fields -> new CatRow(fields, minute))
                .filter(wanted)
                .toList();
        rowsHeld += rows.size();
        if (rowsHeld > MAX_ROWS) {
            throw new BadQueryException(
                    "the page would have over " + MAX_ROWS + " rows; ask for one ip or type, or use /api/v1/reports");
        }
        return rows;
    }

    /** Of all that has been queried so far. */
    Completeness completeness() {
        return AnswerCaveats.ofCatPage(List.copyOf(caveats), gotHours, hoursHadCalls);
    }
}
