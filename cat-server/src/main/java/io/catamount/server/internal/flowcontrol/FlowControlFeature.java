package io.catamount.server.internal.flowcontrol;

import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.store.Store;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.RouteRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.function.LongFunction;

/** Flow control: stores the limits, pushes them to the clients of the given server, and mounts their routes. */
public final class FlowControlFeature implements Api {
    public final LimitRepository limits;
    public final LimitPusher pusher;
    private final LimitApi api;

    public FlowControlFeature(
            Store store,
            NettyRemotingServer server,
            LongFunction<NameRules> names,
            LimitPusher.PeerServers peers,
            ServiceReports reports,
            PeriodicTasks tasks,
            Clock clock)
            throws IOException {
        limits = new LimitRepository(store, clock);
        pusher = new LimitPusher(limits, names, peers, clock);
        pusher.serve(server);
        tasks.repeat("limit-shares", Duration.ofSeconds(1), pusher::tick);
        api = new LimitApi(limits, pusher, reports, clock);
    }

    @Override
    public void mount(RouteRegistry routes) {
        api.mount(routes);
    }
}
