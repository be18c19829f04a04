package io.catamount.server.internal.catreports;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.time.Clock;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.JsonSchemas;
import io.catamount.server.internal.web.openapi.Param;
import java.net.URLEncoder;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/** {@code /cat/r/…}: the URLs that scripts written for CAT ask for. */
public final class CatReportApi implements Api {
    private static final List<Param> FILTERS = List.of(
            Param.text("ip", "One host.").byDefault(CatPageRequest.ALL),
            Param.text("type", "A call's or problem's type. For a storage SQL or Cache.")
                    .example("SQL"),
            Param.text("name", "A call's name. On the business page the domain."));

    private static final List<Param> PAGE_PARAMS = List.of(
            Param.choice("page", "", CatPages.reportsByPath().keySet().toArray(String[]::new)),
            Param.choice("forceDownload", "", "xml", "json").required(),
            Param.text("domain", "The application.").example("shop"),
            Param.text("date", "yyyyMMddHH or yyyyMMdd in the server's zone.").example("2026031010"),
            Param.integer("step", "Moves the range by so many of its own length.")
                    .example(-1),
            Param.choice("op", "", "view", "graphs", "history").byDefault("view"),
            Param.choice("reportType", "The length of a history.", "day", "week", "month")
                    .byDefault("day"),
            Param.text("startDate", "The start of a history or of the business charts.")
                    .example("20260309"),
            Param.text("endDate", "Their end.").example("20260311"),
            Param.integer("timeRange", "The hours of the business charts.")
                    .range(1, 48)
                    .byDefault(4),
            Param.text("id", "A storage's name."),
            Param.text("status", "A problem's name."));

    private static final List<Param> THRESHOLDS = Stream.of("url", "sql", "service", "call", "cache")
            .map(kind -> Param.integer(
                            kind + "Threshold", "The problem page hides slow calls under so many milliseconds.")
                    .atLeast(0))
            .toList();

    private static final List<Param> MODEL_PARAMS = List.of(
            Param.choice("report", "", CatPages.reportsByPath().values().toArray(String[]::new)),
            Param.text("domain", "For a storage its name and type.").example("trade-SQL"),
            Param.choice("period", "This hour or the last.", "CURRENT", "LAST"));

    private final CatPages pages;

    public CatReportApi(ServiceReports reports, Clock clock, ZoneId zone) {
        this.pages = new CatPages(reports, clock, zone);
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/cat/r/:page", Access.VIEWER, "catPage", "One of CAT's report pages, as data")
                .params(PAGE_PARAMS)
                .params(FILTERS)
                .params(QueryParameters.LABELS)
                .params(THRESHOLDS)
                .returns("CAT's document for the page.")
                .header(Completeness.HEADER, Completeness.HEADER_DESCRIPTION)
                .produces("text/xml")
                .produces(Response.JSON, schemas -> JsonSchemas.parse("type: object, additionalProperties: true"))
                .respond(this::page);
        routes.get(
                        "/cat/r/model/:report/:domain/:period",
                        Access.VIEWER,
                        "catModel",
                        "A report alone, as CAT's servers ask each other for it")
                .params(MODEL_PARAMS)
                .params(FILTERS)
                .params(QueryParameters.LABELS)
                .returns("Always gzipped.")
                .header(Completeness.HEADER, Completeness.HEADER_DESCRIPTION)
                .produces("application/xml")
                .respond(this::model);
        routes.get(
                        "/cat/r/m/:id",
                        Access.VIEWER,
                        "catMessage",
                        "The link to a tree that applications put in their logs")
                .params(Param.text("id", "A message id, a W3C trace id or a traceparent."))
                .returns(302, "Leads to the trace.")
                .header("Location", "The trace's path, relative to this one.")
                .on(HandlerPool.EVENT_LOOP)
                .handle(CatReportApi::redirectToTrace);
    }

    private Response page(ApiRequest request) {
        Map<String, String> known = CatPages.reportsByPath();
        String report = known.get(request.pathParam("page"));
        if (report == null) {
            throw new ProblemException(
                    404,
                    "Of CAT's pages under /cat/r/, only these are served: "
                            + String.join(", ", new TreeSet<>(known.keySet())) + ".");
        }
        return pages.page(report, request.parameters().rest(), localAddress(request));
    }

    private Response model(ApiRequest request) {
        return pages.model(
                request.pathParam("report"),
                request.pathParam("domain"),
                request.pathParam("period"),
                request.parameters().rest(),
                localAddress(request));
    }

    /** The location is relative, so that it holds under a proxy's sub-path. */
    private static void redirectToTrace(ApiRequest request) {
        String id = URLEncoder.encode(request.pathParam("id"), UTF_8).replace("+", "%20");
        request.request()
                .response()
                .setStatusCode(302)
                .putHeader("Location", "../../../api/v1/traces/" + id)
                .end();
    }

    private static String localAddress(ApiRequest request) {
        return request.request().localAddress().hostAddress();
    }
}
