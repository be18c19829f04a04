package io.catamount.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.time.ManualClock;
import io.catamount.server.internal.bootstrap.Wiring;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.settings.ParameterParser;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A whole server on free loopback ports, with a clock that the test owns. */
public final class TestServer implements AutoCloseable {
    public static final String TOKEN = "test-token";
    public static final long MINUTE = 60_000;
    public static final long HOUR = 60 * MINUTE;
    public static final long TEN = Instant.parse("2026-03-10T10:00:00Z").toEpochMilli();
    public static final long NOW = TEN + 30 * MINUTE;

    public final ManualClock clock;
    private final List<String> arguments;
    private Server server;

    public TestServer(Path data, long nowMillis, String... flags) {
        clock = new ManualClock(nowMillis);
        arguments = arguments(data, flags);
        start();
    }

    public static List<String> arguments(Path data, String... flags) {
        return Stream.concat(Stream.of("--data-dir=" + data, "--port=0", "--http-port=0"), Stream.of(flags))
                .toList();
    }

    /** Such as {@code GET /api/v1/traces/:id}, from a server that is started in this folder for the purpose. */
    public static List<String> mountedRoutes(Path data) throws IOException {
        ShutdownHook hook = new ShutdownHook();
        try {
            Wiring wiring = new Wiring(
                    new ParameterParser(arguments(data), Map.of()).settings(), "test", new ManualClock(NOW), hook);
            wiring.start();
            return wiring.http.mountedRoutes();
        } finally {
            assertThat(hook.destroyAll()).isEmpty();
        }
    }

    private void start() {
        server = new Server(arguments, Map.of("CAT_ADMIN_TOKEN", TOKEN), clock);
        server.start();
        api().awaitReady();
    }

    public void restartAfter(Duration downtime) {
        server.close();
        clock.advance(downtime);
        start();
    }

    public int port() {
        return server.port();
    }

    public int httpPort() {
        return server.httpPort();
    }

    public OptionalInt httpsPort() {
        return server.httpsPort();
    }

    public Optional<String> signInLink() {
        return server.signInLink();
    }

    /** The code in the sign-in link. */
    public String code() {
        return signInLink().orElseThrow().replaceFirst(".*\\?code=", "");
    }

    public Api api() {
        return new Api(server.httpPort(), TOKEN);
    }

    /** Sends the frames and waits until each is counted or refused. Returns the tree counts. */
    public JsonNode deliver(List<byte[]> frames) throws IOException {
        long before = api().state().at("/trees/received").asLong();
        Wire.send(port(), frames);
        return api().awaitSettled(before + frames.size());
    }

    public JsonNode deliver(Sender sender, Call... roots) throws IOException {
        return deliver(Stream.of(roots).map(sender::binary).toList());
    }

    /** The transactions of the hour that starts at this time. */
    public JsonNode hour(String domain, long startMillis, String... parameters) {
        return api().report("transaction", domain, startMillis, startMillis + HOUR, parameters);
    }

    public long count(String domain, long hourMillis) {
        return hour(domain, hourMillis).at("/total/count").asLong();
    }

    /** Writes a request that no HTTP library would, and returns all that came back before the close. */
    public String exchange(String request) throws IOException {
        try (Wire wire = new Wire(httpPort())) {
            wire.write(request.getBytes(ISO_8859_1));
            return wire.readUntilClosed();
        }
    }

    public static Map<String, Long> countsBy(String dimension, JsonNode report) {
        return report.path("rows")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path(dimension).asText(),
                        row -> row.path("count").asLong()));
    }

    @Override
    public void close() {
        server.close();
    }
}
