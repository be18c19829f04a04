package io.catamount.server.internal.cluster;

import io.catamount.remoting.receiver.ConnectedClient;
import io.catamount.server.internal.flowcontrol.LimitPusher;
import io.catamount.server.internal.ingest.IngestFeature;
import io.catamount.server.internal.ingest.RejectedClient;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clients that are connected to the other servers. */
public final class ClusterClients implements LimitPusher.PeerServers {
    private record Client(
            String address,
            @Nullable String protocol,
            @Nullable String domain,
            long connectedMillis,
            long lastHeardMillis) {}

    private record Instances(Map<String, List<LimitPusher.Instance>> byDomain) {}

    private static final PeerCall<String, Client[]> CLIENTS = PeerCall.quick("clients", String.class, Client[].class);
    private static final PeerCall<String, RejectedClient[]> REJECTED =
            PeerCall.quick("turned-away", String.class, RejectedClient[].class);
    private static final PeerCall<String[], Instances> INSTANCES =
            PeerCall.quick("instances", String[].class, Instances.class);

    private final PeerClient peers;

    public ClusterClients(PeerClient peers) {
        this.peers = peers;
    }

    /** Answers the other servers' questions about this server's clients. */
    public void serve(IngestFeature ingest, LimitPusher pusher) {
        peers.serve(REJECTED, nothing -> ingest.ownRejectedClients().toArray(RejectedClient[]::new));
        peers.serve(
                CLIENTS,
                nothing -> ingest.ownClients().stream()
                        .map(one -> new Client(
                                one.address(),
                                one.protocol(),
                                one.domain(),
                                one.connectedMillis(),
                                one.lastHeardMillis()))
                        .toArray(Client[]::new));
        peers.serve(
                INSTANCES,
                domains -> new Instances(
                        Stream.of(domains).collect(Collectors.toMap(domain -> domain, pusher::ownInstances))));
    }

    public List<ConnectedClient> clients() {
        return peers.askOthers(CLIENTS, "").all().stream()
                .flatMap(Stream::of)
                .map(one -> new ConnectedClient(
                        one.address, one.protocol, one.domain, one.connectedMillis, one.lastHeardMillis))
                .toList();
    }

    public List<RejectedClient> rejectedClients() {
        return peers.askOthers(REJECTED, "").all().stream().flatMap(Stream::of).toList();
    }

    @Override
    public Map<String, LimitPusher.PeerInstances> instancesOf(Set<String> domains) {
        NavigableMap<Integer, Instances> byNode =
                peers.askOthers(INSTANCES, domains.toArray(String[]::new)).byNode();
        int self = peers.membership().self().node();
        return domains.stream()
                .collect(Collectors.toMap(
                        domain -> domain,
                        domain -> new LimitPusher.PeerInstances(
                                of(domain, byNode.headMap(self)), of(domain, byNode.tailMap(self)))));
    }

    private static List<LimitPusher.Instance> of(String domain, Map<Integer, Instances> servers) {
        return servers.values().stream()
                .flatMap(server -> server.byDomain.getOrDefault(domain, List.of()).stream())
                .toList();
    }
}
