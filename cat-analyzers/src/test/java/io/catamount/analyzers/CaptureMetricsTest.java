package io.catamount.analyzers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import io.catamount.testkit.Api;
import io.catamount.testkit.Capture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bytes recorded from real CAT clients give their applications' metrics and their heartbeats' figures. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CaptureMetricsTest {
    private List<Capture> captures;
    private TestEngine engine;
    private long hour;

    @BeforeAll
    void sendAll(@TempDir Path data) throws IOException {
        captures = Capture.all();
        assumeFalse(captures.isEmpty(), "the captures are absent");
        hour = Resolution.HOUR.floor(captures.get(0).expected().path("fromMs").asLong());
        engine = new TestEngine(data, hour + TestEngine.HOUR - 1);
        for (Capture capture : captures) {
            engine.deliver(List.of(capture.bytes()));
        }
    }

    @AfterAll
    void stop() throws IOException {
        if (engine != null) {
            engine.close();
        }
    }

    @Test
    void everyMetricHasItsTrueCountAndSumAndThereAreNoOthers() throws IOException {
        int compared = 0;
        for (Capture capture : captures) {
            for (Map.Entry<String, JsonNode> domain :
                    capture.expected().path("app").properties()) {
                JsonNode truth = domain.getValue().path("metrics");
                JsonNode report = report("business", domain.getKey());
                assertThat(Api.reasons(report)).isEmpty();
                assertThat(report.path("rows").findValuesAsText("name"))
                        .containsExactlyInAnyOrderElementsOf(
                                truth.propertyStream().map(Map.Entry::getKey).toList());
                for (JsonNode row : report.path("rows")) {
                    JsonNode metric = truth.path(row.path("name").asText());
                    assertThat(row.path("count").asLong())
                            .as("%s", row)
                            .isEqualTo(metric.path("count").asLong());
                    assertThat(row.path("sum").asDouble())
                            .as("%s", row)
                            .isEqualTo(metric.path("sum").asDouble());
                    compared++;
                }
            }
        }
        assertThat(compared).isGreaterThan(50);
    }

    @Test
    void taggedMetricsAreGroupedAndFilteredByTheirTags() {
        String[] byTags = {"name", "order.created.byCity", "by", "tags"};
        assertThat(TestEngine.countsBy("tags", report("business", "shop-java30-sampled", byTags)))
                .isEqualTo(Map.of("city=sh", 16L, "city=bj", 5L));
        assertThat(TestEngine.countsBy("name", report("business", "shop-java30-sampled", "tags", "city=sh")))
                .containsEntry("order.created.byCity", 16L)
                .doesNotContainKey("order.created");
    }

    @Test
    void everyHeartbeatIsCountedAndHasEachReadingOfItsXml() throws IOException {
        Pattern detail = Pattern.compile("<extensionDetail id=\"([^\"]*)\" value=\"([^\"]*)\"");
        int compared = 0;
        for (Capture capture : captures) {
            for (Map.Entry<String, JsonNode> domain :
                    capture.expected().path("clientGenerated").properties()) {
                Map<String, Long> beats = new HashMap<>();
                domain.getValue()
                        .path("heartbeats")
                        .forEachEntry(
                                (host, row) -> beats.put(host, row.path("count").asLong()));
                JsonNode counted = report("heartbeat", domain.getKey(), "name", "heartbeats", "by", "host");
                assertThat(TestEngine.countsBy("host", counted))
                        .as("%s", capture)
                        .isEqualTo(beats);

                Map<String, Double> sent = new HashMap<>();
                detail.matcher(new String(capture.bytes(), UTF_8))
                        .results()
                        .forEach(match -> sent.put(match.group(1), Double.valueOf(match.group(2))));
                JsonNode report = report("heartbeat", domain.getKey());
                assertThat(Api.reasons(report)).as("%s", capture).isEmpty();
                assertThat(report.path("rows")
                                .valueStream()
                                .filter(row -> !row.path("group").asText().startsWith("("))
                                .collect(Collectors.toMap(
                                        row -> row.path("name").asText(),
                                        row -> row.path("last").asDouble())))
                        .as("%s", capture)
                        .isEqualTo(sent);
                compared += sent.size();
            }
        }
        assertThat(compared).isGreaterThan(300);
    }

    @ParameterizedTest
    @CsvSource({
        "java31-basic, heapUsedBytes, 29675608",
        "java31-basic, gcTotalCount, 0",
        "java31-basic, threads, 11",
        "java40-basic, heapUsedBytes, 25033712",
        "java40-basic, heapMaxBytes, 129761280",
        "java40-basic, gcTotalCount, 1",
        "java40-basic, gcTotalMillis, 17",
        "java40-basic, threads, 12",
        "java30-basic, heapUsedBytes, 24871760",
        "java30-basic, gcRecentCount, 1",
        "java30-basic, gcRecentMillis, 30",
        "java30-basic, threads, 13",
        "java30-basic, loadAverage, 6.705078125",
        "go-basic, heapUsedBytes, 541696",
        "go-basic, loadAverage, 1.24",
        "node-basic, heapUsedBytes, 6966312",
        "node-basic, freeMemoryBytes, 20973113344",
        "c-binary-basic, freeMemoryBytes, 22080249856",
        "csharp-basic, gcTotalCount, 0"
    })
    void aCommonFigureHasOneNameAndUnitInEveryDialect(String client, String name, double value) {
        JsonNode row = report("heartbeat", "shop-" + client, "group", "(common)", "name", name)
                .path("total");
        assertThat(row.path("count").asLong()).isEqualTo(1);
        assertThat(row.path("last").asDouble()).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource({"java31-basic, gcTotalCount", "java40-basic, gcTotalCount", "java30-basic, gcRecentCount"})
    void eachJavaClientsHostShowsHeapGcAndThreadsInOneMinute(String client, String collections) throws IOException {
        String domain = "shop-" + client;
        String host = Capture.named(client)
                .expected()
                .path("clientGenerated")
                .path(domain)
                .path("heartbeats")
                .fieldNames()
                .next();

        ReportQuery query = new ReportQuery(
                        domain, hour, hour + TestEngine.HOUR, Map.of("group", "(common)", "host", host))
                .withSeries(new Step(ChronoUnit.MINUTES, ZoneOffset.UTC), true);
        JsonNode rows =
                TestEngine.json(engine.reports().query("heartbeat", query)).path("rows");

        Map<String, List<Long>> minutes = new HashMap<>();
        rows.forEach(row -> minutes.put(
                row.path("name").asText(),
                row.path("series")
                        .valueStream()
                        .filter(point -> point.path("last").isNumber())
                        .map(point -> point.path("time").asLong())
                        .toList()));
        long minute = Resolution.MINUTE.floor(
                Capture.named(client).expected().path("fromMs").asLong());
        assertThat(minutes.get("threads")).singleElement().isIn(minute, minute + TestEngine.MINUTE);
        assertThat(minutes.get("heapUsedBytes")).isEqualTo(minutes.get("threads"));
        assertThat(minutes.get(collections)).isEqualTo(minutes.get("threads"));
    }

    @Test
    void versionsAreKeptAsText() {
        assertThat(report("heartbeat", "shop-go-basic", "group", "(info)")
                        .path("rows")
                        .findValuesAsText("text"))
                .containsExactly("go1.26.3", "2.0.2");
    }

    private JsonNode report(String analyzer, String domain, String... parameters) {
        return engine.report(analyzer, domain, hour, hour + TestEngine.HOUR, parameters);
    }
}
