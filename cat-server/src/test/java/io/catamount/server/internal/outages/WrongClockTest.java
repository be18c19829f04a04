package io.catamount.server.internal.outages;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.store.Store;
import io.catamount.server.TestServer;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One start has a clock that is far off, and the next has the right one. */
@Tag("slow")
class WrongClockTest {
    private static final long YEAR = 365 * 24 * HOUR;

    @TempDir
    Path data;

    private final Sender shop = new Sender("shop");

    private void send(TestServer server, int calls, long millis, String status) throws IOException {
        server.deliver(
                shop,
                Stream.generate(() ->
                                Call.transaction("URL", "/", millis, 1_000).status(status))
                        .limit(calls)
                        .toArray(Call[]::new));
    }

    private static void passMinute(TestServer server) {
        server.clock.advance(Duration.ofMinutes(1));
        Await.until(
                () -> server.api().get("/api/v1/alerts").path("judgedUntil").asLong(),
                until -> until == (server.clock.millis() - 15_000) / MINUTE * MINUTE);
    }

    private void assertThatFailuresFire(TestServer server) throws IOException {
        for (int minute = 0; minute < 6; minute++) {
            send(server, 100, server.clock.millis(), "Boom");
            passMinute(server);
        }
        assertThat(server.api().get("/api/v1/alerts").path("alerts"))
                .anyMatch(alert -> alert.path("domain").asText().equals("shop")
                        && alert.path("state").asText().equals("firing"));
    }

    private static JsonNode minutes(TestServer server, long fromMillis, int minutes) {
        return server.api().report("transaction", "shop", fromMillis, fromMillis + minutes * MINUTE);
    }

    @ParameterizedTest
    @ValueSource(longs = {YEAR, -30 * YEAR})
    void historyAndAlertsOutliveIt(long error) throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            send(server, 1_000, NOW - 10 * MINUTE, "0");
        }
        String trace = shop.lastId();
        try (TestServer server = new TestServer(data, NOW + error)) {
            send(server, 1, NOW + error, "0");
            passMinute(server);
        }
        try (TestServer server = new TestServer(data, NOW + 5 * MINUTE)) {
            assertThatFailuresFire(server);

            JsonNode before = minutes(server, NOW - 10 * MINUTE, 1);
            assertThat(before.at("/total/count").asLong()).isEqualTo(1_000);
            assertThat(Api.reasons(before)).isEmpty();
            assertThat(server.api().state().path("outages"))
                    .allMatch(outage ->
                            outage.path("to").asLong() - outage.path("from").asLong() < HOUR);
            assertThat(server.api().trace(trace).status()).isEqualTo(200);
            assertThat(Api.reasons(minutes(server, NOW + 2 * MINUTE, 1))).containsExactly("notReceiving");
            assertThat(Api.reasons(minutes(server, NOW + 7 * MINUTE, 3))).isEmpty();
        }
    }

    @Test
    void punctualTreesAreCountedMeanwhile() throws IOException {
        new TestServer(data, NOW).close();
        try (TestServer server = new TestServer(data, NOW + YEAR)) {
            send(server, 10, NOW, "0");

            assertThat(server.count("shop", TEN)).isEqualTo(10);
        }
    }

    @Test
    void aStoreThatWasToldThatNextYearHasExpiredCountsAndAlertsAgain() throws IOException {
        new TestServer(data, NOW).close();
        try (Store store = new StoreLocation("file", "", data.resolve("reports.db")).open()) {
            store.put("horizons", "MINUTE", Long.toString(TEN + YEAR - 14 * 24 * HOUR));
            store.put("horizons", "HOUR", Long.toString(TEN + YEAR - 90 * 24 * HOUR));
        }
        try (TestServer server = new TestServer(data, NOW)) {
            assertThatFailuresFire(server);

            assertThat(Api.reasons(minutes(server, NOW + 2 * MINUTE, 3))).isEmpty();
            assertThat(Api.reasons(server.hour("shop", TEN - HOUR))).containsExactly("expired");
        }
    }
}
