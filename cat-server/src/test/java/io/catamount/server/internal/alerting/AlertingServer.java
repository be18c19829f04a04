package io.catamount.server.internal.alerting;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.catamount.alerting.internal.engine.AlertEngine;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A server whose minutes pass when the test says so, and a webhook that keeps what it is sent. */
final class AlertingServer implements AutoCloseable {
    final TestServer server;
    final Sender shop = new Sender("shop");
    private final HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<String> received = new CopyOnWriteArrayList<>();
    private final List<byte[]> frames = new ArrayList<>();

    /** The start of the minute that is being filled. */
    long minute = NOW;

    AlertingServer(Path data) throws IOException {
        server = new TestServer(data, NOW);
        hook.createContext("/", exchange -> {
            received.add(exchange.getRequestURI().getPath() + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        hook.start();
    }

    Api.Reply call(String method, String path, Map<String, ?> body) {
        return server.api()
                .call(
                        method,
                        "/api/v1/" + path,
                        new ObjectMapper().valueToTree(body).toString());
    }

    Api.Reply tryApply(String yaml) {
        return call("POST", "alerting", Map.of("yaml", yaml));
    }

    void apply(String yaml) {
        Api.Reply reply = tryApply(yaml);
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    }

    void addSender(String name) {
        Api.Reply reply = call(
                "PUT",
                "senders/" + name,
                Map.of(
                        "type",
                        "webhook",
                        "settings",
                        Map.of(
                                "url",
                                "http://127.0.0.1:" + hook.getAddress().getPort() + "/" + name,
                                "secret",
                                "a secret of some length")));
        assertThat(reply.status()).as(reply.body()).isLessThan(300);
    }

    void add(byte[] frame) {
        frames.add(frame);
    }

    /** Fills a minute with so many requests, of which so many fail, and moves on to the next. */
    AlertingServer requests(int count, int failures) {
        for (int i = 0; i < count; i++) {
            add(shop.binary(Call.transaction("URL", "/pay", minute + i, 10_000).status(i < failures ? "500" : "0")));
        }
        return skip(1);
    }

    AlertingServer times(int minutes, Consumer<AlertingServer> each) {
        IntStream.range(0, minutes).forEach(one -> each.accept(this));
        return this;
    }

    AlertingServer skip(int minutes) {
        minute += minutes * MINUTE;
        return this;
    }

    /** Sends what has been added, has every minute so far judged, and returns what is firing or pending. */
    JsonNode judge() throws IOException {
        if (!frames.isEmpty()) {
            server.deliver(frames);
            frames.clear();
        }
        server.clock.advance(Duration.ofMillis(Math.max(0, minute + AlertEngine.DELAY_MILLIS - server.clock.millis())));
        return Await.until(
                        () -> server.api().get("/api/v1/alerts"),
                        alerts -> alerts.path("judgedUntil").asLong() == minute)
                .path("alerts");
    }

    List<String> states() throws IOException {
        return judge().findValuesAsText("state");
    }

    JsonNode history() {
        return server.api().get("/api/v1/alert-history?limit=5000").path("alerts");
    }

    /** What became of an alert, as in "fired", "sent ops". */
    List<String> story(JsonNode alert) {
        return events(alert)
                .valueStream()
                .map(event -> event.path("kind").asText()
                        + (event.path("notification").isNull()
                                ? ""
                                : " " + event.path("text").asText()))
                .toList();
    }

    JsonNode events(JsonNode alert) {
        return server.api().get("/api/v1/alerts/" + alert.path("id").asText()).path("events");
    }

    /** The bodies that a sender has posted with this text in them. */
    List<String> awaitReceived(String sender, String text, int count) {
        return Await.until(
                () -> received.stream()
                        .filter(body -> body.startsWith("/" + sender + " ") && body.contains(text))
                        .toList(),
                all -> all.size() >= count);
    }

    @Override
    public void close() {
        server.close();
        hook.stop(0);
    }
}
