package io.catamount.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/** Calls a server as the console in a browser does: it keeps its cookies, and sends back the CSRF token. */
public final class Visitor {
    public static final String PASSWORD = "correct horse";
    public static final String CSRF = "Catamount-CSRF";

    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final HttpClient PLAIN =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final Map<String, String> cookies = new TreeMap<>();

    private final Map<String, String> headers = new TreeMap<>(Map.of("Content-Type", "application/json"));
    private final Supplier<String> origin;
    private final HttpClient client;

    /** The body has been unzipped. That of an event stream is left unread. */
    public record Answer(int status, HttpHeaders headers, String body) {
        public JsonNode json() {
            try {
                return MAPPER.readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        public Answer expect(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return this;
        }

        public Answer expect(int expected, String detail) {
            assertThat(expect(expected).json().path("detail").asText()).contains(detail);
            return this;
        }
    }

    public Visitor(TestServer server) {
        this(() -> "http://127.0.0.1:" + server.httpPort(), PLAIN);
    }

    public Visitor(Supplier<String> origin, HttpClient client) {
        this.origin = origin;
        this.client = client;
    }

    /** A client for a server with this certificate. */
    public static HttpClient trusting(Path chain) throws IOException {
        JdkSslContext trust = (JdkSslContext) SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(chain.toFile())
                .build();
        return HttpClient.newBuilder().sslContext(trust.context()).build();
    }

    public static Visitor withToken(TestServer server, String token) {
        return new Visitor(server).header("Authorization", "Bearer " + token);
    }

    public static Visitor root(TestServer server) {
        return withToken(server, TestServer.TOKEN);
    }

    /** Adds a user, and signs in as them. */
    public static Visitor user(TestServer server, String name, String role) {
        root(server)
                .post("/api/v1/users", "name", name, "role", role, "password", PASSWORD)
                .expect(201);
        return signedIn(server, name);
    }

    public static Visitor signedIn(TestServer server, String name) {
        Visitor visitor = new Visitor(server);
        visitor.signIn(name, PASSWORD).expect(200);
        return visitor;
    }

    /** For all later requests. An empty value removes the header. */
    public Visitor header(String name, String value) {
        headers.put(name, value);
        headers.values().remove("");
        return this;
    }

    public Answer signIn(String name, String password) {
        return post("/session", "name", name, "password", password);
    }

    /** The status of a route that any role may read. */
    public int readStatus() {
        return get("/api/v1/domains").status();
    }

    public String sessionCookieName() {
        return cookies.keySet().stream()
                .filter(name -> !name.endsWith("-browser"))
                .findFirst()
                .orElseThrow();
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    /** The fields are names and values in turn. */
    public Answer post(String path, String... fields) {
        return send("POST", path, json(fields));
    }

    public Answer put(String path, String... fields) {
        return send("PUT", path, json(fields));
    }

    public Answer delete(String path) {
        return send("DELETE", path, "");
    }

    private static String json(String... fields) {
        Map<String, String> object = new LinkedHashMap<>();
        for (int i = 0; i < fields.length; i += 2) {
            object.put(fields[i], fields[i + 1]);
        }
        return MAPPER.valueToTree(object).toString();
    }

    public Answer send(String method, String path, String body) {
        HttpResponse<InputStream> response = open(method, path, body);
        HttpHeaders given = response.headers();
        for (String cookie : given.allValues("Set-Cookie")) {
            String[] parts = cookie.split("[=;]", 3);
            cookies.put(parts[0], parts[1]);
            cookies.values().remove("");
        }
        try (InputStream in = response.body()) {
            boolean stream = given.allValues("Content-Type").contains("text/event-stream");
            boolean zipped = given.allValues("Content-Encoding").contains("gzip") && !method.equals("HEAD");
            String text = stream ? "" : new String((zipped ? new GZIPInputStream(in) : in).readAllBytes(), UTF_8);
            Answer answer = new Answer(response.statusCode(), given, text);
            if (text.contains("\"csrfToken\":\"")) {
                header(CSRF, answer.json().path("csrfToken").asText());
            }
            return answer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public HttpResponse<InputStream> open(String method, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(origin.get() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .timeout(Duration.ofSeconds(60));
        headers.forEach(request::header);
        if (!cookies.isEmpty()) {
            request.header(
                    "Cookie", cookies.entrySet().stream().map(Object::toString).collect(Collectors.joining("; ")));
        }
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
