package io.catamount.server.internal.jaeger;

import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteBuilder;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** The routes under {@code /jaeger/api}. */
public final class JaegerApi implements Api {
    private static final long OPERATIONS_MILLIS = Duration.ofDays(7).toMillis();
    private static final long DEPENDENCIES_MILLIS = Duration.ofDays(1).toMillis();
    private static final Param SERVICE =
            Param.text("service", "As /jaeger/api/services names it.").example("shop");

    private final TraceReader traces;
    private final LongFunction<NameRules> rules;
    private final ServiceReports reports;
    private final AnswerCaveats caveats;
    private final Clock clock;

    private record JaegerOperation(String name, String spanKind) {}

    private record JaegerDependency(String parent, String child, long callCount) {}

    /** The rules are those for trees received at a given time. */
    public JaegerApi(
            TraceReader traces,
            LongFunction<NameRules> rules,
            ServiceReports reports,
            AnswerCaveats caveats,
            Clock clock) {
        this.traces = traces;
        this.rules = rules;
        this.reports = reports;
        this.caveats = caveats;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        route(routes, "services", "jaegerServices", "Jaeger's list of services", String.class)
                .describe("Outside the default environment, a service has its whole key as its name.")
                .respond(request -> services());
        route(
                        routes,
                        "services/:service/operations",
                        "jaegerOperationNames",
                        "Jaeger's names of a service's operations",
                        String.class)
                .params(SERVICE)
                .respond(request -> operationNames(request.pathParam("service")));
        route(
                        routes,
                        "services/:namespace/:service/operations",
                        "jaegerQualifiedOperationNames",
                        "The same, for a name whose slash Grafana has not escaped",
                        String.class)
                .params(SERVICE)
                .respond(
                        request -> operationNames(request.pathParam("namespace") + "/" + request.pathParam("service")));
        route(
                        routes,
                        "operations",
                        "jaegerOperations",
                        "Jaeger's list of a service's operations, with their kinds",
                        JaegerOperation.class)
                .params(
                        SERVICE.required(),
                        Param.choice("spanKind", "", "server", "client", "producer", "consumer", "internal"))
                .respond(request -> operations(parameters(request)));
        route(routes, "traces", "jaegerSearch", "Jaeger's search for traces", JaegerTrace.class)
                .describe("One span of the service must meet every condition.")
                .params(
                        SERVICE.required(),
                        Param.text("operation", "As sent, or as the list of operations has it."),
                        Param.text("tags", "A JSON object.").example("{\"error\":\"true\"}"),
                        Param.text("tag", "It may repeat.").example("error:true"),
                        Param.text("minDuration", "").example("100ms"),
                        Param.text("maxDuration", "").example("1.5s"),
                        Param.integer("start", "Epoch microseconds.").example(1_773_136_800_000_000L),
                        Param.integer("end", "Likewise. By default now.").example(1_773_140_400_000_000L),
                        Param.text("lookback", "Without start, how long before the end.")
                                .byDefault("2d"),
                        Param.integer("limit", "").byDefault(JaegerQuery.DEFAULT_LIMIT),
                        Param.text("traceID", "It may repeat. With it, no other parameter is needed or read."))
                .on(HandlerPool.SCANS)
                .respond(request -> search(parameters(request)));
        route(routes, "traces/:id", "jaegerTrace", "One trace, as Jaeger gives it", JaegerTrace.class)
                .respond(request -> Response.json(JaegerAnswer.of(
                        List.of(finder().read(request.pathParam("id"))
                                .orElseThrow(() -> new ProblemException(404, "trace not found"))),
                        List.of())));
        route(
                        routes,
                        "dependencies",
                        "jaegerDependencies",
                        "Jaeger's counts of the calls between services",
                        JaegerDependency.class)
                .params(
                        Param.integer("endTs", "Epoch milliseconds. By default now.")
                                .example(1_773_140_400_000L),
                        Param.integer("lookback", "In milliseconds.").byDefault(DEPENDENCIES_MILLIS),
                        SERVICE)
                .respond(request -> dependencies(parameters(request)));
    }

    private static RouteBuilder route(RouteRegistry routes, String path, String id, String summary, Class<?> item) {
        return routes.get("/jaeger/api/" + path, Access.VIEWER, id, summary)
                .header(Completeness.HEADER, Completeness.HEADER_DESCRIPTION)
                .produces(Response.JSON, schemas -> schemas.of(JaegerAnswer.class, schemas.of(item)))
                .failsAs(JaegerAnswer.Failure.class, JaegerAnswer.Failure::of);
    }

    private static JaegerParameters parameters(ApiRequest request) {
        return new JaegerParameters(request.request().uri());
    }

    private JaegerTraceFinder finder() {
        return new JaegerTraceFinder(traces, rules, reports, clock);
    }

    private Response services() {
        JaegerNames names = new JaegerNames(reports.services());
        return Response.json(JaegerAnswer.counted(reports.current(names.services).stream()
                .filter(ServiceDirectory::isAService)
                .map(names::nameOf)
                .distinct()
                .sorted()
                .toList()));
    }

    private Response operationNames(String service) {
        return operationsOf(service, all -> all.map(JaegerOperation::name).distinct());
    }

    private Response operations(JaegerParameters given) {
        Optional<String> kind = given.text("spanKind");
        return operationsOf(
                given.service(),
                all -> all.filter(one -> kind.map(one.spanKind::equals).orElse(true)));
    }

    private Response operationsOf(String service, Function<Stream<JaegerOperation>, Stream<?>> shown) {
        ServiceKey key = new JaegerNames(reports.services()).keyOf(service);
        long now = clock.millis();
        ReportResult result = reports.query(
                "transaction",
                new ReportQuery(key.toString(), now - OPERATIONS_MILLIS, now + 1, Map.of())
                        .withRowsFor(List.of("type", "name", "httpMethod")));
        Stream<JaegerOperation> all = result.rows().stream()
                .filter(row -> !row.containsKey("overflow"))
                .map(row -> new JaegerOperation(
                        JaegerConventions.operationOf(
                                String.valueOf(row.get("httpMethod")), String.valueOf(row.get("name"))),
                        JaegerConventions.kindOf(String.valueOf(row.get("type")))))
                .filter(one -> !one.name.isEmpty())
                .distinct()
                .sorted(Comparator.comparing(JaegerOperation::name).thenComparing(JaegerOperation::spanKind));
        return respond(JaegerAnswer.counted(shown.apply(all).toList()), Completeness.of(result.caveats()));
    }

    private Response search(JaegerParameters given) {
        List<String> ids = given.all("traceID");
        JaegerTraceFinder.Found found =
                ids.isEmpty() ? finder().search(JaegerQuery.of(given, clock.millis()), caveats) : finder().byIds(ids);
        return respond(found.answer(), found.completeness());
    }

    /** Of every environment, which the names keep apart. */
    private Response dependencies(JaegerParameters given) {
        long to = given.number("endTs").orElse(clock.millis() + 1);
        long length = given.number("lookback").filter(millis -> millis > 0).orElse(DEPENDENCIES_MILLIS);
        long from = Math.max(0, to - Math.min(length, JaegerQuery.LONGEST_MILLIS));
        JaegerNames names = new JaegerNames(reports.services());
        Map<List<String>, Long> calls = new LinkedHashMap<>();
        List<Caveat> doubts = new ArrayList<>();
        for (String environment : names.environments) {
            ReportResult result = reports.query(
                    "dependency", new ReportQuery(ServiceKey.allOf(environment).toString(), from, to, Map.of()));
            doubts.addAll(result.caveats());
            result.rows().stream()
                    .filter(row -> "service".equals(row.get("kind")))
                    .forEach(row -> calls.merge(
                            Stream.of("caller", "callee")
                                    .map(end -> names.nameOfPeer(environment, String.valueOf(row.get(end))))
                                    .toList(),
                            row.get("count") instanceof Number count ? count.longValue() : 0L,
                            Long::sum));
        }
        Optional<String> service = given.text("service");
        List<JaegerDependency> links = calls.entrySet().stream()
                .filter(link -> service.map(link.getKey()::contains).orElse(true))
                .map(link ->
                        new JaegerDependency(link.getKey().get(0), link.getKey().get(1), link.getValue()))
                .toList();
        // Grafana draws nothing if there is any error, so only the header tells of caveats.
        return respond(JaegerAnswer.of(links, List.of()), Completeness.of(doubts));
    }

    private static Response respond(JaegerAnswer<?> answer, Completeness completeness) {
        return Response.json(answer).withHeader(Completeness.HEADER, completeness.inBrief());
    }
}
