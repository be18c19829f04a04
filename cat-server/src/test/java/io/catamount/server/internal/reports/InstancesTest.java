package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.client.Catamount;
import io.catamount.client.internal.bridge.SimulatedProcess;
import io.catamount.server.ClientOnAClock;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstancesTest {
    private static final String EMPTY = "<status/>";

    @TempDir
    Path data;

    @Test
    void anInstanceIsSilentAfterThreeMinutesWithoutATreeWhateverItsOwnClockSays() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            server.deliver(List.of(beat("gone", NOW + 50 * MINUTE, EMPTY), beat("busy", NOW, EMPTY)));
            server.clock.set(NOW + 3 * MINUTE);
            server.deliver(new Sender("shop", "busy"), Call.event("E", "e", NOW - 20 * MINUTE));
            server.deliver(new Sender("mail", "beatless"), Call.event("E", "e", NOW));
            assertThat(silence(server, "")).isEqualTo(Map.of("gone", "false", "busy", "false", "beatless", "false"));

            server.clock.set(NOW + 3 * MINUTE + 1);
            assertThat(silence(server, "?domain=shop")).isEqualTo(Map.of("gone", "true", "busy", "false"));
            JsonNode all = server.api().get("/api/v1/instances").path("instances");
            assertThat(all.findValuesAsText("host")).containsExactly("beatless", "busy", "gone");
            assertThat(all.findValuesAsText("lastHeartbeat")).containsExactly("null", "" + NOW, "" + NOW);
            assertThat(all.at("/1/lastTree").asLong()).isEqualTo(NOW + 3 * MINUTE);
            assertThat(server.api().call("/api/v1/instances?host=a").status()).isEqualTo(400);
        }
    }

    @Test
    void anOutageOfTheServerMakesNoInstanceLookSilent() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            server.deliver(List.of(beat("long gone", NOW, EMPTY)));
            long stop = NOW + 10 * MINUTE;
            server.clock.set(stop);
            server.deliver(List.of(beat("returns", stop, EMPTY), beat("dies", stop, EMPTY)));
            server.restartAfter(Duration.ofMinutes(20));

            assertThat(silence(server, "")).isEqualTo(Map.of("long gone", "true", "returns", "null", "dies", "null"));
            assertThat(Api.reasons(server.api().get("/api/v1/instances"))).contains("notReceiving");

            server.clock.advance(Duration.ofMinutes(4));
            server.deliver(List.of(beat("returns", server.clock.millis(), EMPTY)));
            assertThat(silence(server, "")).isEqualTo(Map.of("long gone", "true", "returns", "false", "dies", "true"));
            assertThat(Api.reasons(server.api().get("/api/v1/instances"))).isEmpty();
        }
    }

    @Test
    void podsThatAreReplacedAreRetiredAndOneThatDiesIsSilentUntilItCountsAsRemoved() {
        try (TestServer server = new TestServer(data, NOW)) {
            for (int minute = 0; minute < 40; minute++) {
                server.clock.set(NOW + minute * MINUTE);
                for (int slot = 0; slot < (minute < 35 ? 4 : 3); slot++) {
                    int deploy = Math.min(minute, 20) / 10;
                    Otlp.export(
                            server,
                            "traces",
                            Otlp.traces(
                                    Otlp.resource(
                                            "shop",
                                            "k8s.pod.name",
                                            "shop-" + deploy + "-" + slot,
                                            "service.version",
                                            "1." + deploy),
                                    Otlp.url(1 + 4 * minute + slot, 1, 0, "/pay")));
                }
            }
            JsonNode list = server.api().get("/api/v1/instances?domain=shop");

            assertThat(silence(server, ""))
                    .isEqualTo(
                            Map.of("shop-2-0", "false", "shop-2-1", "false", "shop-2-2", "false", "shop-2-3", "true"));
            assertThat(list.path("instances").findValuesAsText("version")).containsOnly("1.2");
            assertThat(list.at("/instances/0/resource/k8s.pod.name").asText()).isEqualTo("shop-2-0");
            assertThat(list.path("retiredCount").asInt()).isEqualTo(8);

            server.clock.advance(Duration.ofMinutes(15));
            Otlp.export(
                    server,
                    "traces",
                    Otlp.traces(
                            Otlp.resource("shop", "k8s.pod.name", "shop-2-0", "service.version", "1.2"),
                            Otlp.url(999, 1, 0, "/pay")));
            assertThat(server.api().get("/api/v1/instances?retired=true").findValuesAsText("retired"))
                    .hasSize(9)
                    .containsOnly("replaced", "removed");
        }
    }

    @Test
    void twoProcessesOnOneAddressAreTwoInstancesAndOneThatStopsCleanlyIsRetired() {
        try (TestServer server = new TestServer(data, NOW);
                Catamount stays = client(server);
                Catamount stops = client(server)) {
            for (Catamount client : List.of(stays, stops)) {
                client.event("E", "e");
                assertThat(client.flush(Duration.ofSeconds(20))).isTrue();
            }
            Await.until(() ->
                    server.api().get("/api/v1/instances").path("instances").size() == 2);

            stops.close();

            Await.until(
                    () -> server.api().get("/api/v1/instances?retired=true").findValuesAsText("retired"),
                    List.of("stopped")::equals);
            assertThat(silence(server, "")).isEqualTo(Map.of("10.0.0.1", "false"));
        }
    }

    private static Catamount client(TestServer server) {
        return SimulatedProcess.start(
                Catamount.builder().domain("shop").address("10.0.0.1").servers("127.0.0.1:" + server.port()),
                new ClientOnAClock(server.clock));
    }

    private static Map<String, String> silence(TestServer server, String query) {
        return server.api()
                .get("/api/v1/instances" + query)
                .path("instances")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path("host").asText(),
                        row -> row.path("silent").asText()));
    }

    /** A heartbeat as a tree's root, as Node sends it. */
    private static byte[] beat(String host, long millis, String xml) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes("NT1".getBytes(UTF_8));
        String id = "shop-0a000001-" + millis / TestServer.HOUR + "-" + xml.length();
        Sender.writeStrings(out, "shop", host, host, "main", "1", "beat", id, "", "", "");
        out.write('H');
        Sender.writeVarint(out, millis);
        Sender.writeStrings(out, "Heartbeat", host, "0", xml);
        return Sender.frame(out.toByteArray());
    }
}
