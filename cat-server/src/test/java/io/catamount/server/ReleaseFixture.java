package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.testkit.Await;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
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
    static final Map<String, String> SECRETS = Map.of("url", "https://hooks.invalid/cat", "secret", "s3cret");

    private static final String DEFINITIONS = """
        rules:
          - {name: 失败, source: requests, domain: shop, conditions: [{measure: failureRate, atLeast: 0.02}]}
          - {name: Bad deploy, source: deploy, per: [version], conditions: [{measure: count, atLeast: 1, minutes: 2}]}
        slos:
          - {name: Shop works, domain: shop, percent: 99.9}
        routes:
          - {domain: shop, senders: [hook]}
          - {domain: nobody, environment: staging, groupBy: none, senders: [hook]}
        limits:
          shop: [{name: all, kind: rate, limit: 100, shared: true}]
        dashboards:
          - name: checkout
            title: 结算
            service: shop
            range: 3h
            panels: [{page: transactions, panel: latency, width: half, params: {type: URL}}]
        """;

    private static final List<String> DOCUMENT_QUESTIONS = List.of(
            "domains",
            "alerting",
            "rules",
            "users",
            "teams",
            "tokens",
            "senders",
            "silences",
            "alerts",
            "dashboards",
            "settings/sampling",
            "limits/versions?domain=shop");

    @Test
    void write(@TempDir Path data) throws IOException {
        Path archive = Files.createDirectories(RELEASES)
                .resolve(requireNonNull(System.getProperty("release"), "-Drelease") + ".zip");
        assertThat(archive).as("what a release wrote never changes").doesNotExist();
        try (TestServer server = new TestServer(data, NOW - 48 * HOUR);
                StandIn hook = new StandIn(Vendor.WEBHOOK, server.clock::millis);
                FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            ReleaseTraffic traffic = new ReleaseTraffic(server);
            traffic.send("1.0");
            server.restartAfter(Duration.ofDays(2));
            saveSender(server, hook.settings());
            ObjectNode notes = DocumentCollection.JSON.createObjectNode().put("token", configure(server));
            traffic.send("2.0");
            traffic.sendOnce();
            server.clock.advance(Duration.ofMillis(ENDS - NOW));
            Await.until(
                    () -> server.api().get("/api/v1/alerts").path("judgedUntil").asLong() >= ENDS - MINUTE);
            Await.until(
                    () -> server.api().get("/api/v1/senders").at("/senders/0"),
                    sender -> sender.path("delivered").asInt() > 0
                            && sender.path("waiting").asInt() == 0);
            // The sender keeps its backlog, and must not keep a port that will be another program's.
            saveSender(server, SECRETS);
            server.restartAfter(Duration.ZERO);
            Files.copy(Visitor.root(server).open("GET", "/api/v1/backup", "").body(), zip.getPath("backup"));
            notes.put("treesInBackup", treesOfShop(server));
            List<String> questions = new ArrayList<>(DOCUMENT_QUESTIONS);
            questions.addAll(traffic.reportQuestions);
            notes.set("answersInBackup", answers(server, questions));

            // These are in the log alone.
            traffic.send("2.0");
            questions.add("audit");
            questions.addAll(traffic.traceQuestions);
            notes.set("answers", answers(server, questions));
            Files.writeString(zip.getPath("notes.json"), notes.toPrettyString());
            copy(data, zip.getPath("data"));
            // Megabytes of filler, which a start makes again.
            Files.delete(zip.getPath("data/RESERVE"));
        }
    }

    /** Leaves out what depends on the port, the manner of the last stop, or a release's wording. */
    private static ObjectNode answers(TestServer server, List<String> questions) {
        ObjectNode answers = DocumentCollection.JSON.createObjectNode();
        for (String question : questions) {
            ObjectNode answer = (ObjectNode) server.api().get("/api/v1/" + question);
            answer.findParents("chartUrl")
                    .forEach(alert -> ((ObjectNode) alert).remove(List.of("chartUrl", "traceUrl")));
            answers.set(
                    question, question.equals("senders") ? answer.retain("senders") : answer.without("completeness"));
        }
        return answers;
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
        TwoTeams.admin(
                server,
                "POST",
                "deploys",
                "{'domain': 'pay', 'environment': 'staging', 'namespace': 'retail', 'description': '池'}");
        addTeam(server);
        return root.post("/api/v1/tokens", "name", "script", "role", "viewer")
                .expect(201)
                .json()
                .path("secret")
                .asText();
    }

    /** The team has a rule, a member, and a token that expires and has been used. */
    private static void addTeam(TestServer server) {
        Visitor root = Visitor.root(server);
        TwoTeams.admin(server, "PUT", "teams/retail", """
            {'name': 'retail', 'domains': ['retail/*'], 'environments': ['staging'], 'groups': ['tills'],
             'runbook': 'https://wiki.invalid/{service}'}""");
        root.post(
                        "/api/v1/alerting",
                        "yaml",
                        "{team: retail, rules: [{name: busy, source: requests, conditions: [{measure: count, atLeast: 900}]}]}")
                .expect(200);
        root.post("/api/v1/users", "name", "ada", "role", "editor", "password", Visitor.PASSWORD, "teams", "retail")
                .expect(201);
        String token = TwoTeams.admin(server, "POST", "tokens", """
            {'name': 'canary', 'role': 'viewer', 'teams': ['retail'], 'domains': ['mail*'], 'environments': ['staging'],
             'expires': %d}""".formatted(NOW + HOUR))
                .path("secret")
                .asText();
        assertThat(Visitor.withToken(server, token).readStatus()).isEqualTo(200);
    }

    private static void saveSender(TestServer server, Map<String, String> settings) {
        TwoTeams.admin(
                server,
                "PUT",
                "senders/hook",
                "{'type': 'webhook', 'settings': " + DocumentCollection.JSON.valueToTree(settings) + "}");
    }
}
