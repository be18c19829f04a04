package io.catamount.server.internal.ingest;

import io.catamount.common.internal.CidrRange;
import io.catamount.remoting.receiver.ConnectedClient;
import io.catamount.server.internal.cluster.ClusterLink;
import io.catamount.server.internal.cluster.PeerCall;
import io.catamount.server.internal.ingest.RejectedSenders.Sender;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code /api/v1/clients} and {@code /api/v1/intake}: who sends, and who may. */
public final class ClientApi implements Api {
    private static final PeerCall<String, Sender[]> TURNED_AWAY =
            PeerCall.quick("turned-away", String.class, Sender[].class);

    private final List<Supplier<List<ConnectedClient>>> sources;
    private final IngestGuard guard;
    private final HttpListener http;
    private final Optional<ClusterLink> cluster;

    public ClientApi(
            List<Supplier<List<ConnectedClient>>> sources,
            IngestGuard guard,
            HttpListener http,
            Optional<ClusterLink> cluster) {
        this.sources = sources;
        this.guard = guard;
        this.http = http;
        this.cluster = cluster;
        cluster.ifPresent(link -> link.peers()
                .serve(TURNED_AWAY, nothing -> guard.turnedAway().recent().toArray(Sender[]::new)));
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/clients", Access.VIEWER, call -> {
            new QueryParameters(call).refuseOthers();
            List<Json> clients = sources.stream()
                    .flatMap(source -> source.get().stream())
                    .sorted(Comparator.comparingLong(ConnectedClient::connectedMillis)
                            .reversed())
                    .map(ClientApi::describe)
                    .toList();
            return new Json().with("clients", clients);
        });
        routes.query("/api/v1/intake", Access.VIEWER, call -> {
            new QueryParameters(call).refuseOthers();
            List<CidrRange> networks = guard.catNetworks();
            return new Json()
                    .with("needsToken", guard.needsToken())
                    .with("needsTls", http.httpsPort().isPresent())
                    .with(
                            "catNetworks",
                            networks == null
                                    ? null
                                    : networks.stream().map(CidrRange::toString).toList())
                    .with("httpPort", http.port())
                    .with("turnedAway", turnedAway());
        });
    }

    private List<Json> turnedAway() {
        Stream<Sender> elsewhere = cluster.stream()
                .flatMap(link -> link.peers().askOthers(TURNED_AWAY, "").all().stream())
                .flatMap(Stream::of);
        return Stream.concat(guard.turnedAway().recent().stream(), elsewhere)
                .sorted(Comparator.comparingLong(Sender::lastMillis).reversed())
                .map(sender -> new Json()
                        .with("address", sender.address())
                        .with("protocol", sender.protocol())
                        .with("domain", sender.domain())
                        .with("reason", sender.reason())
                        .with("attempts", sender.attempts())
                        .with("lastAttempt", sender.lastMillis()))
                .toList();
    }

    private static Json describe(ConnectedClient client) {
        return new Json()
                .with("address", client.address())
                .with("protocol", client.protocol())
                .with("domain", client.domain())
                .with("connected", client.connectedMillis())
                .with("lastHeard", client.lastHeardMillis());
    }
}
