package io.catamount.server.internal.alerting;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Alert definitions as YAML. */
class DefinitionFileApiTest {
    private static final String CLEAN = """
            # 支付
            rules:
              - name: 支付失败
                description: 下单接口
                source: transaction
                domain: shop
                where: {type: URL, name: /订单/*}
                conditions:
                  - severity: critical
                    measure: p99.9
                    atLeast: 500
                    hours: 09:00-18:00
            slos:
              - {name: Paying, domain: shop, percent: 99.9}
            """;

    private static AlertingServer rig;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        rig = new AlertingServer(data);
    }

    @BeforeEach
    void applyTheCleanFile() {
        rig.apply(CLEAN + "routes: []\nsenders: []");
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static String exported() {
        return rig.server.api().get("/api/v1/alerting").path("yaml").asText();
    }

    static Stream<String> asPeopleSaveIt() {
        return Stream.of(
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                "\uFEFF---\r\n" + CLEAN.replace("\n", "  \r\n") + "\r\n\r\n",
                CLEAN.strip());
    }

    @ParameterizedTest
    @MethodSource("asPeopleSaveIt")
    void aByteOrderMarkOrWindowsLineEndsChangeNothing(String yaml) {
        assertThat(rig.tryApply(yaml).body()).isEqualTo("{\"applied\":true,\"changes\":[]}");
    }

    @Test
    void whatIsExportedAppliesAsItIsHoldsNoSecretAndOutlivesARestart() {
        rig.addSender("ops");
        rig.apply("routes: [{senders: [ops], groupBy: domain}]");
        String yaml = exported();
        rig.server.restartAfter(Duration.ZERO);

        assertThat(yaml).contains("支付失败", "/订单/*", "ops").doesNotContain("127.0.0.1", "a secret");
        assertThat(rig.tryApply(yaml).body()).isEqualTo("{\"applied\":true,\"changes\":[]}");
    }

    @Test
    void aDryRunListsTheChangesAndMakesNone() {
        String before = exported();

        Api.Reply reply = rig.call(
                "POST",
                "alerting",
                Map.of("dryRun", true, "yaml", CLEAN.replace("500", "400").replace("Paying", "Paid")));

        assertThat(reply.json().path("changes").valueStream().map(JsonNode::asText))
                .containsExactly("change rule 支付失败", "add slo Paid", "remove slo Paying");
        assertThat(exported()).isEqualTo(before);
    }

    @Test
    void onlyAnAdministratorAppliesOrExportsSenders() {
        Api editor = new Api(
                rig.server.httpPort(),
                rig.call("POST", "tokens", Map.of("name", "ci", "role", "editor"))
                        .json()
                        .path("secret")
                        .asText());

        assertThat(editor.call("POST", "/api/v1/alerting", "{\"yaml\":\"senders: []\"}")
                        .status())
                .isEqualTo(403);
        assertThat(editor.get("/api/v1/alerting").path("yaml").asText()).doesNotContain("senders");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            atLeast: 500      | atleast: 500               | 11 | no field
            atLeast: 500      | atLeast: 500MB             | 11 | must be a time
            atLeast: 500      | minutes: 5                 | 9  | exactly one of
            p99.9             | failureRate                | 11 | 5% is 0.05
            p99.9             | p999                       | 10 | such as p99.9
            09:00-18:00       | 9am                        | 12 | 09:00-18:00
            type: URL         | host: a                    | 7  | only by the hour
            domain: shop,     | domain: *all,              | 14 | in quotes
            description: 下单接口 | name: again             | 4  | Duplicate
            percent: 99.9     | percent: 0.999             | 14 | from 50
            slos:             | routes: [{senders: [x]}]\\nslos: | 13 | no sender named
            slos:             | senders: [{name: a, type: pigeon, settings: {}}]\\nslos: | 13 | pigeon
            source:           | source：                    | 5  | ``
            """)
    void aBadFileNamesItsLineAndChangesNothing(String good, String bad, int line, String cause) {
        String before = exported();

        Api.Reply reply = rig.tryApply(CLEAN.replace("Paying", "Paid").replace(good, bad.replace("\\n", "\n")));

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("detail").asText())
                .startsWith("line " + line + ": ")
                .contains(cause);
        assertThat(exported()).isEqualTo(before);
    }
}
