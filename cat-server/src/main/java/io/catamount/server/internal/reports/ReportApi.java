package io.catamount.server.internal.reports;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.instance.InstanceTracker;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Team;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.server.internal.plugins.PluginJar;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code /api/v1/domains}, {@code /api/v1/instances} and {@code /api/v1/reports}, with a route for each report. */
public final class ReportApi implements Api {
    private static final Param RETIRED = Param.flag(
                    "retired", "Also lists those that stopped cleanly or were replaced.")
            .byDefault(false);

    private final ServiceReports reports;
    private final InstanceTracker instances;
    private final Set<String> plugins;
    private final RetentionWatermarks watermarks;
    private final long startedMillis;
    private final Clock clock;

    record Domains(
            List<DomainName> domains,

            @Doc("Of all services, the default one first. (none) stands for those that name none.")
            List<String> environments,

            @Doc("The oldest stored report, or the server's start. " + Doc.TIME)
            long recordsBegin) {}

    record DomainName(
            String name,
            @JsonUnwrapped ServiceScope.Labels labels,

            @Doc("What answers about its environment call it: namespace/name, where the name alone would not do.")
            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            String qualifiedName,

            @Doc("The team that looks after it.") Optional<String> owner,
            Optional<String> runbookUrl) {}

    record ReportList(List<ReportInfo> reports) {}

    record ReportInfo(
            String name,
            List<String> dimensions,
            @Doc("Whether it answers without a domain.") boolean acrossDomains,
            boolean plugin) {}

    public ReportApi(
            ServiceReports reports,
            AnswerCaveats caveats,
            RetentionWatermarks watermarks,
            List<PluginJar> jars,
            Clock clock) {
        this.reports = reports;
        this.instances = new InstanceTracker(caveats);
        this.plugins = jars.stream().flatMap(jar -> jar.analyzers().stream()).collect(Collectors.toSet());
        this.watermarks = watermarks;
        this.startedMillis = clock.millis();
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/domains", Access.VIEWER, "domains", "The applications that have reports")
                .params(QueryParameters.LABELS)
                .returns("Sorted by name, and of one name the preferred first.")
                .answer(Domains.class, request -> domains(request.parameters(), request.teams()));
        routes.get(
                        "/api/v1/instances",
                        Access.VIEWER,
                        "instances",
                        "The processes heard from in the last day, and which have gone silent")
                .params(QueryParameters.SERVICES)
                .params(RETIRED)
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
                        "By default of the last hour. Any dimension can also be given as where.NAME, which may be empty."
                                + (report.equals("business") ? " One tag is tag.KEY." : ""))
                .params(ReportRequest.params(reports, report))
                .returns("Rows with the busiest first, and their total.")
                .header(Completeness.HEADER, Completeness.HEADER_DESCRIPTION)
                .header(ReportCsv.EARLIER_COMPLETENESS_HEADER, Completeness.HEADER_DESCRIPTION)
                .header(ReportCsv.ROW_COUNT_HEADER, "The rowCount of a CSV.")
                .produces(Response.JSON, schemas -> ReportSchemas.of(report, reports.dimensions(report), schemas))
                .produces("text/csv")
                .respond(request -> report(report, request));
    }

    private Domains domains(QueryParameters parameters, Teams teams) {
        ServiceSelector wanted = parameters.takeLabels("");
        ServiceDirectory services = reports.services();
        List<ServiceKey> current = reports.current(services);
        return new Domains(
                current.stream()
                        .filter(wanted::matches)
                        .map(key -> describe(key, services.nameIn(key.environment(), key), teams.ownerOf(key)))
                        .toList(),
                services.environmentsOf(current).stream()
                        .map(name -> name.isEmpty() ? ServiceKey.NONE : name)
                        .toList(),
                watermarks.recordsBegin(startedMillis));
    }

    private static DomainName describe(ServiceKey key, String shown, Optional<Team> owner) {
        return new DomainName(
                key.name(),
                ServiceScope.Labels.of(key),
                shown.equals(key.name()) ? "" : shown,
                owner.map(Team::name),
                owner.flatMap(team -> team.runbookOf(key)));
    }

    private InstanceTracker.InstanceList instances(QueryParameters parameters) {
        ServiceSelector wanted = parameters.takeServices();
        boolean retired = parameters.takeChoice(RETIRED.name(), "true", "false").equals(Optional.of("true"));
        parameters.refuseOthers();
        ServiceDirectory services = reports.services();
        return instances.of(
                services,
                ServiceScope.of(services, wanted.name(), services.choose(wanted)),
                wanted::matches,
                retired,
                clock.millis());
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
