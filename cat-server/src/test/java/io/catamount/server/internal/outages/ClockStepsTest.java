package io.catamount.server.internal.outages;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator or NTP sets the server's clock far off, and then right again. */
class ClockStepsTest {
    @TempDir
    Path data;

    private final Sender shop = new Sender("shop");

    private static long judgedUntil(TestServer server) {
        return server.api().get("/api/v1/alerts").path("judgedUntil").asLong();
    }

    private void call(TestServer server) throws IOException {
        server.deliver(shop, Call.transaction("URL", "/", server.clock.millis(), 1_000));
    }

    @Test
    void aStepBackLosesNothingAndAlertsGoOn() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            call(server);
            String first = shop.lastId();
            server.clock.set(NOW - 3 * HOUR);
            call(server);
            server.clock.advance(Duration.ofMinutes(2));
            Await.until(() -> judgedUntil(server), until -> until == NOW - 3 * HOUR + MINUTE);
            server.restartAfter(Duration.ZERO);
            call(server);

            assertThat(server.count("shop", TEN)).isEqualTo(1);
            assertThat(server.count("shop", TEN - 3 * HOUR)).isEqualTo(2);
            assertThat(List.of(first, shop.lastId()))
                    .allMatch(id -> server.api().trace(id).status() == 200);
        }
    }

    @Test
    void aLeapAheadThatIsPutRightCostsNoReportAndStopsNoAlert() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            call(server);
            server.restartAfter(Duration.ZERO);
            long wrong = NOW + 365 * 24 * HOUR;
            server.clock.set(wrong);
            server.clock.advance(Duration.ofMinutes(1));
            Await.until(() -> judgedUntil(server), until -> until >= wrong);

            server.clock.set(NOW + 5 * MINUTE);
            call(server);
            server.clock.advance(Duration.ofMinutes(2));
            Await.until(() -> judgedUntil(server), until -> until == NOW + 6 * MINUTE);
            assertThat(server.count("shop", TEN)).isEqualTo(2);
            assertThat(Api.reasons(server.hour("shop", TEN))).isEmpty();
        }
    }
}
