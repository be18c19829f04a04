package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What time and restarts do to what was counted. */
class RestartTest {
    @TempDir
    Path data;

    private final Sender sender = new Sender("shop");

    @Test
    void lateTreesMergeIntoTheirOwnHourAcrossRestarts() throws IOException {
        Call[] trees = {at(NOW), at(NOW - HOUR), at(NOW - HOUR), at(NOW - 24 * HOUR)};
        try (TestServer server = new TestServer(data, NOW)) {
            for (long round = 1; round <= 2; round++) {
                server.deliver(sender, trees);
                assertThat(counts(server)).containsExactly(round, 2 * round, 0L, round);
                server.restartAfter(Duration.ofHours(2));
                assertThat(counts(server)).containsExactly(round, 2 * round, 0L, round);
            }
        }
    }

    private static List<Long> counts(TestServer server) {
        return Stream.of(0, 1, 2, 24)
                .map(back -> server.count("shop", TEN - back * HOUR))
                .toList();
    }

    @Test
    void aRestartJustAfterTheHourKeepsBothHours() throws IOException {
        long eleven = TEN + HOUR;
        try (TestServer server = new TestServer(data, eleven - 1_000)) {
            server.deliver(sender, at(eleven - 1_000));
            String first = sender.lastId();
            server.clock.advance(Duration.ofSeconds(40));
            server.restartAfter(Duration.ofSeconds(20));
            server.deliver(sender, at(eleven - 1), at(eleven));

            server.clock.advance(Duration.ofMinutes(5));
            Await.until(
                    () -> server.api().state().path("openPeriods").toString(), open -> open.equals("[" + eleven + "]"));
            assertThat(server.count("shop", TEN)).isEqualTo(2);
            assertThat(server.count("shop", eleven)).isEqualTo(1);
            assertThat(server.api()
                            .report("transaction", "shop", eleven - MINUTE, eleven)
                            .at("/total/count")
                            .asLong())
                    .isEqualTo(2);
            assertThat(Api.reasons(server.hour("shop", TEN))).isEmpty();
            assertThat(server.api().trace(first).status()).isEqualTo(200);
        }
    }

    @Test
    void theBooksBalanceAcrossRestartsWithTheirRefusals() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            for (long round = 1; round <= 2; round++) {
                JsonNode books = server.deliver(List.of(
                        sender.binary(at(NOW)),
                        Sender.frame("NT1\u007f".getBytes(UTF_8)),
                        sender.binary(at(NOW + 2 * HOUR)),
                        sender.binary(at(NOW)),
                        sender.binary(at(NOW))));
                assertThat(Stream.of("received", "counted", "duplicates", "refused", "pending")
                                .map(field -> books.path(field).asLong()))
                        .containsExactly(5 * round, 3 * round, 0L, 2 * round, 0L);

                server.restartAfter(Duration.ofSeconds(1));
                JsonNode state = server.api().state();
                assertThat(state.path("trees")).isEqualTo(books);
                assertThat(state.at("/refusedByReason/malformed").asLong()).isEqualTo(round);
                assertThat(state.at("/refusedByReason/tooEarly").asLong()).isEqualTo(round);
            }
        }
    }

    @Test
    void aStopKeepsWhatWasSentAMomentBefore() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            Wire.send(
                    server.port(),
                    Stream.generate(() -> sender.binary(at(NOW))).limit(5_000).toList());
            server.restartAfter(Duration.ZERO);

            assertThat(server.count("shop", TEN)).isEqualTo(5_000);
            assertThat(server.api().trace(sender.lastId()).status()).isEqualTo(200);
        }
    }

    @Test
    void anExpiredTraceSaysSoAndItsReportStays() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--trace-retention=1h")) {
            server.deliver(sender, at(NOW));
            assertThat(server.api().trace(sender.lastId()).status()).isEqualTo(200);

            // In steps, as the log must first close the trace's file, and only then does that file age.
            Api.Reply gone = Await.until(
                    () -> {
                        server.clock.advance(Duration.ofMinutes(10));
                        return server.api().trace(sender.lastId());
                    },
                    reply -> reply.status() != 200);
            assertThat(gone.status()).isEqualTo(404);
            assertThat(gone.json().path("reason").asText()).isEqualTo("expired");

            server.restartAfter(Duration.ZERO);
            assertThat(server.api().trace(sender.lastId()).json().path("reason").asText())
                    .isEqualTo("expired");
            assertThat(server.api()
                            .trace("shop-0a000001-" + server.clock.millis() / HOUR + "-7")
                            .json()
                            .path("reason")
                            .asText())
                    .isEqualTo("unknown");
            assertThat(server.count("shop", TEN)).isEqualTo(1);
            assertThat(server.api().state().at("/trees/counted").asLong()).isEqualTo(1);
        }
    }

    private static Call at(long millis) {
        return transaction("URL", "/pay", millis, 1_000);
    }
}
