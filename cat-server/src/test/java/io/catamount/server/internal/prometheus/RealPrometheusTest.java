package io.catamount.server.internal.prometheus;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import io.opentelemetry.proto.metrics.v1.Gauge;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real Prometheus, configured as the manual says, gives the reports' own numbers. */
@Tag("slow")
class RealPrometheusTest {
    private static final Path ROOT = Path.of(System.getProperty("catamount.root"));
    private static final Percentage EXACT = withinPercentage(1e-4);
    private static final String PAY = "{domain='shop',type='URL',name='/pay'}";

    private static TestServer server;
    private static Prometheus prometheus;

    /** Half an hour of uneven traffic, whose first half is stored and whose second is not yet. */
    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        assumeTrue(System.getenv(Prometheus.EXECUTABLE) != null, "PROMETHEUS is not set; ./test.sh sets it");
        server = new TestServer(data, NOW, "--environment-map", "shop=production");
        Random random = new Random(7);
        server.deliver(traffic(random, 0, 15));
        server.restartAfter(Duration.ZERO);
        server.deliver(traffic(random, 15, 30));
        Otlp.export(
                server,
                "metrics",
                Otlp.metrics(
                        Otlp.resource("shop", "deployment.environment.name", "production"),
                        Metric.newBuilder()
                                .setName("queue")
                                .setGauge(Gauge.newBuilder()
                                        .addDataPoints(NumberDataPoint.newBuilder()
                                                .setTimeUnixNano((NOW - 1_000) * 1_000_000)
                                                .setAsDouble(12.5)))));
        server.clock.advance(Duration.ofSeconds(64));
        Path token = Files.writeString(
                data.resolve("prometheus-token"),
                Visitor.root(server)
                        .post("/api/v1/tokens", "name", "prometheus", "role", "viewer")
                        .json()
                        .path("secret")
                        .asText());
        prometheus = new Prometheus("global: {scrape_interval: 1s, external_labels: {site: a}}\n"
                + Pattern.compile("(?s)```yaml\n(.*?)```")
                        .matcher(Files.readString(ROOT.resolve("docs/use/prometheus.md")))
                        .results()
                        .map(block -> block.group(1))
                        .collect(Collectors.joining())
                        .replace("catamount:8080", "127.0.0.1:" + server.httpPort())
                        .replace("/etc/prometheus/catamount-token", token.toString()));
    }

    private static List<byte[]> traffic(Random random, int fromMinute, int toMinute) {
        List<Sender> hosts = List.of(new Sender("shop"), new Sender("shop", "10.0.0.2"));
        List<byte[]> frames = new ArrayList<>();
        for (int minute = fromMinute; minute < toMinute; minute++) {
            long start = TEN + minute * MINUTE;
            for (int calls = minute == 12 ? 0 : 200 + random.nextInt(200); calls > 0; calls--) {
                long at = start + random.nextInt(60_000);
                long micros = (long) (40_000 * Math.exp(0.8 * random.nextGaussian()));
                Call request = transaction("URL", random.nextInt(5) == 0 ? "/cart" : "/pay", at, micros)
                        .with(transaction("SQL", "debit", at, micros / 4));
                if (random.nextInt(20) == 0) {
                    request = request.status("500").with(event("Error", "java.io.IOException", at));
                }
                frames.add(hosts.get(random.nextInt(2)).binary(request));
            }
            frames.add(hosts.get(0).binary(transaction("URL", "/steady", start, 1_000)));
            frames.add(LoneRecords.metric("shop", start, "orders", "C", Integer.toString(minute)));
            if (minute >= 20 && minute < 23) {
                continue;
            }
            frames.add(LoneRecords.heartbeat(
                    "shop",
                    "10.0.0.1",
                    start,
                    "<status><memory heap-usage='%d'><gc name='g' count='1' time='%d'/></memory><thread count='9'/></status>"
                            .formatted(1_000 + minute, 600 * minute)));
        }
        // A sampling client's batch, which gives the report a caveat.
        frames.add(hosts.get(0)
                .binary(transaction("Cache.redis", "cart:get", TEN + fromMinute * MINUTE, 10)
                        .data("@3;1;60;1,2|5,1;")));
        return frames;
    }

    @AfterAll
    static void stop() {
        if (prometheus != null) {
            prometheus.close();
        }
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"calls_total, count, 1", "call_failures_total, failures, 1", "call_duration_seconds_sum, sumMs, 1000"})
    void aRateAgreesWithTheReportInEveryMinute(String metric, String field, double scale) {
        JsonNode points = prometheus
                .range("rate(catamount_report_" + metric + PAY + "[5m])", TEN + MINUTE, NOW)
                .at("/0/values");

        assertThat(points).hasSize(30);
        for (JsonNode point : points) {
            long end = point.path(0).asLong() * 1_000;
            assertThat(point.path(1).asDouble() * 300 * scale)
                    .as("until %d", end)
                    .isCloseTo(pay(end - 5 * MINUTE, end).path(field).asDouble(), EXACT);
        }
    }

    @Test
    void anIncreaseIsTheReportsCountByNameByHostAndInAll() {
        long from = NOW - 20 * MINUTE;
        assertThat(by("name", "increase(catamount_report_calls_total{type='URL'}[20m])"))
                .hasSize(3)
                .isEqualTo(TestServer.countsBy(
                        "name", server.api().report("transaction", "shop", from, NOW, "type", "URL")));
        assertThat(by("host", "increase(catamount_report_host_requests_total[20m])"))
                .hasSize(2)
                .isEqualTo(TestServer.countsBy("host", server.api().report("top", "shop", from, NOW, "by", "host")));
        assertThat(by("domain", "increase(catamount_report_requests_total[20m])"))
                .isEqualTo(TestServer.countsBy("domain", server.api().report("top", "shop", from, NOW)));
        assertThat(value("increase(catamount_report_business_total{name='orders'}[20m])", NOW))
                .isEqualTo(server.api()
                        .report("business", "shop", from, NOW, "name", "orders")
                        .at("/total/sum")
                        .asDouble());
    }

    @Test
    void aSteadyRateIsRightBetweenTheMinutesAndUpToThePresent() {
        String rate = "rate(catamount_report_calls_total{name='/steady'}[4m])";
        for (long millis = NOW - 2 * MINUTE + 1; millis <= server.clock.millis(); millis += 9_157) {
            assertThat(value(rate, millis)).as("at %d", millis).isCloseTo(1.0 / 60, EXACT);
            assertThat(value("last_over_time(" + rate + "[2m:7s])", millis)).isCloseTo(1.0 / 60, EXACT);
        }
        assertThat(value(rate, server.clock.millis())).isCloseTo(1.0 / 60, EXACT);
    }

    @Test
    void selectorsWithOffsetsEachGetTheirOwnRange() {
        String increase = "increase(catamount_report_calls_total" + PAY + "[5m]%s)";

        assertThat(value(increase.formatted("") + " - " + increase.formatted(" offset 20m"), NOW))
                .isEqualTo(pay(NOW - 5 * MINUTE, NOW).path("count").asDouble()
                        - pay(NOW - 25 * MINUTE, NOW - 20 * MINUTE)
                                .path("count")
                                .asDouble());
    }

    @ParameterizedTest
    @CsvSource({"0.5, p50Ms", "0.9, p90Ms", "0.95, p95Ms", "0.99, p99Ms"})
    void aQuantileIsCloseToTheReportsPercentile(String rank, String field) {
        String quantile = "1000 * histogram_quantile(" + rank + ", sum by (le) (rate(catamount_report_%s)))";

        assertThat(value(quantile.formatted("request_duration_seconds_bucket[30m]"), NOW))
                .isCloseTo(
                        server.api()
                                .report("top", "shop", TEN, NOW)
                                .path("total")
                                .path(field)
                                .asDouble(),
                        withinPercentage(3));
        assertThat(prometheus
                        .range(quantile.formatted("call_duration_seconds_bucket" + PAY + "[5m]"), TEN + 5 * MINUTE, NOW)
                        .at("/0/values"))
                .hasSize(26)
                .allSatisfy(point -> {
                    long end = point.path(0).asLong() * 1_000;
                    assertThat(point.path(1).asDouble())
                            .isCloseTo(pay(end - 5 * MINUTE, end).path(field).asDouble(), withinPercentage(10));
                });
    }

    @Test
    void gaugesHaveTheirMinutesValueAndEndWhenTheirReadingsDo() {
        String heap = "catamount_report_heartbeat{name='heapUsedBytes'}";

        assertThat(value(heap, TEN + 10 * MINUTE)).isEqualTo(1_009);
        assertThat(value(heap, TEN + 21 * MINUTE)).isEqualTo(1_019);
        assertThat(prometheus.instant(heap, TEN + 22 * MINUTE)).isEmpty();
        assertThat(value("catamount_report_business_value{name='queue'}", NOW)).isEqualTo(12.5);
        assertThat(value("rate(catamount_report_heartbeat{name='gcTotalMillis'}[5m])", NOW))
                .isCloseTo(10, EXACT);
    }

    @Test
    void aLongExpressionAndAListOfSeriesAreAnswered() {
        Random random = new Random(3);
        String names = IntStream.range(0, 4_500)
                .mapToObj(i -> "/" + Long.toHexString(random.nextLong() >>> 16))
                .collect(Collectors.joining("|"));

        assertThat(by(
                        "name",
                        "catamount_report_calls_total{name=~'/pay|" + names + "|" + names.substring(0, 20_000) + "'}"))
                .containsOnlyKeys("/pay");
        assertThat(prometheus
                        .ask("series?match%5B%5D=catamount_report_calls_total")
                        .findValuesAsText("name"))
                .containsExactlyInAnyOrder("/pay", "/cart", "/steady", "debit", "cart:get");
    }

    @Test
    void prometheusShowsWhyAReadWasRefused() {
        JsonNode answer = prometheus.ask("query?time=" + Prometheus.seconds(NOW) + "&query="
                + Api.escape("count_over_time(catamount_report_calls_total[1y])"));

        assertThat(answer.at("/data/result")).isEmpty();
        assertThat(answer.at("/warnings/0").asText()).contains("422", "shorten the range");
    }

    @Test
    void theScrapeWorksBesideRemoteRead() {
        JsonNode scraped = Await.until(
                () -> prometheus.ask("query?query=" + Api.escape("catamount_application_calls_total{name='/steady'}")),
                answer -> !answer.at("/data/result").isEmpty());

        assertThat(scraped.path("warnings")).isEmpty();
        assertThat(scraped.at("/data/result/0/value/1").asInt()).isEqualTo(15);
    }

    @Test
    void everyQueryOfTheShippedDashboardHasData() throws IOException {
        JsonNode dashboard = new ObjectMapper()
                .readTree(ROOT.resolve("deploy/grafana/catamount.json").toFile());

        assertThat(dashboard.findParents("expr")).hasSizeGreaterThan(10).allSatisfy(target -> {
            String promQl = interpolated(target.path("expr").asText());
            JsonNode found = target.path("instant").asBoolean()
                    ? prometheus.instant(promQl, NOW)
                    : prometheus.range(promQl, TEN, NOW);
            assertThat(found).as(promQl).isNotEmpty();
            assertThat(found.toString()).as(promQl).containsPattern(",\"[\\d.]*[1-9]");
        });
        assertThat(dashboard.at("/templating/list").findParents("definition"))
                .hasSize(2)
                .allSatisfy(variable -> {
                    String promQl = variable.path("definition").asText().replaceFirst("query_result\\((.*)\\)", "$1");
                    assertThat(prometheus.instant(interpolated(promQl), NOW).at("/0/metric"))
                            .hasToString(
                                    variable.path("name").asText().equals("service")
                                            ? "{\"domain\":\"shop\"}"
                                            : "{\"environment\":\"production\"}");
                });
    }

    private static String interpolated(String promQl) {
        return promQl.replace("$__rate_interval", "4m")
                .replace("$__range", "1800s")
                .replace("$environment", ".*")
                .replace("$service", "shop");
    }

    private static JsonNode pay(long fromMillis, long toMillis) {
        return server.api()
                .report("transaction", "shop", fromMillis, toMillis, "type", "URL", "name", "/pay")
                .path("total");
    }

    private static double value(String promQl, long millis) {
        JsonNode found = prometheus.instant(promQl, millis);
        assertThat(found).as(promQl).hasSize(1);
        return found.at("/0/value/1").asDouble();
    }

    private static Map<String, Long> by(String label, String promQl) {
        return prometheus
                .instant(promQl, NOW)
                .valueStream()
                .collect(Collectors.toMap(
                        series -> series.path("metric").path(label).asText(),
                        series -> series.at("/value/1").asLong()));
    }
}
