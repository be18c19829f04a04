package io.catamount.server.internal.reports;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.table.RetentionWatermarks;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.plugins.PluginJar;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code /api/v1/domains} and {@code /api/v1/reports}. */
public final class ReportApi implements Api {
    private final Reports reports;
    private final Set<String> plugins;
    private final RetentionWatermarks horizons;
    private final long startedMillis;
    private final Clock clock;

    public ReportApi(Reports reports, RetentionWatermarks horizons, List<PluginJar> jars, Clock clock) {
        this.horizons = horizons;
        this.startedMillis = clock.millis();
        this.plugins = jars.stream().flatMap(jar -> jar.analyzers().stream()).collect(Collectors.toSet());
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query(
                "/api/v1/domains",
                Access.VIEWER,
                call -> new Json()
                        .with("domains", named(reports.domains()))
                        .with("recordsBegin", horizons.recordsBegin(startedMillis)));
        routes.query(
                "/api/v1/reports",
                Access.VIEWER,
                call -> new Json()
                        .with(
                                "reports",
                                reports.names().stream().map(this::describe).toList()));
        routes.query("/api/v1/reports/:analyzer", Access.VIEWER, this::report);
    }

    private static List<Json> named(List<String> names) {
        return names.stream().map(name -> new Json().with("name", name)).toList();
    }

    private Json describe(String report) {
        return new Json()
                .with("name", report)
                .with("dimensions", reports.dimensions(report))
                .with("acrossDomains", reports.isAcrossDomains(report))
                .with("plugin", plugins.contains(report));
    }

    private Response report(RoutingContext call) {
        String analyzer = call.pathParam("analyzer");
        if (!reports.names().contains(analyzer)) {
            throw new ProblemException(
                    404,
                    "There is no report named \"" + analyzer + "\". There are: " + String.join(", ", reports.names()));
        }
        QueryParameters parameters = new QueryParameters(call);
        boolean csv = parameters
                .takeChoice("format", "json", "csv")
                .map("csv"::equals)
                .orElseGet(() -> prefersCsv(call));
        ReportRequest request = ReportRequest.take(parameters, reports, analyzer, clock.millis());
        if (csv && !request.trend().isEmpty()) {
            throw new ProblemException(400, "A CSV has no trend. Use series=rows.");
        }
        ReportAnswer answer = new ReportAnswer(reports, request);
        return csv ? new ReportCsv(request, answer).reply() : answer.json();
    }

    private static boolean prefersCsv(RoutingContext call) {
        return call.parsedHeaders().accept().stream()
                .filter(type -> type.weight() > 0)
                .map(type -> type.value().strip().toLowerCase(Locale.ROOT))
                .filter(Set.of("text/csv", "application/json")::contains)
                .findFirst()
                .equals(Optional.of("text/csv"));
    }
}
