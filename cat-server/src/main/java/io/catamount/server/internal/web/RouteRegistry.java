package io.catamount.server.internal.web;

import io.catamount.server.internal.web.openapi.Operation;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Where an {@link Api} declares its routes. Each names its path (with segments such as {@code :id}), who may call it, and
 * its operationId and summary in the OpenAPI document. The {@link RouteBuilder} takes the rest.
 */
public final class RouteRegistry {
    final ApiRouter router;
    final boolean leaderOnly;
    final Runnable beforeChange;

    RouteRegistry(ApiRouter router, boolean leaderOnly, Runnable beforeChange) {
        this.router = router;
        this.leaderOnly = leaderOnly;
        this.beforeChange = beforeChange;
    }

    /** It answers HEAD too. */
    public RouteBuilder get(String path, Access access, String operationId, String summary) {
        return new RouteBuilder(this, HttpMethod.GET, path, access, operationId, summary);
    }

    public RouteBuilder post(String path, Access access, String operationId, String summary) {
        return new RouteBuilder(this, HttpMethod.POST, path, access, operationId, summary);
    }

    public RouteBuilder put(String path, Access access, String operationId, String summary) {
        return new RouteBuilder(this, HttpMethod.PUT, path, access, operationId, summary);
    }

    public RouteBuilder delete(String path, Access access, String operationId, String summary) {
        return new RouteBuilder(this, HttpMethod.DELETE, path, access, operationId, summary);
    }

    /** A registry for routes whose handlers run only on a cluster's leader. The other servers forward them. */
    public RouteRegistry leaderOnly() {
        return new RouteRegistry(router, true, beforeChange);
    }

    /** A registry whose routes on {@link HandlerPool#CHANGES} first run a check, which throws to refuse the change. */
    public RouteRegistry checkingChanges(Runnable check) {
        return new RouteRegistry(router, leaderOnly, () -> {
            beforeChange.run();
            check.run();
        });
    }

    /**
     * Sets the answer for an exception from any route. The mapper also gets the request's method and path. The first
     * mapping that fits applies.
     */
    public <E extends Exception> void mapException(Class<E> type, BiFunction<E, String, ProblemException> mapper) {
        router.problems.map(type, mapper);
    }

    /** For a feature that answers from other features' routes. They may be mounted later. */
    public InnerCalls innerCalls() {
        return router.innerCalls;
    }

    /** For a feature that needs threads of its own. */
    public Vertx vertx() {
        return router.vertx;
    }

    List<Operation> operations() {
        return List.copyOf(router.operations);
    }
}
