package io.catamount.server.internal.bootstrap;

import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.server.internal.cluster.ClusterMember;
import io.catamount.server.internal.cluster.KafkaIntake;
import io.catamount.server.internal.cluster.NodeClaim;
import io.catamount.server.internal.cluster.PublishedCertificates;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.operations.ServerState;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.server.internal.web.HttpListener;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The part of the {@link Wiring} that keeps a server's place in a shared store. */
final class NodeRegistration {
    private static final Logger LOG = LoggerFactory.getLogger(NodeRegistration.class);

    final NodeClaim claim;

    private volatile IntSupplier ownClients = () -> 0;
    private volatile @Nullable KafkaIntake intake;

    NodeRegistration(Backend.Base base, HttpListener http) throws IOException {
        Settings settings = base.settings();
        String host = ownHost(settings);
        List<String> advertised = settings.advertised(base.receiver().address().getPort());
        ClusterMember member = new ClusterMember(
                settings.node(),
                new SecureRandom().nextLong() | 1,
                base.directory().id(),
                advertised.isEmpty()
                        ? List.of(NetUtil.toSocketAddressString(
                                host, base.receiver().address().getPort()))
                        : advertised,
                (http.httpsPort().isPresent() ? "https://" : "http://")
                        + NetUtil.toSocketAddressString(host, http.httpsPort().orElse(http.port())),
                http.httpsPort().isPresent()
                        ? PublishedCertificates.fingerprintOf(
                                settings.get(Setting.TLS_CERT).orElseThrow())
                        : "",
                "",
                0,
                0,
                false,
                false,
                0);
        claim = new NodeClaim(
                base.store(),
                settings.isCluster() ? Integer.toString(settings.node()) : NodeClaim.ALONE,
                member,
                base.clock());
        // Its own, as it must beat until the last of the store's work is done.
        PeriodicTasks beats = new PeriodicTasks(base.chores().supervisor());
        beats.repeat("presence", NodeClaim.BEAT, () -> beat(base.receiver().connections()));
        base.hook().addDisposable(beats, ShutdownOrder.THREADS);
        base.hook().addDisposable(claim::release, ShutdownOrder.THREADS);
        base.store().warnings().forEach(LOG::warn);
        if (!settings.isCluster()) {
            claim.countFrom("its own disk, with no --kafka");
        }
    }

    private void beat(int connections) {
        KafkaIntake sending = intake;
        claim.beat(
                connections > ownClients.getAsInt()
                        || (sending != null && sending.onlyCopySinceMillis().isPresent()),
                sending == null ? 0 : sending.stalledSinceMillis().orElse(0));
    }

    /** From now on the others hear what it holds. */
    void tellOf(KafkaIntake toKafka) {
        intake = toKafka;
    }

    /** Every connection but so many is taken for a CAT client's. */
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

    ServerState.@Nullable ReadinessFailure leaving() {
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
