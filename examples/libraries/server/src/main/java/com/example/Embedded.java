package com.example;

import io.catamount.common.time.Clock;
import io.catamount.server.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A whole server inside another program, on free ports. */
public final class Embedded {
    private Embedded() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path data = Files.createTempDirectory(Path.of(arguments[0]), "data");
        try (Server server = new Server(
                List.of("--data-dir=" + data, "--port=0", "--http-port=0"),
                Map.of("CAT_ADMIN_TOKEN", "example"),
                Clock.SYSTEM)) {
            server.start();
            HttpResponse<String> state = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(
                                            URI.create("http://127.0.0.1:" + server.httpPort() + "/api/v1/state"))
                                    .header("Authorization", "Bearer example")
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());
            assert state.body().contains("\"received\":0") : state.body();
        }
    }
}
