package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Name with host is kept by the hour, and every part of such an answer must agree on what it covers. */
class WidenedRangesTest {

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW);
        server.deliver(
                new Sender("shop"),
                at(TEN - 5 * MINUTE),
                at(TEN + MINUTE),
                at(TEN + 15 * MINUTE),
                at(TEN + 25 * MINUTE));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theSeriesAddsUpToTheTotal() {
        JsonNode report = byNameAndHost(TEN + 20 * MINUTE, NOW, "step=minute");

        assertThat(report.at("/total/count").asLong()).isEqualTo(3);
        assertThat(report.path("series").findValuesAsText("count")).containsExactly("3");
    }

    @Test
    void theTotalAndTheRowsHaveTheSamePoints() {
        JsonNode report = byNameAndHost(TEN, TEN + HOUR, "step=minute&series=rows");

        assertThat(report.path("series").findValuesAsText("time"))
                .containsExactly(Long.toString(TEN))
                .isEqualTo(report.at("/rows/0/series").findValuesAsText("time"));
    }

    @Test
    void anHourIsNotComparedWithItself() {
        JsonNode report = byNameAndHost(TEN + 20 * MINUTE, NOW, "compare=previous");

        assertThat(Stream.of("/earlier/from", "/earlier/to", "/from", "/earlier/total/count", "/total/count")
                        .map(field -> report.at(field).asLong()))
                .containsExactly(TEN - HOUR, TEN, TEN, 1L, 3L);
    }

    private static Call at(long millis) {
        return Call.transaction("URL", "/pay", millis, 1_000);
    }

    private static JsonNode byNameAndHost(long from, long to, String more) {
        return server.api()
                .get("/api/v1/reports/transaction?domain=shop&by=name,host&from=" + from + "&to=" + to + "&" + more);
    }
}
