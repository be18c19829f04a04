package io.catamount.analyzers.internal.heartbeat;

import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.analyzers.TestEngine;
import io.catamount.testkit.Api;
import io.catamount.testkit.Sender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeartbeatXmlTest {
    @TempDir
    Path data;

    @Test
    void anOldClientsFixedElementsGiveTheGroupsThatLaterOnesSend() throws IOException {
        try (TestEngine engine = new TestEngine(data, NOW)) {
            engine.deliver(List.of(beat("a", NOW, """
                    <status><os system-load-average="-1.0"/><disk><disk-volume id="/data" free="7"/></disk>
                    <memory heap-usage="900"><gc name="ParNew" count="4" time="30"/><gc name="CMS" count="1" time="200"/></memory>
                    <thread count="25"><dump>"main" &lt;0x1&gt;</dump></thread></status>""")));

            assertThat(lasts(report(engine)))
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
        try (TestEngine engine = new TestEngine(data, NOW)) {
            engine.deliver(unreadable.stream().map(xml -> beat("a", NOW, xml)).toList());

            JsonNode report = report(engine);
            assertThat(TestEngine.countsBy("name", report)).isEqualTo(Map.of("heartbeats", (long) unreadable.size()));
            assertThat(report.at("/rows/0/unreadable").asInt()).isEqualTo(unreadable.size());
            assertThat(Api.reasons(report)).containsExactly("setAside");
            assertThat(engine.trace(report.at("/rows/0/recentTraceId").asText()))
                    .isPresent();
        }
    }

    @Test
    void aHeartbeatWithTooManyReadingsKeepsTheFirstAndSaysSo() throws IOException {
        String readings = IntStream.range(0, 3_000)
                .mapToObj(i -> "<extensionDetail id='n" + i + "' value='1'/>")
                .collect(Collectors.joining());
        try (TestEngine engine = new TestEngine(data, NOW)) {
            engine.deliver(List.of(beat("a", NOW, "<status><extension id='g'>" + readings + "</extension></status>")));

            assertThat(lasts(report(engine))).hasSize(2_001).containsKey("g/n1999");
            assertThat(Api.reasons(report(engine))).containsExactly("setAside");
        }
    }

    private static JsonNode report(TestEngine engine) {
        return engine.report("heartbeat", "shop", NOW, NOW + MINUTE);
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
        String id = "shop-0a000001-" + millis / TestEngine.HOUR + "-" + xml.length();
        Sender.writeStrings(out, "shop", host, host, "main", "1", "beat", id, "", "", "");
        out.write('H');
        Sender.writeVarint(out, millis);
        Sender.writeStrings(out, "Heartbeat", host, "0", xml);
        return Sender.frame(out.toByteArray());
    }
}
