package io.catamount.server;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeartbeatsTest {
    private static final String EMPTY = "<status/>";

    @TempDir
    Path data;

    @Test
    void anOldClientsFixedElementsGiveTheGroupsThatLaterOnesSend() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            server.deliver(List.of(beat("a", NOW, """
                    <status><os system-load-average="-1.0"/><disk><disk-volume id="/data" free="7"/></disk>
                    <memory heap-usage="900"><gc name="ParNew" count="4" time="30"/><gc name="CMS" count="1" time="200"/></memory>
                    <thread count="25"><dump>"main" &lt;0x1&gt;</dump></thread></status>""")));

            assertThat(lasts(report(server)))
                    .containsEntry("GC/ParNewCount", 4.0)
                    .containsEntry("GC/CMSTime", 200.0)
                    .containsEntry("Disk//data Free", 7.0)
                    .containsEntry("FrameworkThread/ActiveThread", 25.0)
                    .containsEntry("(common)/heapUsedBytes", 900.0)
                    .containsEntry("(common)/gcTotalCount", 5.0)
                    .containsEntry("(common)/gcTotalMillis", 230.0)
                    .doesNotContainKey("(common)/loadAverage");
        }
    }

    @Test
    void anUnreadableHeartbeatIsCountedAndAddsNoFigure(@TempDir Path elsewhere) throws IOException {
        Path file = Files.writeString(elsewhere.resolve("threads.xml"), "<thread count='3'/>");
        List<String> unreadable = List.of(
                "",
                "not XML",
                "<html><thread count='3'/></html>",
                "<status><thread count='3'/>",
                "<status><thread count='3'/>\0</status>",
                "<status><thread count='3'/>&undeclared;</status>",
                "<!DOCTYPE status [<!ENTITY e SYSTEM '" + file.toUri() + "'>]><status>&e;</status>",
                "<status><thread count='3'/>" + "<a>".repeat(16) + "</a>".repeat(16) + "</status>",
                "<status><thread count='3'/>" + " ".repeat(4 << 20) + "</status>");
        try (TestServer server = new TestServer(data, NOW)) {
            server.deliver(unreadable.stream().map(xml -> beat("a", NOW, xml)).toList());

            JsonNode report = report(server);
            assertThat(TestServer.countsBy("name", report)).isEqualTo(Map.of("heartbeats", (long) unreadable.size()));
            assertThat(report.at("/rows/0/unreadable").asInt()).isEqualTo(unreadable.size());
            assertThat(Api.reasons(report)).containsExactly("setAside");
            assertThat(server.api()
                            .trace(report.at("/rows/0/recentTraceId").asText())
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void aHeartbeatWithTooManyReadingsKeepsTheFirstAndSaysSo() throws IOException {
        String readings = IntStream.range(0, 3_000)
                .mapToObj(i -> "<extensionDetail id='n" + i + "' value='1'/>")
                .collect(Collectors.joining());
        try (TestServer server = new TestServer(data, NOW)) {
            server.deliver(List.of(beat("a", NOW, "<status><extension id='g'>" + readings + "</extension></status>")));

            assertThat(lasts(report(server))).hasSize(2_001).containsKey("g/n1999");
            assertThat(Api.reasons(report(server))).containsExactly("setAside");
        }
    }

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

    private static Map<String, String> silence(TestServer server, String query) {
        return server.api()
                .get("/api/v1/instances" + query)
                .path("instances")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path("host").asText(),
                        row -> row.path("silent").asText()));
    }

    private static JsonNode report(TestServer server) {
        return server.api().report("heartbeat", "shop", NOW, NOW + MINUTE);
    }

    private static Map<String, Double> lasts(JsonNode report) {
        return report.path("rows")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path("group").asText() + "/"
                                + row.path("name").asText(),
                        row -> row.path("last").asDouble()));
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
