package io.catamount.server.internal.ingest;

import static io.catamount.server.internal.web.Access.VIEWER;
import static java.util.Objects.requireNonNullElse;

import io.catamount.common.internal.CidrRange;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.remoting.receiver.ConnectedClient;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/clients} and {@code /api/v1/intake}: who sends, and who may. Both suppliers cover all servers of a cluster. */
record ClientApi(
        Supplier<Stream<ConnectedClient>> clients,
        Supplier<Stream<RejectedClient>> rejected,
        IngestGuard guard,
        HttpListener http)
        implements Api {
    record ClientList(List<ClientConnection> clients) {}

    record ClientConnection(
            String address,

            @Doc(value = "Of its first frame.", schema = "enum: [V1, NT1, PT1, NM1]") @Nullable
            String protocol,

            @Doc("The first that it named.") @Nullable String domain,
            @Doc(Doc.TIME) long connected,
            @Doc("When it last sent data.") long lastHeard) {}

    record Intake(
            boolean needsToken,
            boolean needsTls,

            @Doc("Who may send by CAT's protocol. Null for everybody.") @Nullable
            List<String> catNetworks,

            @Doc("The port without TLS, where CAT's clients find the router.")
            int httpPort,

            List<RejectedConnection> turnedAway) {}

    record RejectedConnection(
            @Doc("Unknown for a failed handshake on an HTTP port.") @Nullable
            String address,

            @Doc(schema = "enum: [V1, CAT, OTLP, HTTPS]") String protocol,
            @Doc("As a V1 client gave it.") @Nullable String domain,

            @Doc(schema = "enum: [noToken, wrongToken, wrongService, needsTls, noTls, handshake, network]")
            String reason,

            long attempts,
            @Doc(Doc.TIME) long lastAttempt) {}

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(
                        "/api/v1/clients",
                        VIEWER,
                        "clients",
                        "The open connections of CAT's clients, and of V1 clients that have registered")
                .returns("The newest first.")
                .answer(ClientList.class, this::listClients);
        routes.get(
                        "/api/v1/intake",
                        VIEWER,
                        "intake",
                        "What a sender needs to be let in, and who was rejected in the last hour")
                .returns("The needs are this server's. The senders are those of all servers, the latest first.")
                .answer(Intake.class, this::intake);
    }

    private ClientList listClients(ApiRequest request) {
        request.parameters().refuseOthers();
        return new ClientList(clients.get()
                .filter(one -> isVisible(one.domain()))
                .sorted(Comparator.comparingLong(ConnectedClient::connectedMillis)
                        .reversed())
                .map(one -> new ClientConnection(
                        one.address(), one.protocol(), one.domain(), one.connectedMillis(), one.lastHeardMillis()))
                .toList());
    }

    private Intake intake(ApiRequest request) {
        request.parameters().refuseOthers();
        List<CidrRange> networks = guard.catNetworks();
        return new Intake(
                guard.needsToken(),
                http.httpsPort().isPresent(),
                networks == null
                        ? null
                        : networks.stream().map(CidrRange::toString).toList(),
                http.port(),
                rejected.get()
                        .filter(one -> isVisible(one.domain()))
                        .sorted(Comparator.comparingLong(RejectedClient::lastMillis)
                                .reversed())
                        .map(one -> new RejectedConnection(
                                one.address(),
                                one.protocol(),
                                one.domain(),
                                one.reason(),
                                one.attempts(),
                                one.lastMillis()))
                        .toList());
    }

    /** A connection gives only its service's name. */
    private static boolean isVisible(@Nullable String name) {
        return Visibility.current().coversName(requireNonNullElse(name, ""));
    }
}
