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

    RouteRegistry(ApiRouter router, boolean leaderOnly) {
        this.router = router;
        this.leaderOnly = leaderOnly;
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
        return new RouteRegistry(router, true);
    }

    /**
     * Sets the answer for an exception from any route. The mapper also gets the request's method and path. The first
     * mapping that fits applies.
     */
    public <E extends Exception> void mapException(Class<E> type, BiFunction<E, String, ProblemException> mapper) {
        router.problems.map(type, mapper);
    }

    /** For a feature that needs threads of its own. */
    public Vertx vertx() {
        return router.vertx;
    }

    List<Operation> operations() {
        return List.copyOf(router.operations);
    }

    // BEGIN-OLD: the forms without a description.
    public void get(String path, Access access, io.vertx.core.Handler<io.vertx.ext.web.RoutingContext> handler) {
        get(path, access, "", "")
                .undocumented()
                .on(WorkerPool.EVENT_LOOP)
                .handle(request -> handler.handle(request.context()));
    }

    public void query(
            String path, Access access, java.util.function.Function<io.vertx.ext.web.RoutingContext, Response> answer) {
        get(path, access, "", "").undocumented().respond(request -> answer.apply(request.context()));
    }

    public void download(String path, Access access, java.util.function.Consumer<ApiRequest> answer) {
        get(path, access, "", "").undocumented().on(WorkerPool.DOWNLOADS).handle(answer);
    }

    public <B extends Record> void post(
            String path, Access access, Class<B> body, BiFunction<ApiRequest, B, Response> answer) {
        post(path, access, "", "").undocumented().respond(body, answer);
    }

    public <B extends Record> void postLarge(
            String path, Access access, Class<B> body, BiFunction<ApiRequest, B, Response> answer) {
        post(path, access, "", "").undocumented().largeBody().respond(body, answer);
    }

    public <B extends Record> void postOutward(
            String path, Access access, Class<B> body, BiFunction<ApiRequest, B, Response> answer) {
        post(path, access, "", "").undocumented().on(WorkerPool.OUTWARD).respond(body, answer);
    }

    public <B extends Record> void put(
            String path, Access access, Class<B> body, BiFunction<ApiRequest, B, Response> answer) {
        put(path, access, "", "").undocumented().respond(body, answer);
    }

    public void delete(String path, Access access, java.util.function.Function<ApiRequest, Response> answer) {
        delete(path, access, "", "").undocumented().respond(answer);
    }

    public boolean stillAdmits(io.vertx.ext.web.RoutingContext call, Access access) {
        return new ApiRequest(call, router.accessControl, Access.OPEN).stillAdmitted(access);
    }

    public void fallback(String path, java.util.function.Consumer<ApiRequest> handler) {
        router.routes
                .route(path)
                .handler(call -> handler.accept(new ApiRequest(call, router.accessControl, Access.VIEWER)));
    }

    public io.vertx.ext.web.Router routerOf(List<Api> apis) {
        return new ApiRouter(router.vertx, router.accessControl, router.bulkheads, router.problems, apis).routes;
    }
    // END-OLD
}
