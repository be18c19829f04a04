package io.catamount.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.server.internal.catpages.CatPages;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeSet;

/** {@code /cat/r/…}: the URLs that scripts written for CAT ask for. */
public final class CatReportApi extends Api {
    private final CatPages pages;

    public CatReportApi(CatPages pages) {
        this.pages = pages;
    }

    @Override
    void mount(Mount routes) {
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

    private Reply page(RoutingContext call) {
        Map<String, String> known = CatPages.reportsByPath();
        String report = known.get(call.pathParam("page"));
        if (report == null) {
            throw new Problem(
                    404,
                    "Of CAT's pages under /cat/r/, only these are served: "
                            + String.join(", ", new TreeSet<>(known.keySet())) + ".");
        }
        return reply(pages.page(report, new Parameters(call).rest(), address(call)));
    }

    /** Gzipped whatever the request accepts, as CAT's callers unzip it unasked. */
    private Reply model(RoutingContext call) {
        Reply reply = reply(pages.model(
                call.pathParam("report"),
                call.pathParam("domain"),
                call.pathParam("period"),
                new Parameters(call).rest(),
                address(call)));
        return response -> reply.prepare(response.putHeader("Content-Encoding", "gzip"));
    }

    private static String address(RoutingContext call) {
        return call.request().localAddress().hostAddress();
    }

    private static Reply reply(CatPages.Answer answer) {
        return response -> Reply.of(answer.contentType(), answer.body())
                .prepare(response.putHeader("Catamount-Completeness", answer.completeness()));
    }
}
