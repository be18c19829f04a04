package io.catamount.server.internal.reports;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Capture;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes recorded from real CAT clients give the totals that their applications had. */
class CaptureTotalsTest {

    @ParameterizedTest(name = "in pieces of {0} bytes")
    @ValueSource(ints = {Integer.MAX_VALUE, 7, 1})
    void everyCaptureGivesItsTrueTotalsAndNoOtherRows(int pieceBytes, @TempDir Path data) throws IOException {
        List<Capture> captures = Capture.all();
        assumeFalse(captures.isEmpty(), "the captures are absent");
        SoftAssertions softly = new SoftAssertions();
        try (TestServer server =
                new TestServer(data, captures.get(0).expected().path("toMs").asLong())) {
            long frames = 0;
            for (Capture capture : captures) {
                server.clock.set(capture.expected().path("toMs").asLong());
                try (Wire wire = new Wire(server.port())) {
                    wire.writeInPieces(capture.bytes(), pieceBytes);
                }
                frames += capture.expected().path("frames").asLong();
                // The clock must stay put until these frames are read.
                long sent = frames;
                Await.until(() -> server.api().state().at("/trees/received").asLong(), received -> received >= sent);
            }
            softly.assertThat(server.api().awaitSettled(frames).path("counted").asLong())
                    .isEqualTo(frames);

            Set<String> domains = new HashSet<>();
            for (Capture capture : captures) {
                compare(capture, server.api(), softly);
                capture.totalsOnTheWire().keySet().forEach(key -> domains.add(key.get(0)));
            }
            softly.assertThat(server.api().get("/api/v1/domains").findValuesAsText("name"))
                    .containsExactlyInAnyOrderElementsOf(domains);
        }
        softly.assertAll();
    }

    private static void compare(Capture capture, Api api, SoftAssertions softly) throws IOException {
        Map<List<String>, JsonNode> expected = capture.totalsOnTheWire();
        long hour = Resolution.HOUR.floor(capture.expected().path("fromMs").asLong());
        Map<List<String>, JsonNode> reported = new HashMap<>();
        expected.keySet().stream().map(key -> key.get(0)).distinct().forEach(domain -> {
            readRows(api, "transaction", domain, hour, reported);
            readRows(api, "event", domain, hour, reported);
        });
        softly.assertThat(reported.keySet())
                .as("rows of %s", capture)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected.keySet());
        reported.keySet().retainAll(expected.keySet());
        reported.forEach((key, row) -> {
            JsonNode truth = expected.get(key);
            long count = truth.path("count").asLong();
            softly.assertThat(row.path("count").asLong()).as("count of %s", key).isEqualTo(count);
            softly.assertThat(row.path("failures").asLong())
                    .as("failures of %s", key)
                    .isEqualTo(truth.path("fails").asLong());
            if (truth.has("sumMs")) {
                // The true sum adds whole milliseconds, and the server keeps microseconds.
                double sum = truth.path("sumMs").asDouble();
                softly.assertThat(row.path("sumMs").asDouble())
                        .as("sum of %s", key)
                        .isBetween(sum, sum + (double) count);
            }
        });
    }

    private static void readRows(Api api, String analyzer, String domain, long hour, Map<List<String>, JsonNode> rows) {
        long end = hour + TestServer.HOUR;
        for (JsonNode row :
                api.report(analyzer, domain, hour, end, "by", "type,name").path("rows")) {
            rows.put(
                    List.of(
                            domain,
                            analyzer + "s",
                            row.path("type").asText(),
                            row.path("name").asText()),
                    row);
        }
    }
}
