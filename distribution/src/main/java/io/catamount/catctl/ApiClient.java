package io.catamount.catctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Asks a server's HTTP API, and turns all that can go wrong into a {@link CommandException}. */
final class ApiClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(2);

    /** The JSON is missing from an answer in CSV. */
    record Answer(String text, JsonNode json) {}

    private final String url;
    private final String token;
    private final HttpClient client;

    ApiClient(String url, String token, @Nullable Path caFile) {
        // The JDK would refuse it too, but with the secret in its message.
        if (!token.matches("[!-~]+")) {
            throw new CommandException("the token must be one word of ASCII characters");
        }
        // The address of any page of the console will do.
        this.url = url.replaceFirst("/*(#.*)?$", "");
        this.token = token;
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
        client = (caFile == null ? builder : builder.sslContext(TrustedCertificates.only(caFile))).build();
    }

    /** The path is below {@code /api/v1/}, and already escaped. */
    Answer get(String path) {
        return answer(request(path));
    }

    /** For an answer too large to hold. */
    InputStream open(String path) throws IOException {
        HttpResponse<InputStream> response = send(request(path).build(), HttpResponse.BodyHandlers.ofInputStream());
        if (response.statusCode() == 200) {
            return response.body();
        }
        try (InputStream body = response.body()) {
            throw refusal(response, parse(new String(body.readAllBytes(), UTF_8)));
        }
    }

    Answer put(String path, Map<String, ?> fields) {
        return change("PUT", path, fields);
    }

    Answer post(String path, Map<String, ?> fields) {
        return change("POST", path, fields);
    }

    Answer delete(String path) {
        return answer(request(path).DELETE());
    }

    private Answer change(String method, String path, Map<String, ?> fields) {
        return answer(request(path)
                .header("Content-Type", "application/json")
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(
                                new ObjectMapper().valueToTree(fields).toString(), UTF_8)));
    }

    private Answer answer(HttpRequest.Builder request) {
        HttpResponse<String> response = send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
        JsonNode json = parse(response.body());
        boolean csv = response.headers().firstValue("Content-Type").orElse("").startsWith("text/csv");
        if (response.statusCode() == 204 || (response.statusCode() == 200 && (csv || json.isObject()))) {
            return new Answer(response.body(), json);
        }
        throw refusal(response, json);
    }

    private CommandException refusal(HttpResponse<?> response, JsonNode json) {
        return new CommandException(json.path("detail")
                .asText(url + " answered " + response.statusCode() + ", and not as a Catamount server does"));
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private HttpRequest.Builder request(String path) {
        try {
            return HttpRequest.newBuilder(URI.create(url + "/api/v1/" + path))
                    .header("Authorization", "Bearer " + token)
                    .timeout(ANSWER_TIMEOUT);
        } catch (IllegalArgumentException e) {
            throw new CommandException("--url must look like http://127.0.0.1:8080, not \"" + url + "\"", e);
        }
    }

    private <T> HttpResponse<T> send(HttpRequest request, HttpResponse.BodyHandler<T> body) {
        try {
            return client.send(request, body);
        } catch (ConnectException | HttpConnectTimeoutException e) {
            throw new CommandException("cannot connect to " + url + "; start the server, or give its --url", e);
        } catch (SSLHandshakeException e) {
            throw new CommandException(
                    "cannot trust " + url + "; give its certificate as --ca-file, and use a name that is in it: "
                            + e.getMessage(),
                    e);
        } catch (IOException e) {
            throw new CommandException("no answer from " + url + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("interrupted", e);
        }
    }

    private static JsonNode parse(String body) {
        try {
            return new ObjectMapper().readTree(body);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }
}
