package io.catamount.server.internal.live;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveApiTest {
    private static final List<String> ODD_NAMES = List.of(
            "",
            "a\"b",
            "back\\",
            "line\nbreak\r\n\ndata: x",
            "\"} 1\n# TYPE x counter",
            "订单😀",
            "\0",
            "(other)",
            "x".repeat(5_000));

    private static TestServer server;

    private final Sender shop = new Sender("shop");

    @BeforeAll
    static void start(@TempDir Path data) {
        server = runningForAMinute(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** Its clock stands half a second after {@code NOW}. */
    private static TestServer runningForAMinute(Path data) {
        TestServer started = new TestServer(data, NOW - 60_000);
        started.clock.advance(Duration.ofMillis(60_500));
        return started;
    }

    @Test
    void resourcesAndTheCallTreeAreShownSecondBySecond() throws IOException {
        server.deliver(shop, pay(NOW - 1_500), pay(NOW - 900).status("ERROR"));

        JsonNode live = awaitRows(server, "/api/v1/live?domain=shop&type=URL&seconds=3", 2);
        JsonNode tree = server.api().get("/api/v1/live/tree?domain=shop&type=URL&name=/pay");

        assertThat(live.toString()).isEqualTo("""
                {"domain":"shop","from":%d,"to":%d,"settledTo":%1$d,"completeness":{"complete":true,"exact":true,"reasons":[]},\
                "lateCalls":0,"omittedRows":0,"rows":[{"type":"URL","name":"/pay","count":2,"failures":1,"blocked":0,\
                "sumMs":2000.0,"series":{"count":[0,1,1],"failures":[0,0,1],"blocked":[0,0,0],\
                "sumMs":[0.0,1000.0,1000.0],"concurrency":[0.5,1.4,0.1]}}]}""".formatted(NOW - 2_000, NOW + 1_000));
        assertThat(tree.at("/rows/0/children/0/name").asText()).isEqualTo("debit");
        assertThat(tree.at("/rows/0/children/0/sumMs").asDouble()).isEqualTo(4.5);
    }

    @Test
    void bothStreamsCarryNewCallsAndEndProperlyWhenTheServerStops(@TempDir Path data) throws Exception {
        try (TestServer own = runningForAMinute(data)) {
            List<Iterator<JsonNode>> streams =
                    List.of(events(own, "/api/v1/live/stream"), events(own, "/api/v1/live/tree/stream"));
            streams.forEach(events -> assertThat(events.next().path("rows")).isEmpty());

            own.deliver(shop, transaction("URL", "two\n\nlines", NOW, 10));

            for (Iterator<JsonNode> events : streams) {
                JsonNode event =
                        Await.until(events::next, next -> !next.path("rows").isEmpty());
                assertThat(event.at("/rows/0/name").asText()).isEqualTo("two\n\nlines");
            }
            own.close();
            // A broken connection would throw.
            streams.forEach(events -> events.forEachRemaining(
                    event -> assertThat(event.has("rows")).isTrue()));
        }
    }

    @Test
    void aBadQuestionIsToldWhatIsWrong() {
        for (String route :
                List.of("/api/v1/live", "/api/v1/live/stream", "/api/v1/live/tree", "/api/v1/live/tree/stream")) {
            assertRefused(route, "domain is required");
            assertRefused(route + "?domain=shop&seconds=61", "seconds must be from 1 to ");
            assertRefused(route + "?domain=shop&limit=0", "limit must be from 1 to 1000");
            assertRefused(route + "?domain=shop&host=a", "no parameter \"host\"");
            assertThat(new Api(server.httpPort(), "")
                            .call(route + "?domain=shop")
                            .status())
                    .isEqualTo(401);
        }
        assertRefused("/metrics/applications?type=URL", "no parameter \"type\"");
    }

    @Test
    void prometheusGetsCountersAndHistogramsThatOutlastTheMinute(@TempDir Path data) throws IOException {
        try (TestServer own = runningForAMinute(data)) {
            own.deliver(shop, pay(NOW - 1_500), pay(NOW - 600_000).status("ERROR"));
            own.deliver(new Sender("bank"), pay(NOW - 1_500));
            awaitRows(own, "/api/v1/live?domain=bank", 1);
            own.clock.advance(Duration.ofMinutes(10));

            String text = own.api().call("/metrics/applications?domain=shop").body();

            assertThat(text.lines())
                    .contains(
                            "catamount_application_calls_total{domain=\"shop\",name=\"/pay\",type=\"URL\"} 2.0",
                            "catamount_application_failures_total{domain=\"shop\",name=\"/pay\",type=\"URL\"} 1.0",
                            "catamount_application_call_duration_seconds_bucket{domain=\"shop\",name=\"debit\",type=\"SQL\",le=\"0.001\"} 0",
                            "catamount_application_call_duration_seconds_bucket{domain=\"shop\",name=\"debit\",type=\"SQL\",le=\"0.0025\"} 2",
                            "catamount_application_call_duration_seconds_sum{domain=\"shop\",name=\"debit\",type=\"SQL\"} 0.0045");
            assertThat(text).doesNotContain("bank");
            assertThat(own.api().call("/metrics/applications").body()).contains("domain=\"bank\"", "domain=\"shop\"");
        }
    }

    @Test
    void aLargeScrapeIsTheSameWithAndWithoutGzip(@TempDir Path data) throws Exception {
        try (TestServer own = runningForAMinute(data)) {
            own.deliver(
                    shop,
                    IntStream.range(0, 600)
                            .mapToObj(i -> transaction("URL", "/page" + i, NOW, 10))
                            .toArray(Call[]::new));

            String plain = Await.until(
                    () -> own.api().call("/metrics/applications").body(), text -> text.contains("/page599"));
            HttpResponse<InputStream> packed =
                    Visitor.root(own).header("Accept-Encoding", "gzip").open("GET", "/metrics/applications", "");

            assertThat(plain.lines()).hasSize(600 * 18 + 3 * 2).doesNotHaveDuplicates();
            assertThat(packed.headers().firstValue("Content-Encoding")).hasValue("gzip");
            assertThat(new GZIPInputStream(packed.body())).hasBinaryContent(plain.getBytes(UTF_8));
            assertThat(own.api().call("HEAD", "/metrics/applications", "").status())
                    .isEqualTo(200);
            assertThat(own.api().call("/metrics/applications?domain=none").body())
                    .isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void promtoolAcceptsBothRoutesWhateverTheNames(@TempDir Path data) throws Exception {
        String promtool = System.getenv("PROMTOOL");
        assumeTrue(promtool != null, "PROMTOOL is not set; ./test.sh sets it");
        try (TestServer own = runningForAMinute(data)) {
            for (String name : ODD_NAMES) {
                own.deliver(
                        new Sender(name.substring(0, Math.min(40, name.length()))), transaction(name, name, NOW, 10));
                own.deliver(shop, transaction("URL", name, NOW, 10));
            }
            Await.until(
                    () -> own.api()
                            .call("/metrics/applications")
                            .body()
                            .lines()
                            .filter(line -> line.startsWith("catamount_application_calls_total"))
                            .count(),
                    series -> series == 2L * ODD_NAMES.size());

            for (String route : List.of("/metrics", "/metrics/applications")) {
                Process check = new ProcessBuilder(promtool, "check", "metrics")
                        .redirectErrorStream(true)
                        .start();
                try (OutputStream input = check.getOutputStream()) {
                    input.write(own.api().call(route).body().getBytes(UTF_8));
                }
                assertThat(new String(check.getInputStream().readAllBytes(), UTF_8))
                        .as(route)
                        .isEmpty();
                assertThat(check.waitFor()).as(route).isZero();
            }
        }
    }

    @Test
    void theLiveViewSaysHowFarItsSourcesHaveReported() throws IOException {
        long now = server.clock.millis();
        server.deliver(
                new Sender("batched"),
                IntStream.range(0, 50)
                        .mapToObj(i -> transaction("URL", "/", now - i * 100L, 1_000))
                        .toArray(Call[]::new));
        server.deliver(
                new Sender("prompt"),
                transaction("URL", "/", now - 100, 1_000),
                transaction("URL", "/", now - 50_000, 1_000));

        assertThat(settledTo("batched")).isEqualTo(NOW - 6_000);
        assertThat(settledTo("prompt")).isEqualTo(NOW - 1_000);
    }

    private static long settledTo(String domain) {
        return Await.until(
                        () -> server.api().get("/api/v1/live?domain=" + domain),
                        live -> !live.path("rows").isEmpty())
                .path("settledTo")
                .asLong();
    }

    private static Call pay(long startMillis) {
        return transaction("URL", "/pay", startMillis, 1_000_000).with(transaction("SQL", "debit", startMillis, 2_250));
    }

    private static JsonNode awaitRows(TestServer server, String path, long count) {
        return Await.until(
                () -> server.api().get(path), live -> live.at("/rows/0/count").asLong() == count);
    }

    private void assertRefused(String path, String detail) {
        Api.Reply reply = server.api().call(path);
        assertThat(reply.status()).as(path).isEqualTo(400);
        assertThat(reply.json().path("detail").asText()).contains(detail);
    }

    private static Iterator<JsonNode> events(TestServer server, String route) throws Exception {
        HttpResponse<Stream<String>> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(
                                        URI.create("http://127.0.0.1:" + server.httpPort() + route + "?domain=shop"))
                                .header("Authorization", "Bearer " + TestServer.TOKEN)
                                .build(),
                        HttpResponse.BodyHandlers.ofLines());
        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream");
        return response.body()
                .filter(line -> !line.isEmpty())
                .map(line -> new Api.Reply(200, "", line.substring("data: ".length())).json())
                .iterator();
    }
}
