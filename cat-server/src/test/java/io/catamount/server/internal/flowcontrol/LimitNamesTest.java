package io.catamount.server.internal.flowcontrol;

import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.common.schema.LimitSet;
import io.catamount.common.schema.LimitStatus;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingClient;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.Registration;
import io.catamount.server.ClientOnAClock;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** A rule holds for the calls that reports show under its name, and its edits are safe. Each test has a domain of its own. */
class LimitNamesTest {
    @TempDir
    static Path folder;

    private static TestServer server;
    private String domain;

    @BeforeAll
    static void start() {
        server = new TestServer(folder.resolve("data"), NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void chooseDomain(TestInfo test) {
        domain = test.getTestMethod().orElseThrow().getName();
        setNames(true, "");
    }

    @Test
    void builtInFoldingDecidesWhichCallsShareALimitAndEachRuleCountsWhatItSaw() {
        save(
                rate("orders", "URL", "/order/{num}", 3),
                rate("seven", "URL", "/order/7", 1),
                rate("items", "Call", "GET /item/{uuid}?v={num}", 0),
                rate("query", "SQL", "select a from t where id in (?)", 1),
                rate("unused", "URL", "/nothing", 1));
        try (Catamount cat = client()) {
            assertThat(passes(cat, "URL", "/order/7", "/order/7", "/order/8", "/order/9", "/order/10", "/order/new"))
                    .containsExactly(true, false, true, true, false, true);
            assertThat(passes(cat, "Call", "GET /item/123e4567-e89b-12d3-a456-426614174000?v=2", "/order/1"))
                    .containsExactly(false, true);
            assertThat(passes(cat, "SQL", "select a from t where id in (1)", "select a from t where id in (2, 3)"))
                    .containsExactly(true, false);
            assertThat(cat.flush(Duration.ofMinutes(1))).isTrue();
        }

        Await.until(
                () -> Otlp.rows(server, "transaction", domain, "name count blocked", "type", "URL"),
                List.of("/order/new 1 0", "/order/{num} 3 2")::equals);
        Await.until(
                () -> Otlp.rows(server, "event", domain, "name count", "type", "Limit.seen"),
                List.of("items 1", "orders 5", "query 2", "seven 2")::equals);
        assertThat(limits().at("/instances/0/skipped")).isEmpty();
    }

    @Test
    void rulesFollowTheNameSettingsAsTheyChangeAndKeepThemWhileTheServerIsDown() {
        save(rate("users", "URL", "/user/{login}", 0), rate("orders", "URL", "/order/{num}", 0));
        try (Catamount cat = client()) {
            assertThat(passes(cat, "URL", "/user/ann", "/order/1")).containsExactly(true, false);

            // The first pattern that fits takes the name.
            setNames(false, "{'type':'URL','pattern':'/user/bot*'},{'type':'URL','pattern':'/user/{login}'}");
            Await.until(() -> passes(cat, "URL", "/user/ann"), List.of(false)::equals);
            assertThat(passes(cat, "URL", "/user/bot7", "/user/ann/cart", "/order/1"))
                    .containsOnly(true);
            assertThat(cat.flush(Duration.ofMinutes(1))).isTrue();
        }

        setNames(true, "");
        // HTTP's port never answers it with rules.
        try (Catamount alone = start(server.httpPort())) {
            assertThat(passes(alone, "URL", "/user/ann", "/order/1")).containsExactly(false, true);
        }
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored")
    void anInstanceOfTheFirstReleaseIsShownWithTheRulesThatItCannotEnforce() {
        setNames(true, "{'type':'URL','pattern':'/user/*'}");
        save(
                rate("plain", "URL", "/pay", 1),
                rate("route", "URL", "/cart/{id}", 1),
                rate("ids", "URL", "/order/{num}", 1),
                rate("pattern", "URL", "/user/*", 1),
                "{'name':'friends','kind':'allow','callers':['app']}");
        try (NettyRemotingClient old = new NettyRemotingClient(RemotingOptions.DEFAULT)) {
            old.registerProcessor(
                    BodyTypes.LIMITS,
                    (peer, message) -> {
                        LimitStatus status = LimitStatus.newBuilder()
                                .setVersion(LimitSet.parseFrom(message.body()).getVersion())
                                .build();
                        peer.send(RpcMessage.of(BodyTypes.LIMIT_STATUS, status.toByteArray()));
                        return CompletableFuture.completedFuture(new byte[0]);
                    },
                    null);
            Peer peer = old.connect("127.0.0.1", server.port()).join();
            Registration registration = Registration.newBuilder()
                    .setDomain(domain)
                    .setHost("10.0.0.9")
                    .setTakesLimits(true)
                    .build();
            peer.request(RpcMessage.of(BodyTypes.REGISTER, registration.toByteArray()))
                    .join();

            JsonNode instance = awaitInstance();
            assertThat(instance.path("skipped")).map(JsonNode::asText).containsExactly("ids", "pattern", "friends");
            assertThat(instance.path("countsSeen").asBoolean(true)).isFalse();
        }
    }

    @Test
    void aChangeFromAStaleRevisionChangesNothing() {
        save(rate("pay", "URL", "/pay", 3));
        save(rate("pay", "URL", "/pay", 5));
        assertThat(limits().path("revision").asInt()).isEqualTo(2);

        assertThat(Stream.of(
                        call("PUT", "limits?revision=1", "{'domain':'" + domain + "','rules':[]}"),
                        call("PUT", "limits", "{'domain':'" + domain + "','rules':[],'version':1}"),
                        call("POST", "limits/rollback?revision=1", "{'domain':'" + domain + "','to':0}")))
                .map(reply -> reply.status() + " " + reply.json().path("reason").asText())
                .containsOnly("409 conflict");
        assertThat(limits().at("/rules/0/limit").asInt()).isEqualTo(5);
    }

    @Test
    void aRefusalNamesItsFieldAndItsBounds() {
        JsonNode problem = call(
                        "PUT",
                        "limits",
                        "{'domain':'" + domain + "','rules':[" + rate("a", "URL", "/a", 1)
                                + ",{'name':'b','kind':'error_ratio','resource':'b','limit':50}]}")
                .json();

        assertThat(Stream.of("field", "minimum", "maximum"))
                .map(name -> problem.path(name).asText())
                .containsExactly("rules[1].limit", "0", "1");
    }

    @Test
    void theAuditLogHasTheOldAndNewValues() {
        save(rate("pay", "URL", "/pay", 3), rate("cart", "URL", "/cart", 9));
        save(rate("pay", "URL", "/pay", 400).replace("}", ",'shadow':true}"));

        assertThat(server.api().get("/api/v1/audit").findValuesAsText("detail"))
                .contains(
                        "version 1, add limit pay (kind rate, type URL, resource /pay, limit 3)",
                        "version 2, change limit pay (limit 3 → 400, shadow false → true)",
                        "version 2, remove limit cart (kind rate, type URL, resource /cart, limit 9)");
    }

    private static String rate(String name, String type, String resource, int limit) {
        return "{'name':'%s','kind':'rate','type':'%s','resource':'%s','limit':%d}"
                .formatted(name, type, resource, limit);
    }

    private static Api.Reply call(String method, String path, String body) {
        return server.api().call(method, "/api/v1/" + path, body.replace('\'', '"'));
    }

    private static void setNames(boolean paths, String patterns) {
        Api.Reply reply =
                call("PUT", "settings/names", "{'paths':" + paths + ",'sql':true,'patterns':[" + patterns + "]}");
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    }

    private void save(String... rules) {
        Api.Reply reply =
                call("PUT", "limits", "{'domain':'" + domain + "','rules':[" + String.join(",", rules) + "]}");
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    }

    private JsonNode limits() {
        return server.api().get("/api/v1/limits?domain=" + domain);
    }

    private JsonNode awaitInstance() {
        return Await.until(
                () -> limits().at("/instances/0"),
                instance -> instance.path("version").asInt() == 1);
    }

    private Catamount client() {
        Catamount cat = start(server.port());
        awaitInstance();
        return cat;
    }

    private Catamount start(int port) {
        return ClientOnAClock.start(
                Catamount.builder()
                        .domain(domain)
                        .limitsFile(folder.resolve(domain).toString()),
                port,
                server.clock);
    }

    private static List<Boolean> passes(Catamount cat, String type, String... names) {
        return Stream.of(names)
                .map(name -> {
                    try (Transaction call = cat.guard(type, name)) {
                        return call.refusal() == null;
                    }
                })
                .toList();
    }
}
