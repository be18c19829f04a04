package io.catamount.server.internal.alerting;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The alerts' file and API take values as people type them. */
class TypedDefinitionFileTest {
    private static final String CLEAN = """
            rules:
              - name: "404"
                description: "1.10"
                enabled: false
                source: transaction
                domain: "shop, pay"
                where: {name: "010"}
                except: {type: [SQL]}
                per: [type, name]
                zone: "+08:00"
                conditions:
                  - severity: warning
                    measure: failureRate
                    atLeast: 0.029
                    minutes: 10
                    minCount: 1000
                  - {measure: p99, atLeast: 1500}
                  - {measure: slowRate, slowMs: 300, risePercent: 200, against: hour, minutes: 120}
              - {name: Heap, source: heartbeat, per: [name], conditions: [{measure: max, atLeast: 7}]}
            slos: [{name: Shop works, domain: shop, percent: 99.9, days: 7}]
            routes: [{rule: "404", senders: [ops, dev]}]
            limits:
              shop: [{name: Breaker, kind: error_ratio, resource: /pay, limit: 0.5}]
            """;

    private static AlertingServer rig;
    private static Path data;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        data = folder;
        rig = new AlertingServer(data);
        rig.addSender("ops");
        rig.addSender("dev");
        rig.apply(CLEAN);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static Api.Reply applyWith(String clean, String typed) {
        assertThat(CLEAN).contains(clean);
        return rig.call("POST", "alerting", Map.of("dryRun", true, "yaml", CLEAN.replace(clean, typed)));
    }

    private static JsonNode exported() {
        return rig.server.api().get("/api/v1/alerting");
    }

    @Test
    void aBareStarIsToldToTakeQuotes() {
        assertThat(applyWith("\"shop, pay\"", "*").body()).contains("line 6", "put it in quotes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "shop, pay"       | [shop, pay]
            "shop, pay"       | shop,pay,
            "shop, pay"       | shop，pay
            "shop, pay"       | shop; pay
            "404"             | 404
            "1.10"            | 1.10
            "010"             | 010
            enabled: false    | enabled: "No"
            : transaction     | : Transaction
            [SQL]             | SQL
            [type, name]      | type, Name
            per: [name]       | per: name
            : warning         | : Warning
            failureRate       | FailureRate
            p99               | P99
            0.029             | 2.9%
            0.029             | "0.029"
            minutes: 10       | minutes: 010
            minutes: 10       | minutes: 10.0
            minutes: 10       | minutes: 10 min
            minutes: 120      | minutes: 2h
            1000              | 1_000
            1500              | 1.5s
            slowMs: 300       | slowMs: 300ms
            risePercent: 200  | risePercent: 200%
            99.9, days: 7     | 99.9％, days: 7d
            [ops, dev]        | "ops, dev"
            limit: 0.5        | limit: 50%
            Shop works        | Shop\u00a0works
            """)
    void aValueAsTypedGivesTheCleanFilesResult(String clean, String typed) {
        assertThat(applyWith(clean, typed).body()).isEqualTo("{\"applied\":false,\"changes\":[]}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.029         | 500ms             | 14 | a share, such as 0.02 or 2%
            0.029         | 0,029             | 14 | no comma
            1500          | 2%                | 17 | a time, such as 500ms
            atLeast: 7    | atLeast: 7ms      | 19 | no unit
            minutes: 10   | minutes: 90s      | 15 | a whole number
            [SQL]         | "SQL, URL"        | 8  | may hold a comma
            "shop, pay"   | []                | 6  | empty
            domain: shop, | domain: "a, b",   | 20 | one domain
            """)
    void whatIsAmbiguousOrDoesNotFitNamesItsLineAndCause(String clean, String typed, int line, String cause) {
        assertThat(applyWith(clean, typed).json().path("detail").asText())
                .startsWith("line " + line + ": ")
                .contains(cause);
    }

    @Test
    void theApiTakesTheSameAndGivesOneStringBack() {
        JsonNode before = exported();

        Api.Reply reply = rig.server.api().call("PUT", "/api/v1/routes", """
                {"routes": [{"rule": [404], "senders": "ops, dev"}]}""");

        assertThat(reply.status()).as(reply.body()).isEqualTo(204);
        assertThat(exported()).isEqualTo(before);
        assertThat(rig.server.api().get("/api/v1/rules").at("/rules/0/domain").textValue())
                .isEqualTo("shop, pay");
    }

    @Test
    void aFileThatTheStoreCutsShortIsFinishedEvenAfterARestart() throws SQLException {
        String changed = CLEAN.replace("1500", "1600").replace("limit: 0.5", "limit: 0.6");
        sql("create trigger refuse before insert on cat_document when cast(new.collection_name as text) = 'limits'"
                + " begin select raise(abort, 'refused'); end");
        Api.Reply reply = rig.tryApply(changed);
        rig.server.restartAfter(Duration.ZERO);
        sql("drop trigger refuse");

        assertThat(reply.status()).isEqualTo(503);
        assertThat(reply.body()).contains("will be applied whole");
        assertThat(Await.until(() -> exported().path("yaml").asText(), yaml -> yaml.contains("limit: 0.6")))
                .contains("1600");
        assertThat(rig.server.api().get("/api/v1/audit").toString()).contains("limits.save", "0.6");
        rig.apply(CLEAN);
    }

    @Test
    void anEditThatAnUnfinishedFileWouldOverwriteIsRefusedUntilItIsFinished() throws SQLException {
        Api api = rig.server.api();
        String edit = "{\"name\": \"board\", \"title\": \"Edited\", \"panels\": []}";
        sql("create trigger refuse before insert on cat_document when cast(new.name as text) = 'stuck'"
                + " begin select raise(abort, 'refused'); end");

        Api.Reply applied =
                rig.tryApply("dashboards: [{name: board, title: A, panels: []}, {name: stuck, title: B, panels: []}]");
        List<Api.Reply> edits = List.of(
                api.call("PUT", "/api/v1/dashboards/board", edit),
                api.call("DELETE", "/api/v1/dashboards/board", ""),
                rig.call("PUT", "slos/New", Map.of("name", "New", "domain", "shop", "percent", 99)),
                rig.call("PUT", "routes", Map.of("routes", List.of())),
                rig.call("PUT", "limits", Map.of("domain", "shop", "rules", List.of())),
                api.call("DELETE", "/api/v1/rules/any", ""),
                api.call("DELETE", "/api/v1/senders/ops", ""));
        Api.Reply read = api.call("/api/v1/dashboards?name=board");
        sql("drop trigger refuse");

        assertThat(applied.body()).contains("will be applied whole");
        assertThat(read.status()).isEqualTo(200);
        assertThat(edits).allSatisfy(reply -> {
            assertThat(reply.status()).isEqualTo(503);
            assertThat(reply.body()).contains("still being applied");
        });
        Await.until(() -> api.call("PUT", "/api/v1/dashboards/board", edit), reply -> reply.status() == 200);
        assertThat(api.get("/api/v1/dashboards").findValuesAsText("title")).containsExactly("Edited", "B");
        rig.apply("dashboards: []");
    }

    private static void sql(String command) throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + data.resolve("reports.db").toUri());
                Statement statement = connection.createStatement()) {
            statement.execute(command);
        }
    }
}
