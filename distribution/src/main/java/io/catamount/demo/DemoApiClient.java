package io.catamount.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.StartupException;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.util.Map;

/** The demo's calls to its server's API. */
final class DemoApiClient {
    private static final long POLL_MILLIS = 100;
    private static final int TIMEOUT_MILLIS = 60_000;

    private final ObjectMapper mapper = new ObjectMapper();
    private final String api;
    private final Settings settings;

    DemoApiClient(String url, Settings settings) {
        this.api = url + "/api/v1/";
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
            throw new StartupException("the demo cannot read " + api + "state: " + e.getMessage(), e);
        }
    }

    /** Applies the demo's alert rules, which the server then evaluates over the last hours of the history. */
    void applyRules() {
        try (InputStream rules = requireNonNull(DemoApiClient.class.getResourceAsStream("/demo-alerts.yaml"))) {
            URLConnection request = open("alerting");
            request.setDoOutput(true);
            mapper.writeValue(request.getOutputStream(), Map.of("yaml", new String(rules.readAllBytes(), UTF_8)));
            request.getInputStream().close();
        } catch (IOException e) {
            throw new StartupException("the demo cannot apply its rules: " + e.getMessage(), e);
        }
    }

    private JsonNode read() throws IOException {
        try (InputStream answer = open("state").getInputStream()) {
            return mapper.readTree(answer).path("trees");
        }
    }

    private URLConnection open(String route) throws IOException {
        URLConnection request = URI.create(api + route).toURL().openConnection(Proxy.NO_PROXY);
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setRequestProperty("Authorization", "Bearer " + token());
        return request;
    }

    private String token() throws IOException {
        String given = settings.get(Setting.ADMIN_TOKEN);
        return given.isEmpty()
                ? Files.readString(settings.get(Setting.DATA_DIR).resolve("admin-token"))
                        .strip()
                : given;
    }
}
