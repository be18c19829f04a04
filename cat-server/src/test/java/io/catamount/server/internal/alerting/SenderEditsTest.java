package io.catamount.server.internal.alerting;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The senders' routes that need no server of their own. */
class SenderEditsTest {
    private static AlertingServer alerting;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        alerting = new AlertingServer(data);
    }

    @AfterAll
    static void stop() {
        alerting.close();
    }

    private static Api.Reply save(String nameAndQuery, String secret) {
        return alerting.call(
                "PUT",
                "senders/" + nameAndQuery,
                Map.of("type", "dingtalk", "settings", Map.of("url", "http://127.0.0.1:1/", "secret", secret)));
    }

    private static String refusal(Api.Reply reply) {
        return reply.status() + " " + reply.json().path("reason").asText();
    }

    private static String revision(String name) {
        return alerting.server
                .api()
                .get("/api/v1/senders")
                .path("senders")
                .valueStream()
                .filter(sender -> sender.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow()
                .path("revision")
                .asText();
    }

    @Test
    void aNewSenderCannotTakeANameInUse() {
        String first = save("taken?new=true", "one").json().path("revision").asText();
        assertThat(refusal(save("taken?new=true", "two"))).isEqualTo("409 taken");
        assertThat(revision("taken")).isEqualTo(first);
        assertThat(save("taken", "three").status()).isEqualTo(200);
        alerting.call("DELETE", "senders/taken", Map.of());
    }

    @Test
    void aChangeOfASecretAloneMakesOtherEditsStaleAlsoAfterARestart() throws IOException {
        String seen = save("ops", "one").json().path("revision").asText();
        String next =
                save("ops?revision=" + seen, "two").json().path("revision").asText();
        alerting.server.restartAfter(Duration.ZERO);

        assertThat(refusal(save("ops?revision=" + seen, "three"))).isEqualTo("409 conflict");
        assertThat(refusal(alerting.call("DELETE", "senders/ops?revision=" + seen, Map.of())))
                .isEqualTo("409 conflict");
        assertThat(alerting.call("DELETE", "senders/ops?revision=" + next, Map.of())
                        .status())
                .isEqualTo(204);
        assertThat(refusal(save("ops?revision=" + next, "four"))).isEqualTo("409 conflict");
    }

    @Test
    void aTestThatHangsHoldsUpNoChange() throws IOException {
        try (StandIn standIn = new StandIn(Vendor.SLACK)) {
            Api api = alerting.server.api();
            api.call("PUT", "/api/v1/senders/hung", standIn.senderJson());
            standIn.hang();
            CompletableFuture<Api.Reply> test =
                    CompletableFuture.supplyAsync(() -> api.call("POST", "/api/v1/senders/hung/test", "{}"));
            Await.until(() -> !standIn.requests().isEmpty());
            assertThat(api.call("PUT", "/api/v1/senders/other", standIn.senderJson())
                            .status())
                    .isEqualTo(200);
            assertThat(test).isNotDone();
            standIn.recover();
            assertThat(test.join().json().path("delivered").asBoolean()).isFalse();
            List.of("hung", "other").forEach(name -> alerting.call("DELETE", "senders/" + name, Map.of()));
        }
    }

    @Test
    void aRefusalNamesItsField() {
        JsonNode refused = alerting.call(
                        "PUT", "senders/bad", Map.of("type", "slack", "settings", Map.of("url", "ftp://127.0.0.1/")))
                .json();
        assertThat(refused.path("field").asText()).isEqualTo("settings.url");
        assertThat(save("-bad", "one").json().path("field").asText()).isEqualTo("name");
    }

    @Test
    void withoutPublicUrlLinksLeadToWhereAnAdministratorReachedTheConsole() throws IOException {
        alerting.addSender("hook");
        for (String reached : new String[] {"https://cat.example/sub/", "http://localhost:9999/"}) {
            assertThat(alerting.call("POST", "senders/hook/test", Map.of("consoleUrl", reached))
                            .status())
                    .isEqualTo(200);
        }
        alerting.server.restartAfter(Duration.ZERO);
        String id = alerting.times(10, each -> each.requests(100, 100))
                .judge()
                .at("/0/id")
                .asText();

        assertThat(alerting.awaitReceived("hook", "", 3).get(1)).contains("Alerts link to https://cat.example/sub/");
        assertThat(alerting.awaitReceived("hook", "", 3).get(2))
                .contains(
                        "\"alertUrl\":\"https://cat.example/sub/#/alert?id=" + id,
                        "\"chartUrl\":\"https://cat.example/sub/#/");
    }
}
