package io.catamount.server.internal.web;

import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.server.internal.web.RouteBuilder.RouteHandler;
import io.catamount.server.internal.web.openapi.Operation;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a request to its route's handler: checks access, reads the body, and moves to the route's worker pool. It is
 * filled while it is constructed, and only read afterwards.
 */
final class ApiRouter {
    final Vertx vertx;
    final Router routes;
    final ProblemMapper problems;
    final InnerCalls innerCalls;
    final List<Operation> operations = new ArrayList<>();
    final Map<String, Handler<HttpServerRequest>> rawHandlers = new HashMap<>();
    final Set<String> pathsWithoutTls = new HashSet<>();

    private final AccessControl accessControl;
    private final Map<HandlerPool, Bulkhead> bulkheads = new EnumMap<>(HandlerPool.class);

    ApiRouter(Vertx vertx, AccessControl accessControl, List<Api> apis) {
        this.vertx = vertx;
        this.accessControl = accessControl;
        problems = new ProblemMapper(accessControl);
        innerCalls = new InnerCalls(accessControl, problems);
        routes = Router.router(vertx);
        for (int status : new int[] {400, 404, 405, 500}) {
            routes.errorHandler(status, call -> problems.explain(call, status).send(call.response()));
        }
        problems.map(
                ForbiddenException.class,
                (refusal, request) -> new ProblemException(403, "services", String.valueOf(refusal.getMessage())));
        RouteRegistry registry = new RouteRegistry(this, false, () -> {});
        apis.forEach(api -> api.mount(registry));
    }

    void addRaw(RouteBuilder route, Handler<HttpServerRequest> handler) {
        if (route.access != Access.OPEN) {
            throw new IllegalArgumentException(route.path + " is raw, so it must be open");
        }
        operations.add(route.operation);
        rawHandlers.put(route.path, handler);
    }

    void add(RouteBuilder route, RouteHandler handler) {
        if (route.documented) {
            operations.add(route.operation);
        }
        if (!route.needsTls) {
            pathsWithoutTls.add(route.path);
        }
        Bulkhead bulkhead = route.pool == HandlerPool.EVENT_LOOP
                ? null
                : bulkheads.computeIfAbsent(
                        route.pool, pool -> new Bulkhead(vertx, pool.label, pool.threads, pool.capacity));
        Route mounted = routes.route(route.method, route.path);
        if (route.method.equals(HttpMethod.GET)) {
            mounted.method(HttpMethod.HEAD);
            if (bulkhead != null && !route.changes) {
                innerCalls.offer(route, handler, bulkhead);
            }
        }
        Function<ProblemException, ? extends Record> errorBody = route.errorBody;
        if (errorBody != null) {
            mounted.failureHandler(call -> {
                ProblemException problem = problems.explain(call, 500);
                problem.sendAs(errorBody.apply(problem), call.response());
            });
        }
        mounted.handler(call -> {
            ApiRequest request = new ApiRequest(call, accessControl, route.access);
            if (route.leaderOnly && accessControl.cluster().forwardToLeader(request)) {
                return;
            }
            if (bulkhead == null) {
                answer(route, handler, request, new byte[0]).run();
            } else if (route.operation.hasBody()) {
                requireJsonIfOpen(route, call.request());
                RequestBytes.read(call.request(), route.maxBodyBytes)
                        .onSuccess(body -> bulkhead.run(call, () -> work(route, handler, call, body)))
                        .onFailure(call::fail);
            } else {
                bulkhead.run(call, () -> work(route, handler, call, new byte[0]));
            }
        });
    }

    /** Another site's page cannot send this type, so it cannot sign a visitor in to an account of its choosing. */
    private static void requireJsonIfOpen(RouteBuilder route, HttpServerRequest request) {
        if (route.access == Access.OPEN
                && !String.valueOf(request.getHeader("Content-Type")).matches("(?i)application/json\\s*(;.*)?")) {
            throw new ProblemException(415, "Send the header \"Content-Type: application/json\".");
        }
    }

    /** Checks access again, as the caller may have been removed while the body came or the request waited. */
    private void work(RouteBuilder route, RouteHandler handler, RoutingContext call, byte[] body) {
        ClusterHooks cluster = route.changes ? accessControl.cluster() : ClusterHooks.NONE;
        cluster.beforeChange();
        Runnable reply;
        try {
            reply = answer(route, handler, new ApiRequest(call, accessControl, route.access), body);
        } finally {
            cluster.afterChange();
        }
        reply.run();
    }

    /** Runs the handler so that all it reads is held to the caller's services. Returns what sends its response. */
    private static Runnable answer(RouteBuilder route, RouteHandler handler, ApiRequest request, byte[] body) {
        return request.visibility().call(() -> {
            if (route.pool == HandlerPool.CHANGES) {
                route.beforeChange.run();
            }
            Response response = handler.handle(request, body);
            return () -> send(response, route, request.context());
        });
    }

    private static void send(@Nullable Response response, RouteBuilder route, RoutingContext call) {
        if (response != null && route.pool == HandlerPool.QUERIES) {
            GzipEncoder.send(response, call.request());
        } else if (response != null) {
            response.send(call.response());
        }
    }

    /** Every method and path that is answered, such as {@code GET /api/v1/traces/:id}. */
    List<String> mountedRoutes() {
        List<String> all = new ArrayList<>();
        rawHandlers.keySet().forEach(path -> all.add("GET " + path));
        routes.getRoutes().forEach(route -> route.methods().forEach(method -> all.add(method + " " + route.getPath())));
        return all;
    }
}
