package io.catamount.analyzers.internal.services;

import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Leaves out of every report what the thread's {@link Visibility} does not allow. All that reads reports for a request reads through it. */
public record VisibleReports(Reports reports) implements Reports {
    private static final String KIND = "kind";
    private static final String CALLER = "caller";
    private static final String CALLEE = "callee";
    private static final String CONSUMER = "consumer";
    private static final Predicate<String> NOTHING = new ServiceReports.AnyOf(Set.of());

    // Records, as answers are cached by their conditions.
    private record Allowed(Visibility visibility) implements Predicate<String> {
        @Override
        public boolean test(String domain) {
            return visibility.allows(domain);
        }
    }

    private record Both(Predicate<String> one, Predicate<String> other) implements Predicate<String> {
        @Override
        public boolean test(String value) {
            return one.test(value) && other.test(value);
        }
    }

    @Override
    public ReportResult query(String analyzer, ReportQuery query) {
        Visibility visibility = Visibility.current();
        if (visibility.isAll()) {
            return reports.query(analyzer, query);
        }
        if (!ReportQuery.isAll(query.domain())) {
            return !visibility.allows(query.domain())
                    ? reports.query(analyzer, query.where("host", NOTHING))
                    : analyzer.equals("cross") ? withoutOthersNames(query, visibility) : reports.query(analyzer, query);
        }
        Allowed allowed = new Allowed(visibility);
        return switch (analyzer) {
            case "dependency" -> edgesOf(query, allowed);
            case "storage" -> reports.query(analyzer, narrowed(query, CALLER, allowed));
            default ->
                reports.query(
                        analyzer,
                        dimensions(analyzer).contains("domain")
                                ? narrowed(query, "domain", allowed)
                                : query.where("host", NOTHING));
        };
    }

    private static ReportQuery narrowed(ReportQuery query, String dimension, Predicate<String> condition) {
        String value = query.filters().get(dimension);
        Predicate<String> given = query.conditions()
                .getOrDefault(
                        dimension,
                        value == null ? condition : new ServiceReports.AnyOf(Set.of(KeyLength.shorten(value))));
        return query.where(dimension, new Both(given, condition));
    }

    /** The total is of the edges that leave the visible services. A map also gets the rows of those that lead to them. */
    private ReportResult edgesOf(ReportQuery query, Allowed allowed) {
        ReportResult leaving = reports.query(
                "dependency",
                narrowed(
                        narrowed(query, CALLER, allowed),
                        KIND,
                        new ServiceReports.AnyOf(Set.of("service", "address", "database", "cache", "queue"))));
        if (!leaving.by().equals(List.of(KIND, CALLER, CALLEE))) {
            return leaving;
        }
        ReportResult coming = reports.query(
                "dependency",
                narrowed(
                        narrowed(query, CALLEE, allowed), KIND, new ServiceReports.AnyOf(Set.of("service", CONSUMER))));
        Set<List<String>> seen = new HashSet<>();
        return withRows(
                leaving,
                Stream.concat(leaving.rows().stream(), coming.rows().stream())
                        .filter(row -> seen.add(keyOf(row, leaving.by())))
                        .toList());
    }

    /** Both ends file their names and hosts in a cross report. A row stays if a visible end has filed under its key. */
    private ReportResult withoutOthersNames(ReportQuery query, Visibility visibility) {
        ReportResult whole = reports.query("cross", query);
        List<String> named = whole.by().stream()
                .filter(dimension -> !dimension.equals(CALLER) && !dimension.equals(CALLEE))
                .toList();
        if (named.isEmpty()) {
            return whole;
        }
        Set<List<String>> own = reports
                .query(
                        "cross",
                        query.withDomainNames(UnaryOperator.identity())
                                .withRowsFor(Stream.concat(Stream.of(CALLER, CALLEE), named.stream())
                                        .toList()))
                .rows()
                .stream()
                .filter(row -> (row.get("client") != null && visibility.allows(String.valueOf(row.get(CALLER))))
                        || (row.get("server") != null && visibility.allows(String.valueOf(row.get(CALLEE)))))
                .map(row -> keyOf(row, named))
                .collect(Collectors.toSet());
        return withRows(
                whole,
                whole.rows().stream()
                        .filter(row -> own.contains(keyOf(row, named)))
                        .toList());
    }

    private static List<String> keyOf(Map<String, @Nullable Object> row, List<String> dimensions) {
        return dimensions.stream()
                .map(dimension -> String.valueOf(row.get(dimension)))
                .toList();
    }

    private static ReportResult withRows(ReportResult result, List<Map<String, @Nullable Object>> rows) {
        return new ReportResult(
                result.fromMillis(),
                result.toMillis(),
                result.by(),
                rows,
                result.total(),
                result.series(),
                result.caveats());
    }

    @Override
    public List<String> names() {
        return reports.names();
    }

    @Override
    public boolean isAcrossDomains(String analyzer) {
        return reports.isAcrossDomains(analyzer);
    }

    @Override
    public List<String> dimensions(String analyzer) {
        return reports.dimensions(analyzer);
    }

    /** All of them, since shared maps and traces name other teams' services. {@link ServiceDirectory} lists the visible ones. */
    @Override
    public List<String> domains() {
        return reports.domains();
    }
}
