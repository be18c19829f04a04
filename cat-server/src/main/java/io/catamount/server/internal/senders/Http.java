package io.catamount.server.internal.senders;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.server.dispatch.SenderException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Posts JSON to receivers. It follows no redirect and reads a bounded reply. The time-out for the whole exchange is the
 * backlog's, which interrupts the thread, and that cancels the exchange. Safe for any thread.
 */
final class Http {
    private static final int MAX_REPLY_BYTES = 64 << 10;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** These say that the message is at fault. Any other status may pass, or be cured in the sender's settings. */
    private static final Set<Integer> PERMANENT_STATUSES = Set.of(400, 410, 413, 415, 422);

    /** Made when first needed, as it costs a thread and the loading of the trust store. */
    private @Nullable HttpClient client;

    /** The error never quotes the URL, which may be a secret. */
    static URI url(Map<String, String> settings) {
        try {
            URI url = new URI(settings.getOrDefault("url", "").strip());
            if (String.valueOf(url.getScheme()).matches("(?i)https?")
                    && url.getHost() != null
                    && url.getPort() <= 65_535
                    && url.getRawUserInfo() == null
                    && url.getRawFragment() == null) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("The setting url is not a URL: " + e.getReason() + ".");
        }
        throw new IllegalArgumentException(
                "The setting url must begin with http:// or https:// and a host, and have no user name or fragment.");
    }

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Returns the body of a 2xx reply, and throws for anything else. */
    String post(URI url, Map<String, String> headers, String json) throws SenderException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json; charset=utf-8")
                .header("User-Agent", "Catamount")
                .POST(HttpRequest.BodyPublishers.ofString(json, UTF_8));
        headers.forEach(request::header);
        HttpResponse<String> reply;
        try {
            reply = client().send(request.build(), head -> new BoundedBody(MAX_REPLY_BYTES));
        } catch (ConnectException e) {
            throw SenderException.temporary(
                    "Cannot connect: the host is unknown or unreachable, or its port is closed.");
        } catch (IOException e) {
            throw SenderException.temporary("The exchange failed: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SenderException.temporary("The exchange was abandoned.");
        }
        if (reply.statusCode() / 100 == 2) {
            return reply.body();
        }
        String answer = "HTTP " + reply.statusCode() + " " + reply.body();
        if (PERMANENT_STATUSES.contains(reply.statusCode())) {
            throw SenderException.permanent(answer);
        }
        String seconds = reply.headers().firstValue("Retry-After").orElse("");
        throw SenderException.temporary(
                answer, Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 0));
    }

    /**
     * For the vendors that put an error code in an HTTP 200. Only a zero in the first of these fields that the reply has
     * is a success.
     *
     * @param passingCodes those that are worth another attempt, each with how long to wait at least
     */
    void postExpectingZero(URI url, JsonNode body, Map<Long, Duration> passingCodes, String... fields)
            throws SenderException {
        String reply = post(url, Map.of(), body.toString());
        JsonNode code = Stream.of(fields)
                .map(parse(reply)::path)
                .filter(JsonNode::isIntegralNumber)
                .findFirst()
                .orElseThrow(() -> SenderException.temporary("The reply has no " + fields[0] + ": " + reply));
        if (code.asLong() != 0) {
            Duration wait = passingCodes.get(code.asLong());
            throw wait == null ? SenderException.permanent(reply) : SenderException.temporary(reply, wait);
        }
    }

    private static JsonNode parse(String reply) {
        try {
            return MAPPER.readTree(reply);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    private synchronized HttpClient client() {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .connectTimeout(Duration.ofSeconds(10))
                    .build();
        }
        return client;
    }
}
