package io.catamount.server.internal.web;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Where an {@link Api} puts its routes. There is no way to add one without saying who may call it. */
public final class RouteRegistry {
    public static final int MAX_FILE_BYTES = 8 << 20;
    private static final int MAX_BODY_BYTES = 256 << 10;
    private static final int MAX_OPEN_BODY_BYTES = 16 << 10;

    private final Router router;
    private final Authenticator gate;
    private final Lanes lanes;
    private final Optional<ClusterLink> cluster;

    /**
     * The threads that requests run on.
     *
     * @param changes one thread, so a change sees all of the one before it, and password hashes never take more than a core
     * @param signIns the changes that are open to anyone, whose flood must not keep an administrator from acting
     * @param outward the requests that wait for another server
     */
    record Lanes(
            Bulkhead queries,
            Bulkhead states,
            Bulkhead changes,
            Bulkhead signIns,
            Bulkhead outward,
            Bulkhead downloads) {
        Lanes(Vertx vertx) {
            this(
                    new Bulkhead(vertx, "queries", 3, 256),
                    new Bulkhead(vertx, "states", 2, 256),
                    new Bulkhead(vertx, "changes", 1, 32),
                    new Bulkhead(vertx, "sign-ins", 1, 64),
                    new Bulkhead(vertx, "outward-calls", 4, 8),
                    new Bulkhead(vertx, "downloads", 1, 2));
        }
    }

    RouteRegistry(Router router, Authenticator gate, Lanes lanes, Optional<ClusterLink> cluster) {
        this.router = router;
        this.gate = gate;
        this.lanes = lanes;
        this.cluster = cluster;
    }

    /** For a handler that never waits, as it runs on the event loop. */
    public void get(String path, Access access, Handler<RoutingContext> handler) {
        guard(router.get(path).method(HttpMethod.HEAD), access, handler);
    }

    /** Answers on a query thread. */
    public void query(String path, Access access, Function<RoutingContext, Response> answer) {
        get(path, access, call -> lanes.queries.run(call, () -> GzipEncoder.send(answer.apply(call), call.request())));
    }

    /** Answers even while every query thread is busy. */
    void state(String path, Access access, Supplier<Response> answer) {
        get(path, access, call -> lanes.states.run(call, () -> answer.get().send(call.response())));
    }

    /** For a long answer, which the handler writes and ends itself. */
    public void download(String path, Access access, Consumer<ChangeRequest> answer) {
        get(path, access, call -> lanes.downloads.run(call, () -> answer.accept(admit(call, access))));
    }

    /** Changes are made one at a time, off the event loop. {@link JsonBody} says what the record may hold. */
    public <B extends Record> void post(
            String path, Access access, Class<B> body, BiFunction<ChangeRequest, B, Response> answer) {
        changeWithBody(router.post(path), access, laneFor(access), limitFor(access), body, answer);
    }

    /** As {@link #post}, for a body that may be a whole file. */
    public <B extends Record> void postLarge(
            String path, Access access, Class<B> body, BiFunction<ChangeRequest, B, Response> answer) {
        changeWithBody(router.post(path), access, lanes.changes, MAX_FILE_BYTES, body, answer);
    }

    /** As {@link #post}, for a handler that waits for another server. It runs beside the changes. */
    public <B extends Record> void postOutward(
            String path, Access access, Class<B> body, BiFunction<ChangeRequest, B, Response> answer) {
        changeWithBody(router.post(path), access, lanes.outward, limitFor(access), body, answer);
    }

    /** As {@link #post}. */
    public <B extends Record> void put(
            String path, Access access, Class<B> body, BiFunction<ChangeRequest, B, Response> answer) {
        changeWithBody(router.put(path), access, laneFor(access), limitFor(access), body, answer);
    }

    public void delete(String path, Access access, Function<ChangeRequest, Response> answer) {
        guard(router.delete(path), access, call -> change(call, access, laneFor(access), answer));
    }

    /** For an answer that goes on, and so may outlast the credentials that it began with. */
    public boolean stillAdmits(RoutingContext call, Access access) {
        try {
            gate.admit(call.request(), access);
            return true;
        } catch (ProblemException refused) {
            return false;
        }
    }

    private void guard(Route route, Access access, Handler<RoutingContext> handler) {
        route.handler(call -> {
            gate.admit(call.request(), access);
            handler.handle(call);
        });
    }

    private <B extends Record> void changeWithBody(
            Route route,
            Access access,
            Bulkhead lane,
            int maxBytes,
            Class<B> type,
            BiFunction<ChangeRequest, B, Response> answer) {
        guard(route, access, call -> {
            if (access == Access.OPEN) {
                requireJson(call.request());
            }
            RequestBytes.read(call.request(), maxBytes)
                    .onSuccess(bytes ->
                            change(call, access, lane, change -> answer.apply(change, JsonBody.read(bytes, type))))
                    .onFailure(call::fail);
        });
    }

    /** Another site's page cannot send this type, so it cannot sign a visitor in to an account of its choosing. */
    private static void requireJson(HttpServerRequest request) {
        if (!String.valueOf(request.getHeader("Content-Type")).matches("(?i)application/json\\s*(;.*)?")) {
            throw new ProblemException(415, "Send the header \"Content-Type: application/json\".");
        }
    }

    private static int limitFor(Access access) {
        return access == Access.OPEN ? MAX_OPEN_BODY_BYTES : MAX_BODY_BYTES;
    }

    private Bulkhead laneFor(Access access) {
        return access == Access.OPEN ? lanes.signIns : lanes.changes;
    }

    private void change(RoutingContext call, Access access, Bulkhead lane, Function<ChangeRequest, Response> answer) {
        lane.run(call, () -> {
            cluster.ifPresent(ClusterLink::beforeChange);
            Response reply;
            try {
                reply = answer.apply(admit(call, access));
            } finally {
                cluster.ifPresent(ClusterLink::afterChange);
            }
            reply.send(call.response());
        });
    }

    /** Asked again, as the caller may have been removed while the body came or the request waited. */
    private ChangeRequest admit(RoutingContext call, Access access) {
        return new ChangeRequest(call, gate.admit(call.request(), access).orElse(null), gate);
    }
}
