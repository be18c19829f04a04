package io.catamount.server.internal.http;

import io.catamount.remoting.receiver.ConnectedClient;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** {@code /api/v1/clients}. */
public final class ClientApi extends Api {
    private final List<Supplier<List<ConnectedClient>>> sources;

    public ClientApi(List<Supplier<List<ConnectedClient>>> sources) {
        this.sources = sources;
    }

    @Override
    void mount(Mount routes) {
        routes.query("/api/v1/clients", Access.VIEWER, call -> {
            new Parameters(call).refuseOthers();
            List<Json> clients = sources.stream()
                    .flatMap(source -> source.get().stream())
                    .sorted(Comparator.comparingLong(ConnectedClient::connectedMillis)
                            .reversed())
                    .map(ClientApi::describe)
                    .toList();
            return new Json().with("clients", clients);
        });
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
