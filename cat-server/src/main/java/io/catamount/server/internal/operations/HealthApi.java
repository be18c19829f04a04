package io.catamount.server.internal.operations;

import static io.catamount.server.internal.web.Access.OPEN;
import static io.catamount.server.internal.web.Access.VIEWER;

import io.catamount.common.internal.input.Doc;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** {@code /healthz}, {@code /readyz} and {@code /metrics}. They run on the event loop, and so answer while every worker is busy. */
record HealthApi(Supplier<ServerState> ownState) implements Api {
    private static final Param EXCLUDE = Param.choice(
            "exclude",
            "Leaves the store out, for a load balancer in front of intake, which goes on while the store is down.",
            ServerState.STORE);

    record Liveness(@Doc(schema = "const: ok") String status) {}

    record Readiness(@Doc(schema = "const: ready") String status) {}

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/healthz", OPEN, "health", "Whether the process serves")
                .describe("The answer is a 503 with the reason threadStopped once only a restart will help.")
                .returns("It does.")
                .on(HandlerPool.EVENT_LOOP)
                .withoutTls()
                .answer(Liveness.class, request -> liveness());
        routes.get("/readyz", OPEN, "readiness", "Whether it listens, has caught up with its log, and can write")
                .describe(
                        "If not, the answer is a 503 with the reason starting, recovering, draining, displaced, threadStopped, disk, kafka or store.")
                .params(EXCLUDE)
                .returns("It is ready.")
                .on(HandlerPool.EVENT_LOOP)
                .withoutTls()
                .answer(Readiness.class, request -> readiness(request.parameters()));
        routes.get("/metrics", VIEWER, "serverMetrics", "The main figures of the server's state")
                .returns("Prometheus's text format.")
                .on(HandlerPool.EVENT_LOOP)
                .produces("text/plain")
                .respond(request -> Response.of(MetricsManager.CONTENT_TYPE, MetricsManager.scrape(ownState.get())));
    }

    Liveness liveness() {
        failOn(reason -> reason.equals(ServerState.THREAD_STOPPED));
        return new Liveness("ok");
    }

    Readiness readiness(QueryParameters parameters) {
        String excluded = parameters.takeChoice(EXCLUDE).orElse("");
        failOn(reason -> !reason.equals(excluded));
        return new Readiness("ready");
    }

    /** The probes take no credentials, so they give a failure's summary, and not its paths or hosts. */
    private void failOn(Predicate<String> reasons) {
        for (ServerState.ReadinessFailure failure : ownState.get().readinessFailures()) {
            if (reasons.test(failure.reason())) {
                throw new ProblemException(503, failure.reason(), failure.summary());
            }
        }
    }
}
