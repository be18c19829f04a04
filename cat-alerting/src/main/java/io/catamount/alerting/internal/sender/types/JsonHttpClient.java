package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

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
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Posts JSON to receivers. It follows no redirect and reads a bounded reply. The time-out for the whole exchange is the
 * backlog's, which interrupts the thread, and that cancels the exchange. Safe for any thread.
 */
final class JsonHttpClient {
    private static final int MAX_REPLY_BYTES = 64 << 10;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** These say that the message is at fault. Any other status may pass, or be cured in the sender's settings. */
    private static final Set<Integer> PERMANENT_STATUSES = Set.of(400, 413, 415, 422);

    /** How a vendor's error codes are to be taken. */
    interface ErrorCodes {
        SenderException failure(int code, String answer);
    }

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
            throw new BadSettingException("url", "The setting url is not a URL: " + e.getReason() + ".");
        }
        throw new BadSettingException(
                "url",
                "The setting url must begin with http:// or https:// and a host, and have no user name or fragment.");
    }

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Returns a 2xx reply, and throws for anything else. */
    HttpResponse<String> post(URI url, Map<String, String> headers, String json) throws SenderException {
        HttpResponse<String> reply = exchange(url, headers, json);
        if (reply.statusCode() / 100 != 2) {
            throw PERMANENT_STATUSES.contains(reply.statusCode())
                    ? SenderException.permanent(answer(reply))
                    : SenderException.temporary(answer(reply), retryAfter(reply));
        }
        return reply;
    }

    /**
     * For the vendors that put an error code in the body, under HTTP 200 or 400 alike. Only a 2xx reply with a zero in
     * the first of these fields that it has is a success.
     */
    void postExpectingZero(URI url, JsonNode body, ErrorCodes codes, String... fields) throws SenderException {
        HttpResponse<String> reply = exchange(url, Map.of(), body.toString());
        Optional<Integer> code = Stream.of(fields)
                .map(parse(reply.body())::path)
                .map(JsonNode::asText)
                .filter(text -> text.matches("-?\\d{1,9}"))
                .map(Integer::valueOf)
                .findFirst();
        if (reply.statusCode() / 100 == 2) {
            if (code.isEmpty()) {
                throw SenderException.temporary("The reply has no " + fields[0] + ": " + reply.body());
            }
            if (code.get() != 0) {
                throw codes.failure(code.get(), reply.body());
            }
        } else if (PERMANENT_STATUSES.contains(reply.statusCode())) {
            throw code.isEmpty()
                    ? SenderException.unexplained(answer(reply))
                    : codes.failure(code.get(), answer(reply));
        } else {
            throw SenderException.temporary(answer(reply), retryAfter(reply));
        }
    }

    private HttpResponse<String> exchange(URI url, Map<String, String> headers, String json) throws SenderException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json; charset=utf-8")
                .header("User-Agent", "Catamount")
                .POST(HttpRequest.BodyPublishers.ofString(json, UTF_8));
        headers.forEach(request::header);
        try {
            return client().send(request.build(), head -> new BoundedBody(MAX_REPLY_BYTES));
        } catch (ConnectException e) {
            throw SenderException.temporary(
                    "Cannot connect: the host is unknown or unreachable, or its port is closed.");
        } catch (IOException e) {
            throw SenderException.temporary("The exchange failed: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SenderException.temporary("The exchange was abandoned.");
        }
    }

    private static String answer(HttpResponse<String> reply) {
        return "HTTP " + reply.statusCode() + " " + reply.body();
    }

    /** A date is measured from the reply's own, as the receiver's clock may differ from this server's. */
    private static Duration retryAfter(HttpResponse<?> reply) {
        String seconds = reply.headers().firstValue("Retry-After").orElse("");
        if (seconds.matches("\\d{1,9}")) {
            return Duration.ofSeconds(Long.parseLong(seconds));
        }
        return time(reply, "Date")
                .flatMap(now -> time(reply, "Retry-After").map(then -> Duration.between(now, then)))
                .orElse(Duration.ZERO);
    }

    /** Empty if the header is absent or holds no date. */
    static Optional<Instant> time(HttpResponse<?> reply, String header) {
        try {
            return reply.headers().firstValue(header).map(text -> RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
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
