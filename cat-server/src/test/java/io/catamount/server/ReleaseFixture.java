package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes what {@link ReleasedDataTest} opens: a data directory as a crash leaves it, a backup, and the server's answers. It runs only
 * when it is named, once for each release that changes a format: {@code -Dtest=ReleaseFixture -Drelease=1.2.0}.
 */
class ReleaseFixture {
    static final Path RELEASES = Path.of("src/test/releases");
    static final long ENDS = NOW + 5 * MINUTE;

    private static final String DEFINITIONS = """
        rules:
          - {name: 失败, source: requests, domain: shop, conditions: [{measure: failureRate, atLeast: 0.02}]}
        slos:
          - {name: Shop works, domain: shop, percent: 99.9}
        senders:
          - {name: hook, type: webhook, settings: {url: 'https://hooks.invalid/cat', secret: s3cret}}
        routes:
          - {domain: nobody, senders: [hook]}
        limits:
          shop: [{name: all, kind: rate, limit: 100, shared: true}]
        """;

    private final Sender shop = new Sender("shop");
    private final List<String> questions = new ArrayList<>(List.of(
            "domains",
            "alerting",
            "users",
            "silences",
            "alerts",
            "audit",
            "settings/sampling",
            "limits/versions?domain=shop"));

    @Test
    void write(@TempDir Path data) throws IOException {
        Path archive = Files.createDirectories(RELEASES)
                .resolve(requireNonNull(System.getProperty("release"), "-Drelease") + ".zip");
        assertThat(archive).as("what a release wrote never changes").doesNotExist();
        try (TestServer server = new TestServer(data, NOW - 48 * HOUR);
                FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            sendTraffic(server);
            server.restartAfter(Duration.ofDays(2));
            ObjectNode notes = DocumentCollection.JSON.createObjectNode().put("token", configure(server));
            sendTraffic(server);
            try (V1Client client = V1Client.registered(server.port())) {
                assertThat(client.send(V1Client.block(1))).isEqualTo(V1Client.OK);
            }
            Otlp.export(server, "shop", Otlp.url(1, 1, 0, "/otlp"), Otlp.sql(1, 2, 1));
            questions.addAll(List.of("traces/v1-1", "traces/" + Otlp.hex(1)));
            server.clock.advance(Duration.ofMillis(ENDS - NOW));
            Await.until(
                    () -> server.api().get("/api/v1/alerts").path("judgedUntil").asLong() >= ENDS - MINUTE);
            server.restartAfter(Duration.ZERO);
            Files.copy(Visitor.root(server).open("GET", "/api/v1/backup", "").body(), zip.getPath("backup"));
            notes.put("treesInBackup", treesOfShop(server));

            // These are in the log alone.
            sendTraffic(server);
            server.api()
                    .get("/api/v1/reports")
                    .path("reports")
                    .findValuesAsText("name")
                    .forEach(report -> questions.add(
                            "reports/" + report + "?domain=shop&from=" + (NOW - 96 * HOUR) + "&to=" + (NOW + HOUR)));
            questions.add(
                    "reports/transaction?domain=shop&by=type,name&step=minute&from=" + NOW + "&to=" + (NOW + HOUR));
            questions.add("traces?domain=shop&failed=true&from=" + (NOW - 96 * HOUR) + "&to=" + (NOW + HOUR));
            ObjectNode answers = notes.putObject("answers");
            for (String question : questions) {
                answers.set(question, ((ObjectNode) server.api().get("/api/v1/" + question)).without("completeness"));
            }
            Files.writeString(zip.getPath("notes.json"), notes.toPrettyString());
            copy(data, zip.getPath("data"));
        }
    }

    static long treesOfShop(TestServer server) {
        return server.api()
                .report("state", "shop", NOW - 96 * HOUR, NOW + HOUR)
                .at("/total/trees")
                .asLong();
    }

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file).toString()));
            }
        }
    }

    /** Returns a viewer's token. */
    private static String configure(TestServer server) {
        Visitor root = Visitor.root(server);
        Visitor.user(server, "李", "editor");
        root.post("/api/v1/alerting", "yaml", DEFINITIONS).expect(200);
        root.send("POST", "/api/v1/silences", "{\"domain\":\"batch\",\"to\":" + (NOW + 9 * HOUR) + "}")
                .expect(201);
        root.send("PUT", "/api/v1/settings/sampling", "{\"share\":0.5,\"domains\":[]}")
                .expect(200);
        return root.post("/api/v1/tokens", "name", "script", "role", "viewer")
                .expect(201)
                .json()
                .path("secret")
                .asText();
    }

    private void sendTraffic(TestServer server) throws IOException {
        long now = server.clock.millis();
        List<byte[]> frames = new ArrayList<>(List.of(
                LoneRecords.metric("shop", now, "orders", "S,C", "1,2.5"),
                LoneRecords.heartbeat(
                        "shop", "web-1", now, "<status><memory max='9' heapUsage='5'/><thread count='7'/></status>")));
        for (int tree = 1; tree <= 30; tree++) {
            Call request = Call.transaction("URL", "/订单/" + tree, now, tree * 50_000L)
                    .with(
                            Call.transaction("SQL", "orders.find", now, tree * 5_000L)
                                    .with(Call.event("SQL.Database", "jdbc:mysql://db/shop", now)),
                            Call.transaction("Call", "stock.reserve", now, 900)
                                    .with(Call.event("Call.app", "stock", now)));
            if (tree % 10 == 0) {
                request.status("500")
                        .with(Call.event("Error", "Timeout", now)
                                .status("ERROR")
                                .data("Timeout: late\n\tat a.B.c(B.java:1)"));
            }
            frames.add(shop.binary(request));
        }
        server.deliver(frames);
        questions.add("traces/" + shop.lastId());
    }
}
