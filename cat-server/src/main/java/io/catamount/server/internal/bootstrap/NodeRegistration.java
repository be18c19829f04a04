package io.catamount.server.internal.bootstrap;

import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.server.internal.cluster.ClusterMember;
import io.catamount.server.internal.cluster.KafkaIntake;
import io.catamount.server.internal.cluster.NodeClaim;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.ServerCertificate;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The part of the {@link Wiring} that registers this server in a shared store, and sends its heartbeats. */
final class NodeRegistration {
    private static final Logger LOG = LoggerFactory.getLogger(NodeRegistration.class);

    final NodeClaim claim;

    private final Supplier<String> fingerprints;
    private volatile IntSupplier ownClients = () -> 0;
    private volatile @Nullable KafkaIntake intake;

    NodeRegistration(CoreServices core, HttpListener http) throws IOException {
        Settings settings = core.settings();
        String host = ownHost(settings);
        fingerprints =
                () -> http.certificate().map(ServerCertificate::fingerprints).orElse("");
        List<String> advertised = settings.advertised(core.receiver().address().getPort());
        ClusterMember member = new ClusterMember(
                settings.node(),
                new SecureRandom().nextLong() | 1,
                core.directory().id(),
                advertised.isEmpty()
                        ? List.of(NetUtil.toSocketAddressString(
                                host, core.receiver().address().getPort()))
                        : advertised,
                (http.httpsPort().isPresent() ? "https://" : "http://")
                        + NetUtil.toSocketAddressString(host, http.httpsPort().orElse(http.port())),
                fingerprints.get(),
                "",
                0,
                0,
                false,
                false,
                0,
                ClusterMember.PROTOCOL);
        claim = new NodeClaim(
                core.store(),
                settings.isCluster() ? Integer.toString(settings.node()) : NodeClaim.ALONE,
                member,
                core.clock());
        // Separate from the other tasks, as heartbeats must go on until the last write to the store.
        PeriodicTasks heartbeat = new PeriodicTasks(core.tasks().supervisor());
        heartbeat.repeat(
                "node-heartbeat", NodeClaim.BEAT, () -> beat(core.receiver().connections()));
        core.hook().addDisposable(heartbeat, ShutdownOrder.THREADS);
        core.hook().addDisposable(claim::release, ShutdownOrder.THREADS);
        core.store().warnings().forEach(LOG::warn);
        if (!settings.isCluster()) {
            claim.countFrom("its own disk, with no --kafka");
        }
    }

    private void beat(int connections) {
        KafkaIntake sending = intake;
        claim.present(fingerprints.get());
        claim.beat(
                connections > ownClients.getAsInt()
                        || (sending != null && sending.onlyCopySinceMillis().isPresent()),
                sending == null ? 0 : sending.stalledSinceMillis().orElse(0));
    }

    /** Heartbeats then tell the other servers whether this one buffers trees that Kafka lacks. */
    void reportBacklogOf(KafkaIntake toKafka) {
        intake = toKafka;
    }

    /** Connections beyond this count of V1 sessions are taken to be CAT clients. */
    void countOwnClientsWith(IntSupplier count) {
        ownClients = count;
    }

    private static String ownHost(Settings settings) throws IOException {
        InetAddress listening = settings.get(Setting.HOST);
        if (!settings.get(Setting.PEER_HOST).isEmpty()) {
            return settings.get(Setting.PEER_HOST);
        }
        if (!listening.isAnyLocalAddress() || !settings.isCluster()) {
            return listening.getHostAddress();
        }
        try {
            InetAddress named = InetAddress.getLocalHost();
            if (named.isLoopbackAddress()) {
                LOG.warn(
                        "This machine's name stands for {}, which other machines cannot reach. Give --peer-host.",
                        named.getHostAddress());
            }
            return named.getHostAddress();
        } catch (UnknownHostException e) {
            throw new IOException(
                    "this machine's name has no address; give --peer-host, by which the other servers reach this one",
                    e);
        }
    }

    ServerState.@Nullable ReadinessFailure readinessFailure() {
        return claim.displaced()
                .map(why -> new ServerState.ReadinessFailure(
                        "displaced",
                        "Another server has taken this one's place. See /api/v1/state.",
                        "This server must be stopped: " + why))
                .orElse(
                        claim.isDraining()
                                ? new ServerState.ReadinessFailure(
                                        "draining", "The server is stopping.", "The server is stopping.")
                                : null);
    }
}
