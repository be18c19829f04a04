package io.catamount.server.internal.catreports;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeSet;

/** {@code /cat/r/…}: the URLs that scripts written for CAT ask for. */
public final class CatReportApi implements Api {
    private final CatPages pages;

    public CatReportApi(CatPages pages) {
        this.pages = pages;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/cat/r/:page", Access.VIEWER, this::page);
        routes.query("/cat/r/model/:report/:domain/:period", Access.VIEWER, this::model);
        routes.get(
                "/cat/r/m/:id",
                Access.VIEWER,
                call -> call.response()
                        .setStatusCode(302)
                        .putHeader(
                                "Location",
                                // Relative, so that it holds under a proxy's sub-path.
                                "../../../api/v1/traces/"
                                        + URLEncoder.encode(call.pathParam("id"), UTF_8)
                                                .replace("+", "%20"))
                        .end());
    }

    private Response page(RoutingContext call) {
        Map<String, String> known = CatPages.reportsByPath();
        String report = known.get(call.pathParam("page"));
        if (report == null) {
            throw new ProblemException(
                    404,
                    "Of CAT's pages under /cat/r/, only these are served: "
                            + String.join(", ", new TreeSet<>(known.keySet())) + ".");
        }
        return reply(pages.page(report, new QueryParameters(call).rest(), address(call)));
    }

    /** Gzipped whatever the request accepts, as CAT's callers unzip it unasked. */
    private Response model(RoutingContext call) {
        Response reply = reply(pages.model(
                call.pathParam("report"),
                call.pathParam("domain"),
                call.pathParam("period"),
                new QueryParameters(call).rest(),
                address(call)));
        return response -> reply.prepare(response.putHeader("Content-Encoding", "gzip"));
    }

    private static String address(RoutingContext call) {
        return call.request().localAddress().hostAddress();
    }

    private static Response reply(CatPages.Answer answer) {
        return response -> Response.of(answer.contentType(), answer.body())
                .prepare(response.putHeader("Catamount-Completeness", answer.completeness()));
    }
}
