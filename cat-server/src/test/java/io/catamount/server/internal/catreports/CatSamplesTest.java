package io.catamount.server.internal.catreports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.LoneRecords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** The load that a real CAT was given makes the same documents here, but for the differences that the manual lists. */
@Tag("slow")
class CatSamplesTest {
    private static final Path SHARED = Path.of(System.getProperty("catamount.shared", "../shared"));
    private static final Path SAMPLES = SHARED.resolve("cat-reports");
    private static final Pattern SAMPLE_AND_URL = Pattern.compile("\\| (\\S+) \\| `(\\S+)` \\|");

    /** A page object's {@code toString}, what CAT says about itself, and what no report of ours holds. */
    private static final Pattern ABSENT = Pattern.compile(
            "/(problem/allStatistics|cross/projectInfo|matrix/matrix|state/state)\\[]|.*/id\\[cat]|.*@classpath");

    /** Present in the same format, with another value: the hour, CAT's miscounts and ranks, and the remote port. */
    private static final Pattern OTHER_VALUE = Pattern.compile(
            ".*[@/](startTime|endTime|system-load-average|tps|url|\\w+MessageUrl|message)(\\[])?|/state/.*@.*|.*@line\\d+Value|.*/remote\\[[^/]*@(id|ip)");

    /** CAT cuts each duration to whole milliseconds. */
    private static final Pattern CUT = Pattern.compile("min|max|avg|std|sum2?");

    private final SoftAssertions softly = new SoftAssertions();

    @Test
    void everySampleIsMatchedInShapeFormatAndFigures(@TempDir Path data) throws Exception {
        assumeTrue(Files.isDirectory(SAMPLES), "the samples are absent");
        // The generator reads the real clock. The samples have its trees in the hour's second minute.
        long minute = Resolution.HOUR.floor(Instant.now().toEpochMilli()) + TestServer.MINUTE;
        try (TestServer server = new TestServer(data, minute + 50_000)) {
            sendTheSamplesLoad(server, minute);
            var samples = SAMPLE_AND_URL
                    .matcher(Files.readString(SAMPLES.resolve("README.md")))
                    .results()
                    .toList();
            assertThat(samples).hasSizeGreaterThan(15);
            for (var sample : samples) {
                String theirs = Files.readString(SAMPLES.resolve(sample.group(1)));
                CatPage ours = CatPage.get(server, sample.group(2));
                assertThat(ours.status()).as(ours.body()).isEqualTo(200);
                if (sample.group(1).endsWith(".json")) {
                    compare("", new ObjectMapper().readTree(theirs), ours.json());
                } else {
                    Element root = CatPage.parse(theirs).getDocumentElement();
                    softly.assertThat(ours.body()).startsWith(theirs.substring(0, theirs.indexOf('>')));
                    compare(
                            "/" + root.getTagName(),
                            root,
                            CatPage.parse(ours.body()).getDocumentElement());
                }
            }
        }
        softly.assertAll();
    }

    private static void sendTheSamplesLoad(TestServer server, long minute) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                SHARED.resolve("Load.java").toString(),
                "port=" + server.port(),
                "lateMs=" + (Instant.now().toEpochMilli() - minute)));
        command.addAll(List.of("count=200", "rate=0", "domains=1", "hosts=1", "conns=1", "firstId=0", "seed=3"));
        Process load = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(load.getInputStream().readAllBytes(), UTF_8);
        assertThat(load.waitFor()).as(output).isZero();
        server.api().awaitSettled(200);
        // The heartbeat was CAT's own, so it is made again from its readings.
        String readings = Files.readString(SAMPLES.resolve("heartbeat.xml"))
                .replaceFirst("(?s).*?(<extension.*</extension>).*", "<status>$1</status>")
                .replace("<detail", "<extensionDetail");
        server.deliver(List.of(
                LoneRecords.heartbeat("cat", "127.0.0.1", minute - TestServer.MINUTE, readings),
                LoneRecords.metric("app00", minute, "order.count", "C", "3"),
                LoneRecords.metric("app00", minute, "order.amount", "S,C", "2,59.80"),
                LoneRecords.metric("app00", minute, "pay.time", "T", "41"),
                LoneRecords.metric("app00", minute, "refund.amount", "S", "12.5")));
    }

    private void compare(String path, Element theirs, Element ours) {
        double calls = Stream.of("totalCount", "total-count", "count")
                .map(theirs::getAttribute)
                .filter(text -> !text.isEmpty())
                .mapToDouble(Double::parseDouble)
                .findFirst()
                .orElse(0);
        for (int i = 0; i < theirs.getAttributes().getLength(); i++) {
            String name = theirs.getAttributes().item(i).getNodeName();
            compare(
                    path + "@" + name,
                    name,
                    theirs.getAttribute(name),
                    ours.hasAttribute(name) ? ours.getAttribute(name) : null,
                    calls);
        }
        Map<String, Element> ourChildren = children(ours);
        children(theirs).forEach((step, child) -> {
            String below = path + "/" + step;
            Element match = ourChildren.get(step);
            if (match != null) {
                compare(below, child, match);
            } else if (!ABSENT.matcher(below).matches()) {
                softly.fail("%s is missing; there are %s", below, ourChildren.keySet());
            }
        });
        if (theirs.getTagName().equals("lineCharts")) {
            softly.assertThat(charts(ours)).isEqualTo(charts(theirs));
        } else if (children(theirs).isEmpty()) {
            softly.assertThat(ours.getTextContent().isBlank())
                    .as(path)
                    .isEqualTo(theirs.getTextContent().isBlank());
        }
    }

    private void compare(String path, JsonNode theirs, JsonNode ours) {
        softly.assertThat(ours.getNodeType()).as(path).isEqualTo(theirs.getNodeType());
        for (int i = 0; theirs.isArray() && i < theirs.size(); i++) {
            compare(path + "/" + i, theirs.get(i), ours.path(i));
        }
        theirs.forEachEntry((name, value) -> {
            if (value.isContainerNode()) {
                compare(path + "/" + name, value, ours.path(name));
            } else {
                softly.assertThat(ours.path(name).getNodeType())
                        .as(path + "/" + name)
                        .isEqualTo(value.getNodeType());
                compare(
                        path + "@" + name,
                        name,
                        value.asText(),
                        ours.path(name).asText(),
                        theirs.path("totalCount").asDouble());
            }
        });
        if (theirs.isTextual()) {
            softly.assertThat(ours).as(path).isEqualTo(theirs);
        }
    }

    private void compare(String path, String name, String theirs, @Nullable String ours, double calls) {
        if (ours == null) {
            softly.assertThat(path).as("an attribute that is missing").matches(ABSENT);
            return;
        }
        if (theirs.matches("-?\\d+(\\.\\d+)?")) {
            softly.assertThat(format(ours)).as("the format of " + path).isEqualTo(format(theirs));
        }
        if (OTHER_VALUE.matcher(path).matches()) {
            return;
        }
        if (name.equals("totalTime") && !path.contains("/ratio[")) {
            softly.assertThat(Double.parseDouble(ours))
                    .as(path)
                    .isCloseTo(Double.parseDouble(theirs), within(calls / 2));
        } else if (CUT.matcher(name).matches() && theirs.contains(".")) {
            double cut = Double.parseDouble(theirs);
            double slack = switch (name) {
                case "sum" -> calls;
                case "sum2" -> 2 * Math.sqrt(calls * cut) + calls;
                default -> 1.1;
            };
            // These two are not cut, so only the last digit's rounding can differ.
            boolean exact = path.matches("/(cross|business).*");
            softly.assertThat(Double.parseDouble(ours)).as(path).isCloseTo(cut, within(exact ? 0.011 : slack));
        } else {
            softly.assertThat(ours).as(path).isEqualTo(theirs);
        }
    }

    /** Each chart by its id, with only the JSON type of the fields that depend on the time. */
    private static Map<String, JsonNode> charts(Element lineCharts) {
        Map<String, JsonNode> charts = new HashMap<>();
        for (JsonNode chart : new Api.Reply(200, "", lineCharts.getTextContent()).json()) {
            for (String field : List.of("size", "step", "start", "datas")) {
                ((ObjectNode) chart)
                        .put(
                                field,
                                chart.path(field).getNodeType() + " "
                                        + chart.path(field).size());
            }
            charts.put(chart.path("id").asText(), chart);
        }
        return charts;
    }

    private static String format(String number) {
        return number.replaceFirst("^-?\\d+", "0").replaceAll("\\d", "0");
    }

    /** Each under its tag and what tells it from its siblings. */
    private static Map<String, Element> children(Element parent) {
        Map<String, Element> children = new LinkedHashMap<>();
        NodeList nodes = parent.getChildNodes();
        for (int i = 0; i < nodes.getLength(); i++) {
            if (nodes.item(i) instanceof Element child) {
                String tag = child.getTagName();
                String key = switch (tag) {
                    case "ip", "id", "op" -> child.getTextContent();
                    case "remote" -> child.getAttribute("app");
                    default ->
                        parent.getTagName().matches("processDomain|machine") && tag.matches("detail|message")
                                ? ""
                                : Stream.of("id", "key", "name", "ip", "value", "minute", "type")
                                        .map(child::getAttribute)
                                        .filter(text -> !text.isEmpty())
                                        .findFirst()
                                        .orElse("");
                };
                children.put(tag + "[" + key + "]", child);
            }
        }
        return children;
    }
}
