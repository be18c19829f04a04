package io.catamount.server.internal.http;

import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Where an {@link Api} puts its routes. */
final class Mount {
    /** Queries that may be running or waiting. More are turned away rather than queued without end. */
    private static final int MAX_QUERIES = 256;

    private final Router router;
    private final Semaphore queries = new Semaphore(MAX_QUERIES);

    Mount(Router router) {
        this.router = router;
    }

    /** For a handler that never waits, as it runs on the event loop. */
    Route get(String path) {
        return router.get(path).method(HttpMethod.HEAD);
    }

    /** Answers on a query thread. */
    void query(String path, Function<RoutingContext, Reply> answer) {
        get(path).handler(call -> {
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
}
