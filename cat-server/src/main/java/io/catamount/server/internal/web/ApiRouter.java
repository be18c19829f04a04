package io.catamount.server.internal.web;

import io.catamount.common.internal.input.BadFieldException;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.accounts.AccountException;
import io.catamount.server.internal.cluster.PeerRoutes;
import io.catamount.server.internal.operations.StateApi;
import io.catamount.store.internal.document.StaleDocumentException;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every route but the CAT router's, and what is said when one fails or there is none. */
public final class ApiRouter {
    private static final Logger LOG = LoggerFactory.getLogger(ApiRouter.class);

    private final Authenticator gate;
    private final StateApi state;
    private final List<Api> apis;
    private final Optional<ClusterLink> cluster;

    public ApiRouter(Authenticator gate, StateApi state, List<Api> apis, Optional<ClusterLink> cluster) {
        this.cluster = cluster;
        this.gate = gate;
        this.state = state;
        this.apis = List.copyOf(apis);
    }

    Router mount(Vertx vertx) {
        RouteRegistry.Lanes lanes = new RouteRegistry.Lanes(vertx);
        Router router = routerOf(vertx, lanes, apis);
        RouteRegistry routes = new RouteRegistry(router, gate, lanes, cluster);
        // These only read counters, so they answer even while every worker is busy.
        routes.get("/healthz", Access.OPEN, call -> state.liveness().send(call.response()));
        routes.get(
                "/readyz",
                Access.OPEN,
                call -> state.readiness(new QueryParameters(call)).send(call.response()));

        routes.get("/metrics", Access.VIEWER, call -> state.sendMetrics(call.response()));
        routes.state("/api/v1/state", Access.VIEWER, state::state);
        cluster.ifPresent(
                link -> new PeerRoutes(vertx, link, gate, ofLeader -> routerOf(vertx, lanes, ofLeader)).mount(router));
        return router;
    }

    private Router routerOf(Vertx vertx, RouteRegistry.Lanes lanes, List<Api> mounted) {
        Router router = Router.router(vertx);
        mounted.forEach(api -> api.mount(new RouteRegistry(router, gate, lanes, cluster)));

        for (int status : new int[] {400, 404, 405, 500}) {
            router.errorHandler(status, call -> explain(call, status).send(call.response()));
        }
        return router;
    }

    private ProblemException explain(RoutingContext call, int status) {
        Throwable failure = call.failure();
        String request = call.request().method() + " " + call.request().path();
        if (failure instanceof ProblemException problem) {
            return problem;
        }
        if (failure instanceof AccountException refusal) {
            return explain(call, refusal);
        }
        if (failure instanceof StaleDocumentException) {
            return ProblemException.conflict(String.valueOf(failure.getMessage()));
        }
        if (failure instanceof BadFieldException bad) {
            return ProblemException.of(bad);
        }
        if (failure instanceof BadQueryException) {
            return new ProblemException(400, "The query is wrong: " + failure.getMessage() + ".");
        }
        // A stranger learns neither which routes there are, nor the paths that a failure may name.
        boolean stranger = gate.caller(call.request()).isEmpty();
        if (failure instanceof StoreException && !stranger) {
            return new ProblemException(
                    503, Caveat.Reason.STORE_DOWN.label(), request + " needs the store, and " + failure.getMessage());
        }
        if (status == 500) {
            LOG.error("{} failed", request, failure);
            return new ProblemException(
                    failure instanceof StoreException ? 503 : 500,
                    request + " failed: " + (stranger ? "see the server's log." : failure));
        }
        if (stranger) {
            return Authenticator.challenge(call.request());
        }
        return switch (status) {
            case 400 -> new ProblemException(400, request + " has a bad escape, or lacks a Host header.");
            case 404 -> new ProblemException(404, "There is no route " + request + ".");
            default ->
                new ProblemException(405, request + " is not allowed. /api/v1/openapi.json has each path's methods.");
        };
    }

    private static ProblemException explain(RoutingContext call, AccountException refusal) {
        String detail = String.valueOf(refusal.getMessage());
        return switch (refusal.kind()) {
            case WRONG_LOGIN -> new ProblemException(401, detail);
            case WRONG_PASSWORD -> new ProblemException(403, "password", detail).at("current");
            case WRONG_CODE -> new ProblemException(403, "code", detail);
            case UNKNOWN -> new ProblemException(404, detail);
            case TAKEN -> ProblemException.taken(detail);
            case LAST_ADMIN -> new ProblemException(409, "lastAdmin", detail);
            case CONFLICT -> new ProblemException(409, detail);
            case THROTTLED -> {
                call.response().putHeader("Retry-After", Long.toString(refusal.retrySeconds()));
                yield new ProblemException(429, detail);
            }
        };
    }
}
