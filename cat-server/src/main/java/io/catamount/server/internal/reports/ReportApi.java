package io.catamount.server.internal.reports;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.heartbeat.InstanceTracker;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Reports;
import io.catamount.server.internal.plugins.PluginJar;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code /api/v1/domains}, {@code /api/v1/instances} and {@code /api/v1/reports}, with a route for each report. */
public final class ReportApi implements Api {
    private final Reports reports;
    private final InstanceTracker instances;
    private final Set<String> plugins;
    private final RetentionWatermarks watermarks;
    private final long startedMillis;
    private final Clock clock;

    record Domains(
            List<DomainName> domains,

            @Doc("The oldest stored report, or the server's start. " + Doc.TIME)
            long recordsBegin) {}

    record DomainName(String name) {}

    record ReportList(List<ReportInfo> reports) {}

    record ReportInfo(
            String name,
            List<String> dimensions,
            @Doc("Whether it answers without a domain.") boolean acrossDomains,
            boolean plugin) {}

    public ReportApi(AnswerCaveats caveats, RetentionWatermarks watermarks, List<PluginJar> jars, Clock clock) {
        this.reports = caveats.reports();
        this.instances = new InstanceTracker(caveats);
        this.plugins = jars.stream().flatMap(jar -> jar.analyzers().stream()).collect(Collectors.toSet());
        this.watermarks = watermarks;
        this.startedMillis = clock.millis();
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/domains", Access.VIEWER, "domains", "The applications that have reports")
                .returns("Sorted by name.")
                .answer(Domains.class, request -> domains());
        routes.get(
                        "/api/v1/instances",
                        Access.VIEWER,
                        "instances",
                        "The hosts heard from in the last day, and which have gone silent")
                .params(QueryParameters.ANY_DOMAIN)
                .returns("By domain and host.")
                .answer(InstanceTracker.InstanceList.class, request -> instances(request.parameters()));
        routes.get("/api/v1/reports", Access.VIEWER, "reports", "The reports that this server keeps")
                .returns("Sorted by name.")
                .answer(
                        ReportList.class,
                        request -> new ReportList(
                                reports.names().stream().map(this::info).toList()));
        reports.names().forEach(report -> mount(routes, report));
        routes.get("/api/v1/reports/:name", Access.VIEWER, "unknownReport", "Lists the reports in a 404")
                .undocumented()
                .respond(request -> {
                    throw new ProblemException(
                            404,
                            "There is no report named \"" + request.pathParam("name") + "\". There are: "
                                    + String.join(", ", reports.names()));
                });
    }

    private void mount(RouteRegistry routes, String report) {
        routes.get("/api/v1/reports/" + report, Access.VIEWER, "report-" + report, "The " + report + " report")
                .describe(
                        "By default of the last hour. Any dimension can also be given as where.NAME, which may be empty.")
                .params(ReportRequest.params(reports, report))
                .returns("Rows with the busiest first, and their total.")
                .header(Completeness.HEADER, Completeness.HEADER_DESCRIPTION)
                .header(ReportCsv.EARLIER_COMPLETENESS_HEADER, Completeness.HEADER_DESCRIPTION)
                .header(ReportCsv.ROW_COUNT_HEADER, "The rowCount of a CSV.")
                .produces(Response.JSON, schemas -> ReportSchemas.of(report, reports.dimensions(report), schemas))
                .produces("text/csv")
                .respond(request -> report(report, request));
    }

    private Domains domains() {
        return new Domains(
                reports.domains().stream().map(DomainName::new).toList(), watermarks.recordsBegin(startedMillis));
    }

    private InstanceTracker.InstanceList instances(QueryParameters parameters) {
        String domain = parameters.take(QueryParameters.ANY_DOMAIN).orElse(ReportQuery.ALL_DOMAINS);
        parameters.refuseOthers();
        return instances.of(domain, clock.millis());
    }

    private ReportInfo info(String report) {
        return new ReportInfo(
                report, reports.dimensions(report), reports.isAcrossDomains(report), plugins.contains(report));
    }

    private Response report(String report, ApiRequest request) {
        QueryParameters parameters = request.parameters();
        boolean csv =
                parameters.takeChoice(ReportRequest.FORMAT).map("csv"::equals).orElseGet(() -> prefersCsv(request));
        ReportRequest asked = ReportRequest.take(parameters, reports, report, clock.millis());
        if (csv && !asked.trend().isEmpty()) {
            throw new ProblemException(400, "A CSV has no trend. Use series=rows.");
        }
        ReportRows rows = new ReportRows(reports, asked);
        return csv ? new ReportCsv(asked, rows).response() : Response.json(rows.answer());
    }

    private static boolean prefersCsv(ApiRequest request) {
        return request.context().parsedHeaders().accept().stream()
                .filter(type -> type.weight() > 0)
                .map(type -> type.value().strip().toLowerCase(Locale.ROOT))
                .filter(Set.of("text/csv", Response.JSON)::contains)
                .findFirst()
                .equals(Optional.of("text/csv"));
    }
}
