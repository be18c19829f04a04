package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.testkit.Api;
import io.catamount.testkit.Assistant;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What two servers must share, so that it does not matter which one is asked. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class ClusterTest {
    private TestCluster cluster;
    private TestServer leader;
    private TestServer follower;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        cluster = new TestCluster(folder, "postgresql", "--checkpoint-interval=100ms");
        cluster.add(1);
        cluster.add(2);
        leader = cluster.leader();
        follower = cluster.follower();
    }

    @AfterAll
    void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static byte[] block(String domain, long producer, long sequence, int trees, long millis) {
        BlockBuilder builder = new BlockBuilder();
        for (int tree = 0; tree < trees; tree++) {
            builder.add(MessageTree.builder(
                            new Origin(domain, "", "10.0.0.1"),
                            Span.builder(SpanKind.TRANSACTION, "URL", "/page" + (char) ('a' + tree % 3), millis)
                                    .durationMicros(1_000)
                                    .build())
                    .id(domain + "-" + producer + "-" + sequence + "-" + tree)
                    .build());
        }
        return builder.seal(producer, sequence).bytes();
    }

    /** A block for each partition, half of them through each server. */
    private void spread(String domain, long firstProducer, int treesEach) {
        try (V1Client one = V1Client.registered(leader.port());
                V1Client other = V1Client.registered(follower.port())) {
            for (int i = 0; i < TestCluster.PARTITIONS; i++) {
                assertThat((i % 2 == 0 ? one : other)
                                .send(block(domain, firstProducer + i, 1, treesEach, cluster.nowMillis)))
                        .isEqualTo(V1Client.OK);
            }
        }
        leader.api().awaitSettled(0);
    }

    private long count(TestServer server, String domain) {
        return server.api()
                .report("transaction", domain, TEN, TEN + 5 * HOUR)
                .at("/total/count")
                .asLong();
    }

    @Test
    void aBlockThatIsResentThroughTheOtherServerCountsOnce() {
        long duplicates = leader.api().state().at("/trees/duplicates").asLong();
        try (V1Client one = V1Client.registered(leader.port());
                V1Client other = V1Client.registered(follower.port())) {
            assertThat(one.settings.join().getOneLog()).isTrue();
            assertThat(one.send(block("resent", 7, 1, 5, cluster.nowMillis))).isEqualTo(V1Client.OK);
            assertThat(other.send(block("resent", 7, 1, 5, cluster.nowMillis))).isEqualTo(V1Client.OK);
            assertThat(other.send(block("resent", 7, 2, 3, cluster.nowMillis))).isEqualTo(V1Client.OK);
        }
        assertThat(follower.api().awaitSettled(0).path("duplicates").asLong()).isEqualTo(duplicates + 5);
        assertThat(cluster.servers)
                .allSatisfy(server -> assertThat(count(server, "resent")).isEqualTo(8));
    }

    @Test
    void eitherServerScansEveryPartitionAndKnowsWhatTheOtherWasTold() {
        try (V1Client client = V1Client.registered(leader.port())) {
            for (int i = 0; i < 2 * TestCluster.PARTITIONS; i++) {
                boolean later = i >= TestCluster.PARTITIONS;
                BlockBuilder builder = new BlockBuilder();
                for (int tree = 0; tree < 60; tree++) {
                    Span request = Span.builder(
                                    SpanKind.TRANSACTION, "URL", "/pay", cluster.nowMillis - (later ? 0 : HOUR / 2))
                            .attributes(Map.of("tenant.id", "t" + tree % 3))
                            .status(later && tree % 3 == 0 ? "500" : "0")
                            .build();
                    builder.add(MessageTree.builder(new Origin("scanned", "", "10.0.0.1"), request)
                            .id("scanned-" + i + "-" + tree)
                            .build());
                }
                SpanName pay = new SpanName("URL", "/pay");
                StackSample sample = new StackSample(
                        pay,
                        pay,
                        0,
                        false,
                        new ThreadStack(ThreadStack.State.RUNNING, List.of("Cart.price"), "", ""),
                        1_000,
                        1);
                builder.add(MessageTree.builder(
                                new Origin("scanned", "", "10.0.0.1"),
                                new StackProfile(StackProfile.Kind.MERGED, 0, List.of(sample))
                                        .toSpan(cluster.nowMillis - 1))
                        .build());
                assertThat(client.send(builder.seal(9_000 + i, 1).bytes())).isEqualTo(V1Client.OK);
            }
        }
        leader.api().awaitSettled(0);
        leader.api().call("POST", "/api/v1/deploys", "{\"domain\":\"scanned\",\"description\":\"a flag\"}");

        assertThat(cluster.servers).allSatisfy(server -> {
            JsonNode explored = server.api().get("/api/v1/explore?domain=scanned&by=tenant.id");
            assertThat(explored.path("rows").findValuesAsText("count"))
                    .hasSize(3)
                    .containsOnly(Integer.toString(40 * TestCluster.PARTITIONS));
            assertThat(Api.reasons(explored)).isEmpty();
            assertThat(server.api()
                            .get("/api/v1/profiles?domain=scanned")
                            .at("/methods/0/ms")
                            .asInt())
                    .isEqualTo(2 * TestCluster.PARTITIONS);
            assertThat(server.api()
                            .get("/api/v1/explore/attributes?domain=scanned")
                            .findValuesAsText("key"))
                    .contains("tenant.id");
            assertThat(server.api()
                            .get("/api/v1/diagnosis")
                            .at("/causes/0/particulars/0/value")
                            .asText())
                    .isEqualTo("t0");
            assertThat(server.api()
                            .get("/api/v1/traces?where.tenant.id=t0&failed=true&limit=1000")
                            .path("traces"))
                    .hasSize(20 * TestCluster.PARTITIONS);
            assertThat(server.api().get("/api/v1/deploys?domain=scanned").findValuesAsText("description"))
                    .containsExactly("a flag");
        });
    }

    @Test
    void noAnswerHasACallTwiceWhileServersCheckpoint() {
        AtomicLong sent = new AtomicLong();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            try (V1Client client = V1Client.registered(leader.port())) {
                for (int sequence = 1; sequence <= 100; sequence++) {
                    sent.addAndGet(100);
                    assertThat(client.send(block("racing", 100 + sequence % 4, sequence, 100, cluster.nowMillis)))
                            .isEqualTo(V1Client.OK);
                    cluster.servers.forEach(server -> server.clock.advance(Duration.ofMillis(100)));
                }
            }
        });
        long before = 0;
        do {
            JsonNode report = follower.api().report("transaction", "racing", TEN, TEN + 5 * HOUR);
            long seen = report.at("/total/count").asLong();
            assertThat(seen).isLessThanOrEqualTo(sent.get());
            if (!Api.reasons(report).contains("unreachable")) {
                assertThat(seen).isGreaterThanOrEqualTo(before);
                before = seen;
            }
        } while (!load.isDone());
        load.join();
        cluster.nowMillis += 10_000;
        leader.api().awaitSettled(0);
        assertThat(count(leader, "racing")).isEqualTo(10_000);
    }

    @Test
    void eitherServerPagesThroughEveryTraceOnceAndOpensIt() {
        spread("paged", 200, 5);
        List<String> ids = new ArrayList<>();
        String next = "";
        do {
            JsonNode page = cluster.servers.get(ids.size() % 2).api().get("/api/v1/traces?domain=paged&limit=3" + next);
            assertThat(Api.reasons(page)).isEmpty();
            assertThat(page.path("traces").size()).isBetween(1, 3);
            ids.addAll(page.path("traces").findValuesAsText("id"));
            next = page.path("next").isNull()
                    ? ""
                    : "&next=" + page.path("next").asText();
        } while (!next.isEmpty());
        assertThat(ids)
                .hasSize(20)
                .doesNotHaveDuplicates()
                .allSatisfy(id -> assertThat(follower.api().trace(id).json().path("trees"))
                        .hasSize(1));
        assertThat(follower.api().trace("nothing").status()).isEqualTo(404);
    }

    @Test
    void aTraceIsStitchedFromAllPartitions() {
        try (V1Client client = V1Client.registered(follower.port())) {
            for (int hop = 0; hop < TestCluster.PARTITIONS; hop++) {
                MessageTree.Builder tree = MessageTree.builder(
                                V1Client.SHOP,
                                Span.builder(SpanKind.TRANSACTION, "URL", "/", cluster.nowMillis)
                                        .build())
                        .id("hop-" + hop);
                client.send(new BlockBuilder()
                        .add((hop == 0
                                        ? tree
                                        : tree.parentId("hop-" + (hop - 1)).rootId("hop-0"))
                                .build())
                        .seal(300 + hop, 1)
                        .bytes());
            }
        }
        leader.api().awaitSettled(0);
        assertThat(cluster.servers)
                .allSatisfy(
                        server -> assertThat(server.api().trace("hop-2").json().path("trees"))
                                .hasSize(TestCluster.PARTITIONS));
    }

    @Test
    void theLiveViewCountsAResentBlockOnceThroughEitherServer() {
        try (V1Client one = V1Client.registered(leader.port());
                V1Client other = V1Client.registered(follower.port())) {
            List<V1Client> through = List.of(one, one, one, other, other, other, one, one, other);
            long[] sequences = {1, 2, 2, 1, 2, 3, 3, 4, 5};
            for (int block = 0; block < sequences.length; block++) {
                assertThat(through.get(block).send(block("echo", 500, sequences[block], 1, cluster.nowMillis)))
                        .isEqualTo(V1Client.OK);
                // A server takes its blocks in order, so the one before has been dealt with once this shows.
                through.get(block).send(block("echoed" + block, 600 + block, 1, 1, cluster.nowMillis));
                String marker = "echoed" + block;
                Await.until(() -> liveCount(marker), count -> count == 1);
            }
        }

        assertThat(liveCount("echo")).isEqualTo(5);
    }

    private long liveCount(String domain) {
        return follower.api()
                .get("/api/v1/live?domain=" + domain)
                .at("/rows/0/count")
                .asLong();
    }

    @Test
    void theLiveViewAddsUpWhatBothReceive() {
        spread("lively", 400, 6);
        for (String view : List.of("live", "live/tree")) {
            Await.until(
                    () -> follower.api()
                            .get("/api/v1/" + view + "?domain=lively")
                            .path("rows")
                            .valueStream()
                            .map(row -> row.path("count").asLong())
                            .toList(),
                    List.of(8L, 8L, 8L)::equals);
        }
        assertThat(follower.api().call("/api/v1/live?domain=lively&seconds=999").status())
                .isEqualTo(400);
    }

    @Test
    void aLoginHoldsOnTheOtherServerAtOnceAndEndsThereToo() {
        Visitor here = Visitor.user(follower, "李", "editor");
        Visitor there = new Visitor(leader);
        there.cookies.putAll(here.cookies);
        assertThat(there.readStatus()).isEqualTo(200);
        String token = Visitor.root(leader)
                .post("/api/v1/tokens", "name", "deploys", "role", "viewer")
                .json()
                .path("secret")
                .asText();
        assertThat(Visitor.withToken(follower, token).readStatus()).isEqualTo(200);

        // The leader does it, for a caller that the follower has vouched for.
        here.send("POST", "/api/v1/silences", "{\"to\":" + (cluster.nowMillis + HOUR) + "}")
                .expect(201);
        assertThat(there.get("/api/v1/silences").body()).contains("李");
        Visitor.withToken(follower, token)
                .send("POST", "/api/v1/silences", "{}")
                .expect(403);
        assertThat(follower.api().get("/api/v1/audit").findValuesAsText("action"))
                .contains("silence.create", "token.create", "user.create");

        Visitor.root(leader).delete("/api/v1/users/" + Api.escape("李")).expect(204);
        assertThat(here.readStatus()).isEqualTo(401);
    }

    @Test
    void aCallerIsHeldToItsServicesOnTheLeaderAndInEveryServersScan() {
        spread("held-own", 9_500, 2);
        spread("held-other", 9_600, 3);
        leader.api().awaitSettled(0);
        leader.api().call("PUT", "/api/v1/teams/own", "{\"name\": \"own\", \"domains\": [\"held-own\"]}");
        String token = leader.api()
                .call("POST", "/api/v1/tokens", "{\"name\": \"own\", \"role\": \"editor\", \"teams\": [\"own\"]}")
                .json()
                .path("secret")
                .asText();
        Api own = new Api(follower.httpPort(), token);

        assertThat(own.get("/api/v1/explore?by=domain").path("rows").findValuesAsText("domain"))
                .containsExactly("held-own");
        try (Assistant assistant = new Assistant(follower.httpPort(), token)) {
            assertThat(assistant.ask("explore", "by", "domain").at("/data/rows").findValuesAsText("domain"))
                    .containsExactly("held-own");
            assertThat(assistant.ask("alerts").at("/data/judgedUntil").isTextual())
                    .isTrue();
        }
        assertThat(own.get("/jaeger/api/traces?service=held-own").path("data")).isNotEmpty();
        assertThat(own.call(
                                "POST",
                                "/api/v1/silences",
                                "{\"domain\": \"held-other\", \"to\":" + (cluster.nowMillis + HOUR) + "}")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void onlyAServerOfTheClusterCanVouchOrCall() {
        Visitor forger = new Visitor(leader)
                .header("Catamount-Peer", "guess")
                .header("Catamount-Caller", "ADMIN 127.0.0.1 root");
        forger.get("/api/v1/users").expect(401);
        forger.get("/api/v1/rules").expect(401);
        forger.send("POST", "/cluster/v1/status", "").expect(401);
        Visitor.root(leader).send("POST", "/cluster/v1/status", "").expect(401);
        Visitor.root(follower).get("/api/v1/nothing").expect(404, "There is no route");
    }

    @Test
    void aSettingReachesTheOtherServersClients() {
        try (V1Client client = V1Client.registered(follower.port())) {
            JsonNode value = leader.api().get("/api/v1/settings/sampling").path("value");
            Visitor.root(leader)
                    .send("PUT", "/api/v1/settings/sampling", value.toString().replaceFirst("1\\.0", "0.25"))
                    .expect(200);
            Await.until(() -> client.latestSample == 0.25);
            Visitor.root(follower).delete("/api/v1/settings/sampling").expect(200);
            Await.until(() -> client.latestSample == 1);
            assertThat(leader.api().get("/api/v1/clients").findValuesAsText("protocol"))
                    .contains("V1");
        }
    }

    @Test
    void aSharedLimitIsSplitOverTheClientsOfBothServers() {
        try (Catamount one = Catamount.start("limited", "127.0.0.1:" + leader.port());
                Catamount other = Catamount.start("limited", "127.0.0.1:" + follower.port())) {
            Visitor.root(follower)
                    .send(
                            "PUT",
                            "/api/v1/limits",
                            "{\"domain\":\"limited\",\"rules\":[{\"name\":\"all\",\"kind\":\"rate\",\"limit\":100,\"shared\":true}]}")
                    .expect(200);
            cluster.advance(Duration.ofSeconds(7));
            Await.until(
                    () -> leader.api()
                            .get("/api/v1/limits?domain=limited")
                            .path("instances")
                            .valueStream()
                            .map(instance -> instance.at("/shares/all").asInt())
                            .toList(),
                    List.of(50, 50)::equals);
        }
    }

    @Test
    void aPatternSavedOnOneServerReachesTheLimitsOfBothAndTheirCallsAreSeenTogether() {
        Visitor.root(follower)
                .send(
                        "PUT",
                        "/api/v1/limits",
                        "{\"domain\":\"folded\",\"rules\":[{\"name\":\"users\",\"kind\":\"rate\",\"resource\":\"/user/*\",\"limit\":0}]}")
                .expect(200);
        Visitor.root(follower)
                .send(
                        "PUT",
                        "/api/v1/settings/names",
                        "{\"paths\":true,\"sql\":true,\"patterns\":[{\"type\":\"URL\",\"pattern\":\"/user/*\"}]}")
                .expect(200);
        for (TestServer server : List.of(leader, follower)) {
            try (Catamount cat = ClientOnAClock.start(
                    Catamount.builder().domain("folded").limitsFile("off"), server.port(), server.clock)) {
                // The rule sees none of the calls that pass before it and the pattern have come.
                Await.until(() -> {
                    try (Transaction call = cat.guard("URL", "/user/ann")) {
                        return call.refusal() != null;
                    }
                });
                assertThat(cat.flush(Duration.ofMinutes(1))).isTrue();
            }
        }

        Await.until(
                () -> leader.api()
                        .get("/api/v1/reports/event?domain=folded&type=Limit.seen")
                        .at("/rows/0/count")
                        .asInt(),
                seen -> seen == 2);
    }

    @Test
    void aFollowerDescribesAndAnswersTheRoutesThatOnlyTheLeaderRuns() {
        assertThat(follower.api().get("/api/v1/openapi.json").path("paths").has("/api/v1/rules"))
                .isTrue();
        assertThat(follower.api().get("/api/v1/rules")).isEqualTo(leader.api().get("/api/v1/rules"));
    }

    @Test
    void theRouterHandsOutBothAndNotAlwaysTheSameFirst() {
        Set<String> lists = IntStream.range(0, 30)
                .mapToObj(host -> follower.api()
                        .call("/cat/s/router?domain=shop&ip=10.0.0." + host)
                        .body())
                .collect(Collectors.toSet());
        String one = "127.0.0.1:" + leader.port() + ";";
        String other = "127.0.0.1:" + follower.port() + ";";
        assertThat(lists).containsExactlyInAnyOrder(one + other, other + one);
    }

    @Test
    void otlpSpansAreJoinedThoughTheyCameThroughDifferentServersAndARetryCountsOnce() {
        Otlp.export(follower, "front", Otlp.url(1, 1, 0, "/buy"), Otlp.call(1, 2, 1));
        Otlp.export(leader, "back", Otlp.url(1, 3, 2, "/stock"));
        Otlp.export(follower, "back", Otlp.url(1, 3, 2, "/stock"));
        assertThat(count(follower, "back")).isEqualTo(1);
        Await.until(
                () -> follower.api()
                        .report("dependency", "front", TEN, TEN + HOUR)
                        .toString(),
                report -> report.contains("\"back\""));
        assertThat(Otlp.post(follower.httpPort(), "traces", Otlp.PROTOBUF, new byte[] {10, 99})
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    void aServerWithAnotherTopicOrWithNoneIsRefused(@TempDir Path data) {
        String[] otherTopic = Stream.of(cluster.flagsOf(7))
                .map(flag -> flag.startsWith("--kafka-topic") ? flag + "-typo" : flag)
                .toArray(String[]::new);
        String[] alone =
                Stream.of(otherTopic).filter(flag -> flag.startsWith("--store")).toArray(String[]::new);

        assertThatThrownBy(() -> new TestServer(data.resolve("typo"), NOW, otherTopic))
                .hasMessageContaining("uses the topic " + cluster.topic + ", not " + cluster.topic + "-typo");
        assertThatThrownBy(() -> new TestServer(data.resolve("alone"), NOW, alone))
                .hasMessageContaining("this one would from its own disk");
        assertThat(cluster.servers)
                .allSatisfy(server ->
                        assertThat(server.api().state().path("problems")).isEmpty());
    }

    @Test
    void aSecondServerWithTheSameNumberIsRefused(@TempDir Path data) {
        assertThatThrownBy(() -> new TestServer(data, NOW, cluster.flagsOf(2)))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("has --server-node 2");
        assertThat(cluster.servers)
                .allSatisfy(server ->
                        assertThat(server.api().call("/readyz").status()).isEqualTo(200));
    }

    @Test
    void aRecordThatNoServerWroteIsCountedAsRefused() throws IOException {
        long refused = leader.api().awaitSettled(0).path("refused").asLong();
        try (KafkaProducer<byte[], byte[]> stranger = new KafkaProducer<>(
                Map.of("bootstrap.servers", SharedEngines.kafka().address()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            var unused = stranger.send(new ProducerRecord<>(cluster.topic, "hello".getBytes(UTF_8)));
        }
        Await.until(() -> leader.api().state().at("/trees/refused").asLong(), now -> now == refused + 1);
    }
}
