package io.catamount.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.store.StoreException;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.security.MessageDigest;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every route but the CAT router's. All that comes after the health checks needs the token. */
public final class Routes {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
    private static final String BEARER = "Bearer ";

    private final byte[] token;
    private final StateApi state;
    private final List<Api> apis;

    public Routes(String token, StateApi state, List<Api> apis) {
        this.token = token.getBytes(UTF_8);
        this.state = state;
        this.apis = List.copyOf(apis);
    }

    Router mount(Vertx vertx) {
        Router router = Router.router(vertx);
        Mount routes = new Mount(router);
        routes.get("/healthz").handler(call -> new Json().with("status", "ok").send(call.response()));
        routes.get("/readyz").handler(call -> state.readiness().send(call.response()));
        router.route().handler(this::authenticate);

        // These two only read counters, so they answer even while every worker is busy.
        routes.get("/api/v1/state").handler(call -> state.state().send(call.response()));
        routes.get("/metrics").handler(call -> state.sendMetrics(call.response()));
        apis.forEach(api -> api.mount(routes));

        for (int status : new int[] {400, 404, 405, 500}) {
            router.errorHandler(status, call -> explain(call, status).send(call.response()));
        }
        return router;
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
