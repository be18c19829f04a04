package io.catamount.server.internal.http;

import io.catamount.analyzers.internal.heartbeat.Instances;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.ReportQuery;

/** {@code /api/v1/instances}. */
public final class InstanceApi extends Api {
    private final Instances instances;
    private final Clock clock;

    public InstanceApi(Instances instances, Clock clock) {
        this.instances = instances;
        this.clock = clock;
    }

    @Override
    void mount(Mount routes) {
        routes.query("/api/v1/instances", Access.VIEWER, call -> list(new Parameters(call)));
    }

    private Json list(Parameters parameters) {
        String domain = parameters.take("domain").orElse(ReportQuery.ALL_DOMAINS);
        parameters.refuseOthers();
        Instances.Roll roll = instances.of(domain, clock.millis());
        return new Json()
                .with("silentAfterMs", Instances.SILENT_AFTER_MILLIS)
                .with("completeness", new Completeness(roll.caveats()).json())
                .with(
                        "instances",
                        roll.instances().stream().map(InstanceApi::describe).toList());
    }

    private static Json describe(Instances.Instance instance) {
        return new Json()
                .with("domain", instance.domain())
                .with("host", instance.host())
                .with("hostName", instance.hostName())
                .with("lastTree", instance.lastTreeMillis())
                .with("lastHeartbeat", instance.lastHeartbeatMillis())
                .with("silent", instance.silent());
    }
}
