package io.catamount.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

/** A client of a server's HTTP API on loopback. */
public final class Api {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String origin;
    private final HttpClient client;
    private final String token;

    /** An empty token sends no credentials. */
    public Api(int port, String token) {
        this("http://127.0.0.1:" + port, token, CLIENT);
    }

    /** The origin is a scheme, a host and a port. */
    public Api(String origin, String token, HttpClient client) {
        this.origin = origin;
        this.token = token;
        this.client = client;
    }

    /** Whatever the server answered. */
    public record Reply(int status, String contentType, String body) {
        public JsonNode json() {
            try {
                return MAPPER.readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public Reply call(String path) {
        return call("GET", path, "");
    }

    public Reply call(String method, String path, String json) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(origin + path))
                .method(
                        method,
                        json.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(json))
                .timeout(Duration.ofSeconds(60));
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        try {
            HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Reply(
                    response.statusCode(),
                    response.headers().firstValue("Content-Type").orElse(""),
                    response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The body of a reply that must be 200. */
    public JsonNode get(String path) {
        Reply reply = call(path);
        if (reply.status != 200) {
            throw new AssertionError(path + " answered " + reply);
        }
        return reply.json();
    }

    /** A report, with further parameters as names and values in turn. */
    public JsonNode report(String analyzer, String domain, long fromMillis, long toMillis, String... parameters) {
        StringBuilder path = new StringBuilder("/api/v1/reports/" + analyzer);
        path.append("?domain=" + escape(domain) + "&from=" + fromMillis + "&to=" + toMillis);
        for (int i = 0; i < parameters.length; i += 2) {
            path.append('&').append(parameters[i]).append('=').append(escape(parameters[i + 1]));
        }
        return get(path.toString());
    }

    public Reply trace(String id) {
        return call("/api/v1/traces/" + escape(id));
    }

    public JsonNode state() {
        return get("/api/v1/state");
    }

    public void awaitReady() {
        Await.until(() -> call("/readyz"), reply -> reply.status == 200);
    }

    /** Waits until the server has received this many trees in all and none is pending, and returns its tree counts. */
    public JsonNode awaitSettled(long received) {
        return Await.until(
                () -> state().path("trees"),
                trees -> trees.path("received").asLong() >= received
                        && trees.path("pending").asLong() == 0);
    }

    /** The reasons that a report gives for not being exact. */
    public static List<String> reasons(JsonNode report) {
        return report.path("completeness").findValuesAsText("reason");
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
