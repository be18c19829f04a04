package io.catamount.server.internal.runtimesettings;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.server.TestServer.countsBy;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings that are changed while the server runs. */
class SettingsApiTest {
    private static final String SETTINGS = "/api/v1/settings/";
    private static final String LOGINS =
            "{'paths':false,'sql':true,'patterns':[{'type':'URL','pattern':'/user/{login}'}]}";

    private final Sender shop = new Sender("shop");
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path data) {
        server = new TestServer(data, NOW, "--domain-sample=shop=0.5", "--slow-calls=shop/url=2s");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Api.Reply put(String group, String value) {
        server.clock.advance(Duration.ofSeconds(1));
        return server.api().call("PUT", SETTINGS + group, value.replace('\'', '"'));
    }

    private void request(String name, long millis) throws IOException {
        server.deliver(shop, transaction("URL", name, NOW, millis * 1_000));
    }

    @Test
    void aNewShareReachesConnectedClientsAndTheRouterUntilItIsTakenBack() {
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.settings.join().getSample()).isEqualTo(0.5);

            assertThat(put("sampling", "{'share':0.2,'domains':[{'domain':'shop','share':0.01}]}")
                            .status())
                    .isEqualTo(200);

            Await.until(() -> client.latestSample == 0.01);
            assertThat(server.api()
                            .get("/cat/s/router?op=json&domain=pay")
                            .at("/kvs/sample")
                            .asText())
                    .isEqualTo("0.2");

            JsonNode configured =
                    server.api().call("DELETE", SETTINGS + "sampling", "").json();

            assertThat(configured.path("saved").asBoolean()).isFalse();
            Await.until(() -> client.latestSample == 0.5);
        }
    }

    @Test
    void nameRulesApplyToWhatIsReceivedFromThenOnAndOutliveARestart() throws IOException {
        request("/order/1", 1);
        request("/user/a", 1);
        put("names", LOGINS);
        request("/order/2", 1);
        server.restartAfter(Duration.ofSeconds(1));
        request("/user/b", 1);

        assertThat(countsBy("name", server.hour("shop", TEN, "type", "URL")))
                .isEqualTo(Map.of("/order/{num}", 1L, "/user/a", 1L, "/order/2", 1L, "/user/{login}", 1L));
        // A search finds what the report counted under a name, although the rule that made the name is off now.
        assertThat(server.api()
                        .get("/api/v1/traces?domain=shop&type=URL&name=" + Api.escape("/order/{num}"))
                        .path("traces"))
                .extracting(hit -> hit.path("name").asText())
                .containsExactly("/order/1");
        assertThat(server.api().get(SETTINGS + "names").path("value").toString())
                .isEqualTo(LOGINS.replace('\'', '"'));
    }

    @Test
    void aThresholdAppliesToWhatIsReceivedFromThenOn() throws IOException {
        request("/before", 1_500);
        put("slow-calls", "{'ms':{'url':1200},'domains':[]}");
        request("/after", 1_500);
        request("/quick", 1_100);

        assertThat(countsBy("name", server.api().report("problem", "shop", TEN, NOW + 60_000)))
                .isEqualTo(Map.of("/after", 1L));
        assertThat(server.api().get(SETTINGS + "slow-calls").at("/value/ms/sql").asLong())
                .isEqualTo(100);
    }

    @Test
    void anEditOfAnOldRevisionOverwritesNothing() {
        assertThat(put("names?revision=0", LOGINS).json().path("revision").asInt())
                .isEqualTo(1);

        assertThat(put("names?revision=0", "{'paths':true,'sql':true,'patterns':[]}")
                        .status())
                .isEqualTo(409);

        assertThat(server.api().get(SETTINGS + "names").at("/value/patterns")).hasSize(1);
        assertThat(server.api().get("/api/v1/audit").findValuesAsText("action")).containsExactly("settings.save");
    }

    @Test
    void aWrongValueIsRefusedWithItsCause() {
        assertRefused("sampling", "{'share':0,'domains':[]}", "from 0.0001 to 1");
        assertRefused(
                "sampling",
                "{'share':1,'domains':[{'domain':'a','share':1},{'domain':'a','share':1}]}",
                "listed twice");
        assertRefused("sampling", "{'share':1,'domains':[{'domain':' ','share':1}]}", "1 to 1024 characters");
        assertRefused("slow-calls", "{'ms':{'http':5},'domains':[]}", "url, sql, call");
        assertRefused("slow-calls", "{'ms':{},'domains':[{'domain':'a','kind':'sql','ms':0}]}", "from 1 ms");
        assertRefused("names", "{'paths':true,'sql':true,'patterns':[{'type':'URL','pattern':'/a'}]}", "{id} or *");
    }

    private void assertRefused(String group, String value, String cause) {
        Api.Reply reply = put(group, value);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("detail").asText()).contains(cause);
        assertThat(server.api().get(SETTINGS + group).path("revision").asInt()).isZero();
    }
}
