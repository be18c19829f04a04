package io.catamount.server.internal.alerting;

import static io.catamount.server.TestServer.HOUR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two people edit the same definitions. */
class RuleApiTest {
    private static AlertingServer rig;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        rig = new AlertingServer(data);
        rig.addSender("ops");
    }

    @BeforeEach
    void define() {
        rig.apply("""
                rules:
                - {name: A, source: requests, conditions: [{measure: count, atLeast: 1}]}
                - {name: B, source: requests, conditions: [{measure: count, atLeast: 1}]}
                slos: [{name: S, domain: shop, percent: 99}]
                routes: []
                """);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static JsonNode get(String path) {
        return rig.server.api().get("/api/v1/" + path);
    }

    private static Api.Reply call(String method, String path, String json) {
        return rig.server.api().call(method, "/api/v1/" + path, json.replace('\'', '"'));
    }

    private static String rule(String name, int atLeast) {
        return "{'name':'" + name + "','source':'requests','conditions':[{'measure':'count','atLeast':" + atLeast
                + "}]}";
    }

    private static String refusal(Api.Reply reply) {
        return reply.status() + " "
                + (reply.status() < 400 ? "" : reply.json().path("reason").asText());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rules    | /revisions/A     | PUT  | rules/A  | {'name':'A','source':'requests','conditions':[{'measure':'count','atLeast':%d}]}
            slos     | /slos/0/revision | PUT  | slos/S   | {'name':'S','domain':'shop','percent':%d}
            routes   | /revision        | PUT  | routes   | {'routes':[{'senders':['ops'],'repeatMinutes':%d}]}
            alerting | /revision        | POST | alerting | {'yaml':'routes: [{senders: [ops], repeatMinutes: %d}]'}
            """)
    void theSecondSaveOfOneRevisionIsRefusedAndChangesNothing(
            String list, String revisionAt, String method, String path, String body) {
        String stale = path + "?revision=" + get(list).at(revisionAt).asText();
        assertThat(call(method, stale, body.formatted(60)).status()).isLessThan(300);
        JsonNode first = get("alerting");

        assertThat(refusal(call(method, stale, body.formatted(70)))).isEqualTo("409 conflict");
        assertThat(get("alerting")).isEqualTo(first);
        assertThat(call(method, path, body.formatted(70)).status()).isLessThan(300);
    }

    @Test
    void editsOfDifferentRulesDoNotConflictButAStaleRemovalOrASaveOfWhatIsGoneDoes() {
        JsonNode seen = get("rules").path("revisions");
        String a = "rules/A?revision=" + seen.path("A").asText();
        String b = "rules/B?revision=" + seen.path("B").asText();

        assertThat(call("PUT", a, rule("A", 2)).status()).isEqualTo(204);
        assertThat(call("DELETE", b, "{}").status()).isEqualTo(204);
        assertThat(refusal(call("DELETE", a, "{}"))).isEqualTo("409 conflict");
        assertThat(refusal(call("PUT", b, rule("B", 2)))).isEqualTo("409 conflict");
    }

    @Test
    void aTakenNameReplacesNothing() {
        JsonNode before = get("rules");

        assertThat(List.of(call("PUT", "rules/A?new=true", rule("A", 2)), call("PUT", "rules/B", rule("A", 2))))
                .extracting(RuleApiTest::refusal)
                .containsOnly("409 taken");
        assertThat(get("rules")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rules/A | {'name':'A','source':'requests','conditions':[{'measure':'failureRate','atLeast':1.5}]} | conditions[0].atLeast 0 1
            rules/A | {'name':'A','source':'requests','conditions':[{'measure':'count','atLeast':1,'minutes':0}]} | conditions[0].minutes 1 1440
            rules/A | {'name':'A','source':'requests','conditions':[{'measure':'count','riseBy':0,'against':'hour'}]} | conditions[0].riseBy
            rules/A | {'name':'A','source':'requests','conditions':[{'atLeast':1}]} | conditions[0].measure
            slos/S  | {'name':'S','domain':'shop','percent':100} | percent 50 99.9999
            routes  | {'routes':[{'senders':['ops'],'domain':''}]} | routes[0].domain
            """)
    void aRefusalNamesItsFieldAndItsBounds(String path, String body, String expected) {
        JsonNode problem = call("PUT", path, body).json();

        assertThat(String.join(
                                " ",
                                problem.path("field").asText(),
                                problem.path("minimum").asText(),
                                problem.path("maximum").asText())
                        .strip())
                .isEqualTo(expected);
    }

    @Test
    void aSenderThatARouteNamesCannotBeRemoved() {

        rig.apply("routes: [{senders: [ops]}]");

        assertThat(rig.call("DELETE", "senders/ops", Map.of()).status()).isEqualTo(409);
        assertThat(rig.tryApply("senders: []").body()).contains("no sender named");
    }

    @Test
    void aSilenceThatIsSubmittedTwiceIsMadeOnce() {
        Map<String, Object> silence = Map.of("rule", "A", "to", rig.minute + HOUR);

        JsonNode first = rig.call("POST", "silences", silence).json();
        rig.server.clock.advance(Duration.ofMillis(300));

        assertThat(rig.call("POST", "silences", silence).json()).isEqualTo(first);
        assertThat(get("silences").path("silences")).hasSize(1);
    }
}
