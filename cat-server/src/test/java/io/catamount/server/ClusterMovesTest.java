package io.catamount.server;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import io.catamount.consumer.store.Store;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Certificates;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.Program;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that come and go, and what the cluster needs to be reached. */
@Tag("slow")
class ClusterMovesTest {
    @TempDir
    Path folder;

    @Test
    void withNoBucketAStoppedServersTracesAreOwnedUpToAndComeBackWithIt() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, "redis")) {
            TestServer first = cluster.add(1);
            Sender shop = new Sender("shop");
            first.deliver(shop, Call.transaction("URL", "/", NOW, 1_000));
            Visitor.root(first)
                    .send(
                            "PUT",
                            "/api/v1/rules/quiet",
                            "{\"name\":\"quiet\",\"source\":\"requests\",\"conditions\":[{\"measure\":\"count\",\"atMost\":0}]}")
                    .expect(204);
            cluster.stop(first);

            TestServer second = cluster.add(2);
            assertThat(second.api().awaitSettled(1).path("counted").asLong()).isEqualTo(1);
            assertThat(second.count("shop", TEN)).isEqualTo(1);
            assertThat(second.api().get("/api/v1/rules").findValuesAsText("name"))
                    .contains("quiet");
            assertThat(second.api().trace(shop.lastId()).json().path("detail").asText())
                    .contains("server 1, which does not answer");
            assertThat(Api.reasons(second.api().get("/api/v1/traces?domain=shop")))
                    .containsExactly("unreachable");

            cluster.add(1);
            assertThat(cluster.servers)
                    .allSatisfy(server -> assertThat(
                                    server.api().trace(shop.lastId()).status())
                            .isEqualTo(200));
            assertThat(Api.reasons(second.hour("shop", TEN))).isEmpty();
        }
    }

    @Tag("long")
    @Test
    void aDeadServerIsRetiredOnRequestOrAfterAnHour() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, "redis");
                Store store = cluster.openStore()) {
            TestServer server = cluster.add(1);
            String own = store.list("servers").get("1");
            for (String node : List.of("2", "3")) {
                store.put(
                        "servers",
                        node,
                        own.replace("\"node\":1", "\"node\":" + node)
                                .replace(":" + server.httpPort() + "\"", ":" + Program.freePort() + "\""));
            }
            Supplier<List<String>> states =
                    () -> server.api().state().at("/cluster/servers").findValuesAsText("state");
            Visitor.root(server).delete("/api/v1/servers/1").expect(409);
            Visitor.root(server).delete("/api/v1/servers/4").expect(404);

            Await.until(() -> server.api().call("DELETE", "/api/v1/servers/2", ""), reply -> reply.status() == 204);
            assertThat(states.get()).containsExactly("up", "unreachable");
            assertThat(server.api().get("/api/v1/audit").findValuesAsText("action"))
                    .contains("server.retire");

            cluster.advance(Duration.ofHours(1));
            Await.until(states, List.of("up")::equals);
            assertThat(store.list("servers")).containsOnlyKeys("1");
        }
    }

    @Test
    void tlsAndSaslReachKafkaAndServersCallEachOtherOverTls() throws Exception {
        List<String> store = SharedEngines.store("redis").newFlags();
        SharedEngines.kafka();
        Certificates.Pem pem = SharedEngines.certificate();
        String properties =
                "\uFEFFsecurity.protocol = SASL_SSL \r\nsasl.mechanism=PLAIN\r\nssl.truststore.type=PEM\r\nssl.truststore.location="
                        + pem.chain() + "\r\nsasl.jaas.config=" + SharedEngines.LOGIN
                        + "username=\"cat\" password=\"s3cret\";\r\n";
        Path file = Files.writeString(folder.resolve("kafka.properties"), properties.replace("s3cret", "wr0ng"));
        String topic = SharedEngines.newTopic();
        IntFunction<Server> node = number -> new Server(
                Stream.concat(
                                store.stream(),
                                TestServer.arguments(
                                        folder.resolve("data" + number),
                                        "--kafka=127.0.0.1:" + SharedEngines.SECURE_PORT,
                                        "--kafka-topic=" + topic,
                                        "--kafka-config=" + file,
                                        "--kafka-partitions=2",
                                        "--drain-time=0s",
                                        "--server-node=" + number,
                                        "--https-port=0",
                                        "--tls-cert=" + pem.chain(),
                                        "--tls-key=" + pem.key())
                                        .stream())
                        .toList(),
                Map.of("CAT_ADMIN_TOKEN", TestServer.TOKEN),
                new ManualClock(NOW));
        assertThatThrownBy(node.apply(1)::start)
                .hasMessageContaining("Authentication failed")
                .hasMessageNotContaining("wr0ng");

        Files.writeString(file, properties);
        try (Server one = node.apply(1);
                Server other = node.apply(2)) {
            one.start();
            other.start();
            Wire.send(one.port(), List.of(new Sender("shop").binary(Call.transaction("URL", "/", NOW, 1_000))));
            Visitor visitor = new Visitor(
                            () -> "https://127.0.0.1:" + other.httpsPort().orElseThrow(), Visitor.trusting(pem.chain()))
                    .header("Authorization", "Bearer " + TestServer.TOKEN);
            Await.until(
                    () -> visitor.get("/api/v1/state").json(),
                    state -> state.at("/trees/counted").asLong() == 1
                            && state.at("/cluster/servers")
                                    .findValuesAsText("state")
                                    .equals(List.of("up", "up")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
--kafka=k:9092 --server-node=1 | kafka needs a store
--kafka=k:9092 --store-mode=redis --store-url=redis://r | kafka needs server-node
--kafka=k | brokers such as
--store-mode=db | takes a store-url such as jdbc:postgresql
--store-mode=db --store-url=postgres://cat:s3cret@db/cat | takes a store-url such as jdbc:postgresql
--store-mode=redis --store-url=jdbc:mysql://db/cat | takes a store-url such as redis://
--store-url=redis://:s3cret@r | give store-mode db or redis
--s3-url=https://s3.example/traces | needs kafka
            --s3-credentials=role --s3-secret-key=s3cret | takes no s3-access-key
--s3-url=https://cat:s3cret@s3.example/traces | with the bucket in its path
--demo --store-mode=redis --store-url=redis://r | takes no store-mode
""")
    void settingsThatDoNotGoTogetherAreNamedWithoutTheirSecrets(String flags, String message) {
        assertThatThrownBy(() -> new Server(List.of(flags.split(" ")), Map.of(), new ManualClock(NOW)))
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }
}
