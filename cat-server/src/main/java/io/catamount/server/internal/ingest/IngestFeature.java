package io.catamount.server.internal.ingest;

import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.otlp.internal.intake.OtlpShard;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.remoting.receiver.ConnectedClient;
import io.catamount.remoting.receiver.TcpSocketReceiver;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.schema.ClientSettings;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.RouteRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Every way into the log: CAT's protocol and its router, protocol V1, and OTLP. Blocks from all of them are masked on the way. */
public final class IngestFeature implements Api {
    private static final Duration OTLP_TICK = Duration.ofMillis(250);

    /** The ports, which are bound before anything on disk is touched, and who may send to them. */
    public record Listeners(
            TcpSocketReceiver receiver,
            NettyRemotingServer rpc,
            HttpListener http,
            OtlpPorts otlp,
            IngestGuard guard) {}

    /** What differs between a single server and a cluster. */
    public interface Destination {
        MessageConsumer intake();

        OutageHistory outages();

        /** Where clients should send, each as {@code host:port}. Empty for wherever they found this server. */
        List<String> clientAddresses();

        default List<ConnectedClient> clientsElsewhere() {
            return List.of();
        }

        default List<RejectedClient> rejectedElsewhere() {
            return List.of();
        }
    }

    public final ClientSessions sessions;

    private final Settings settings;
    private final Listeners listeners;
    private final Destination destination;
    private final ToDoubleFunction<String> sampleOfDomain;
    private final DefaultMessageHandler handler;
    private final MemoryPlan memory;
    private final Clock clock;

    public IngestFeature(
            Settings settings,
            Listeners listeners,
            Destination destination,
            ToDoubleFunction<String> sampleOfDomain,
            RetentionClock retentionClock,
            Store store,
            PeriodicTasks tasks,
            ShutdownHook hook,
            MemoryPlan memory,
            Clock clock)
            throws IOException {
        this.settings = settings;
        this.listeners = listeners;
        this.destination = destination;
        this.sampleOfDomain = sampleOfDomain;
        this.memory = memory;
        this.clock = clock;
        AcceptedTimes times =
                new AcceptedTimes(retentionClock, settings.retention().reports());
        handler = new DefaultMessageHandler(
                destination.intake(), settings.masker(), settings.get(Setting.ENVIRONMENT_MAP), times);
        sessions = new ClientSessions(
                handler,
                new BlockValidator(times, clock),
                listeners.guard,
                handler.environments(),
                this::clientSettings,
                clock);
        sessions.serve(listeners.rpc);
        ClosedClients closed = new ClosedClients(handler, store, destination.outages(), clock);
        closed.serve(listeners.rpc);
        sessions.onRegistered(closed::register);
        if (!settings.isCluster()) {
            tasks.repeat("closed-clients", Duration.ofSeconds(1), closed::markAbsent);
            hook.addDisposable(closed::stop, ShutdownOrder.ACKNOWLEDGE);
        }
        hook.addDisposable(sessions::drain, ShutdownOrder.ACKNOWLEDGE);
    }

    private ClientSettings clientSettings(String domain) {
        return ClientSettings.newBuilder()
                .setSample(sampleOfDomain.applyAsDouble(domain))
                .addAllServers(destination.clientAddresses())
                .setOneLog(settings.isCluster())
                .build();
    }

    /**
     * Starts one shard of OTLP, whose blocks go through {@code intoLog} to {@code log}. The tasks and the hook must end when this
     * server gives the shard up.
     */
    public OtlpIntake startOtlpIntake(
            OtlpShard shard,
            MessageLog log,
            MessageConsumer intoLog,
            Store store,
            PeriodicTasks tasks,
            ShutdownHook hook)
            throws IOException {
        OtlpIntake otlp = new OtlpIntake(
                shard,
                intoLog,
                log,
                handler.times(),
                settings.masker(),
                new StoredReplayPosition(store, shard.partition()),
                memory.otlpStateBytes(),
                clock);
        hook.addDisposable(otlp::stop, ShutdownOrder.ACKNOWLEDGE);
        OtlpOutageDetector outages = new OtlpOutageDetector(otlp, shard.partition(), store, destination.outages());
        tasks.repeat("otlp-outages", OTLP_TICK, outages::tick);
        hook.addDisposable(outages::close, ShutdownOrder.THREADS);

        tasks.repeat("otlp-joins", OTLP_TICK, otlp::tick);
        return otlp;
    }

    /** Begins to read from the ports. OTLP's requests go to the sink, which in a cluster splits them among the shards. */
    public void start(OtlpSink otlp) {
        listeners.rpc.onFailedHandshake(
                (peer, cause) -> listeners.guard.noteFailedHandshake(peer.address(), "V1", cause));
        listeners.receiver.start(handler, listeners.rpc, listeners.guard);
        listeners.otlp.serve(new OtlpEndpoint(otlp, destination.outages(), memory.otlpRequestBytes(), clock));
    }

    public List<ConnectedClient> ownClients() {
        return Stream.concat(listeners.receiver.clients().stream(), sessions.clients().stream())
                .toList();
    }

    public List<RejectedClient> ownRejectedClients() {
        return listeners.guard.rejected().recent();
    }

    @Override
    public void mount(RouteRegistry routes) {
        new CatRouterApi(
                        listeners.receiver.address(),
                        destination::clientAddresses,
                        settings.isCluster(),
                        sampleOfDomain)
                .mount(routes);
        new ClientApi(
                        () -> Stream.concat(ownClients().stream(), destination.clientsElsewhere().stream()),
                        () -> Stream.concat(ownRejectedClients().stream(), destination.rejectedElsewhere().stream()),
                        listeners.guard,
                        listeners.http)
                .mount(routes);
    }
}
