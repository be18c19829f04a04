package io.catamount.server.internal.web;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Threads for one kind of request, so that it cannot hold up the others. Past its capacity, requests get a 503. */
public final class Bulkhead {
    private final String kind;
    private final int capacity;
    private final WorkerExecutor threads;
    private final Semaphore permits;

    /** The capacity counts the requests that are running or waiting. */
    public Bulkhead(Vertx vertx, String kind, int threadCount, int capacity) {
        this.kind = kind;
        this.capacity = capacity;
        this.threads = vertx.createSharedWorkerExecutor("cat-" + kind, threadCount, 1, TimeUnit.DAYS);
        this.permits = new Semaphore(capacity);
    }

    /** Work whose caller has gone by its turn is left undone. */
    public void run(RoutingContext call, Runnable work) {
        submit(() -> {
                    if (!call.response().closed()) {
                        work.run();
                    }
                    return true;
                })
                .onFailure(call::fail);
    }

    <T> Future<T> submit(Callable<T> work) {
        if (!permits.tryAcquire()) {
            return Future.failedFuture(new ProblemException(
                    503, "busy", "Over " + capacity + " " + kind + " are waiting. Try again shortly."));
        }
        return threads.executeBlocking(work, false).onComplete(done -> permits.release());
    }
}
