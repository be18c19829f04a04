package io.catamount.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.store.StoreException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.security.MessageDigest;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every route but the CAT router's. All that comes after the health checks needs the token. */
public final class Routes {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
    private static final String BEARER = "Bearer ";

    /** Queries that may be running or waiting. More are turned away rather than queued without end. */
    private static final int MAX_QUERIES = 256;

    private final byte[] token;
    private final ReportApi reports;
    private final TraceApi traces;
    private final StateApi state;
    private final Semaphore queries = new Semaphore(MAX_QUERIES);

    public Routes(String token, ReportApi reports, TraceApi traces, StateApi state) {
        this.token = token.getBytes(UTF_8);
        this.reports = reports;
        this.traces = traces;
        this.state = state;
    }

    Router mount(Vertx vertx) {
        Router router = Router.router(vertx);
        get(router, "/healthz").handler(call -> new Json().with("status", "ok").send(call.response()));
        get(router, "/readyz").handler(call -> state.readiness().send(call.response()));
        router.route().handler(this::authenticate);
        // These two only read counters, so they answer even while every worker is busy.
        get(router, "/api/v1/state").handler(call -> state.state().send(call.response()));
        get(router, "/metrics").handler(call -> state.sendMetrics(call.response()));
        query(router, "/api/v1/domains", call -> reports.domains());
        query(router, "/api/v1/reports", call -> reports.names());
        query(
                router,
                "/api/v1/reports/:analyzer",
                call -> reports.report(
                        call.pathParam("analyzer"),
                        new Parameters(call.request().uri())));
        query(
                router,
                "/api/v1/traces/:id",
                call -> traces.trace(
                        call.pathParam("id"), new Parameters(call.request().uri())));
        for (int status : new int[] {400, 404, 405, 500}) {
            router.errorHandler(status, call -> explain(call, status).send(call.response()));
        }
        return router;
    }

    private static Route get(Router router, String path) {
        return router.get(path).method(HttpMethod.HEAD);
    }

    private void query(Router router, String path, Function<RoutingContext, Json> answer) {
        get(router, path).handler(call -> {
            if (!queries.tryAcquire()) {
                throw new Problem(503, "busy", "Over " + MAX_QUERIES + " queries are waiting. Try again shortly.");
            }
            call.vertx()
                    .executeBlocking(
                            () -> {
                                if (!call.response().closed()) {
                                    answer.apply(call).send(call.response());
                                }
                                return true;
                            },
                            false)
                    .onComplete(done -> queries.release())
                    .onFailure(call::fail);
        });
    }

    private void authenticate(RoutingContext call) {
        String header = call.request().getHeader("Authorization");
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw new Problem(
                    401,
                    "Send the header \"Authorization: Bearer <token>\". The server's log says where its token is.");
        }
        if (!MessageDigest.isEqual(header.substring(BEARER.length()).strip().getBytes(UTF_8), token)) {
            throw new Problem(401, "The token is not this server's.");
        }
        call.next();
    }

    private static Problem explain(RoutingContext call, int status) {
        Throwable failure = call.failure();
        String request = call.request().method() + " " + call.request().path();
        if (failure instanceof Problem problem) {
            return problem;
        }
        if (failure instanceof BadQueryException) {
            return new Problem(400, "The query is wrong: " + failure.getMessage() + ".");
        }
        return switch (status) {
            case 400 -> new Problem(400, request + " has a bad escape, or lacks a Host header.");
            case 404 -> new Problem(404, "There is no route " + request + ".");
            case 405 -> new Problem(405, request + " is not allowed; use GET.");
            default -> {
                LOG.error("{} failed", request, failure);
                yield new Problem(failure instanceof StoreException ? 503 : 500, request + " failed: " + failure);
            }
        };
    }
}
