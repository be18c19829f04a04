package io.catamount.server.internal.reports;

import io.catamount.analyzers.internal.heartbeat.InstanceTracker;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Completeness;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;

/** {@code /api/v1/instances}. */
public final class InstanceApi implements Api {
    private final InstanceTracker instances;
    private final Clock clock;

    public InstanceApi(InstanceTracker instances, Clock clock) {
        this.instances = instances;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/instances", Access.VIEWER, call -> list(new QueryParameters(call)));
    }

    private Json list(QueryParameters parameters) {
        String domain = parameters.take("domain").orElse(ReportQuery.ALL_DOMAINS);
        parameters.refuseOthers();
        InstanceTracker.InstanceList roll = instances.of(domain, clock.millis());
        return new Json()
                .with("silentAfterMs", InstanceTracker.SILENT_AFTER_MILLIS)
                .with("completeness", Completeness.of(roll.caveats()))
                .with(
                        "instances",
                        roll.instances().stream().map(InstanceApi::describe).toList());
    }

    private static Json describe(InstanceTracker.Instance instance) {
        return new Json()
                .with("domain", instance.domain())
                .with("host", instance.host())
                .with("hostName", instance.hostName())
                .with("lastTree", instance.lastTreeMillis())
                .with("lastHeartbeat", instance.lastHeartbeatMillis())
                .with("silent", instance.silent());
    }
}
