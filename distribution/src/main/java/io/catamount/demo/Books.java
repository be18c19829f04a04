package io.catamount.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.StartupException;
import io.catamount.server.internal.config.Setting;
import io.catamount.server.internal.config.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;

/** The server's count of trees, read through its API. */
final class Books {
    private static final long POLL_MILLIS = 100;
    private static final int TIMEOUT_MILLIS = 60_000;

    private final ObjectMapper mapper = new ObjectMapper();
    private final URI state;
    private final Settings settings;

    Books(String url, Settings settings) {
        this.state = URI.create(url + "/api/v1/state");
        this.settings = settings;
    }

    /** Returns once all that the server has received so far is in every report. More may arrive meanwhile. */
    void awaitCounted() throws InterruptedException {
        try {
            JsonNode trees = read();
            long received = trees.path("received").asLong();
            while (trees.path("received").asLong() - trees.path("pending").asLong() < received) {
                Thread.sleep(POLL_MILLIS);
                trees = read();
            }
        } catch (IOException e) {
            throw new StartupException("the demo cannot read " + state + ": " + e.getMessage(), e);
        }
    }

    private JsonNode read() throws IOException {
        URLConnection request = state.toURL().openConnection(Proxy.NO_PROXY);
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setRequestProperty("Authorization", "Bearer " + token());
        try (InputStream answer = request.getInputStream()) {
            return mapper.readTree(answer).path("trees");
        }
    }

    private String token() throws IOException {
        String given = settings.get(Setting.ADMIN_TOKEN);
        return given.isEmpty()
                ? Files.readString(settings.get(Setting.DATA_DIR).resolve("admin-token"))
                        .strip()
                : given;
    }
}
