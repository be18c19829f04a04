package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.server.TestServer.countsBy;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.metrics.v1.ScopeMetrics;
import io.opentelemetry.proto.metrics.v1.Sum;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the socket to the API. The tests share a server, and each has its own domain. */
class ReportApiTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void failuresAreCountedAndTheAnswerSaysItIsComplete() throws IOException {
        server.deliver(
                new Sender("failing"),
                calls(
                        10,
                        i -> transaction("URL", "/pay", NOW, 1)
                                .status(i < 2 ? "ERROR" : "0")
                                .with(event("Coupon", "used", NOW).status(i < 3 ? "unset" : "0"))));

        JsonNode report = server.hour("failing", TEN);
        assertThat(report.at("/rows/0/count").asLong()).isEqualTo(10);
        assertThat(report.at("/rows/0/failures").asLong()).isEqualTo(2);
        assertThat(report.at("/completeness/complete").asBoolean()).isTrue();
        assertThat(Api.reasons(report)).isEmpty();
        assertThat(server.api()
                        .report("event", "failing", TEN, TEN + HOUR)
                        .at("/rows/0/failures")
                        .asLong())
                .isEqualTo(3);
    }

    @Test
    void anyNameWorksAsAFilter() throws IOException {
        List<String> names = List.of("a;b", "a+b", "a b", "a&b=c", "100%", "a/b?c#d", "下单", "🛒", "a\tb\n", "'\"<b>");
        String domain = "商店 +&;🛒";
        Sender sender = new Sender(domain);
        server.deliver(sender, calls(names.size(), i -> transaction(names.get(i), names.get(i), NOW, 1)));

        for (String name : names) {
            assertThat(countsBy("name", server.hour(domain, TEN, "type", name))).isEqualTo(Map.of(name, 1L));
            assertThat(server.hour(domain, TEN, "type", name, "name", name)
                            .at("/total/count")
                            .asLong())
                    .isEqualTo(1);
        }
        assertThat(server.api()
                        .get("/api/v1/reports/transaction?type=a;b&domain=" + Api.escape(domain))
                        .at("/total/count")
                        .asLong())
                .isEqualTo(1);
        assertThat(server.api().trace(sender.lastId()).status()).isEqualTo(200);
    }

    @Test
    void aSeriesHasAPointForEveryMinuteOfAHalfOpenRange() throws IOException {
        long[] offsets = {-1, 0, MINUTE - 1, 2 * MINUTE, 3 * MINUTE};
        server.deliver(new Sender("series"), calls(offsets.length, i -> transaction("URL", "/", TEN + offsets[i], 1)));

        JsonNode report = server.api().report("transaction", "series", TEN, TEN + 3 * MINUTE, "step", "minute");
        assertThat(report.path("series"))
                .extracting(
                        point -> point.path("time").asLong(),
                        point -> point.path("count").asLong())
                .containsExactly(tuple(TEN, 2L), tuple(TEN + MINUTE, 0L), tuple(TEN + 2 * MINUTE, 1L));
        assertThat(report.at("/total/count").asLong()).isEqualTo(3);
    }

    @Test
    void hostsHaveRowsAndAnAnswerWidenedToHoursSaysSo() throws IOException {
        server.deliver(
                new Sender("hosts", "10.0.0.1"), transaction("URL", "/", TEN, 1), transaction("URL", "/", NOW, 1));
        server.deliver(new Sender("hosts", "10.0.0.2"), transaction("URL", "/", TEN, 1));

        JsonNode exact = server.api().report("transaction", "hosts", TEN, TEN + MINUTE, "by", "host");
        assertThat(countsBy("host", exact)).isEqualTo(Map.of("10.0.0.1", 1L, "10.0.0.2", 1L));
        assertThat(Api.reasons(exact)).isEmpty();

        JsonNode widened =
                server.api().report("transaction", "hosts", TEN, TEN + MINUTE, "type", "URL", "host", "10.0.0.1");
        assertThat(countsBy("name", widened)).isEqualTo(Map.of("/", 2L));
        assertThat(widened.path("to").asLong()).isEqualTo(TEN + HOUR);
        assertThat(Api.reasons(widened)).containsExactly("widened");
    }

    @Test
    void everyTreeIsCountedInItsOwnHourOrRefusedUnderItsDomain() throws IOException {
        long[] times = {NOW, NOW - 70 * MINUTE, NOW - 26 * HOUR, NOW + 2 * HOUR, NOW - 91 * 24 * HOUR};
        server.deliver(new Sender("clocks"), calls(times.length, i -> transaction("URL", "/", times[i], 1)));

        assertThat(LongStream.of(times).mapToObj(time -> server.count("clocks", Resolution.HOUR.floor(time))))
                .containsExactly(1L, 1L, 1L, 0L, 0L);
        JsonNode host = server.api().report("state", "clocks", TEN, TEN + HOUR).at("/rows/0");
        assertThat(host.path("host").asText()).isEqualTo("10.0.0.1");
        assertThat(host.path("networkTimeError").asLong()).isEqualTo(2);
        assertThat(host.at("/refusedByReason/tooEarly").asLong()).isEqualTo(1);
        assertThat(Api.reasons(server.hour("clocks", TEN))).containsExactly("refused");
    }

    @Test
    void httpOnTheCatPortClosesOnlyThatConnection() throws IOException {
        long before = server.api().state().at("/trees/received").asLong();
        try (Wire client = new Wire(server.port());
                Wire browser = new Wire(server.port())) {
            browser.write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
            assertThat(browser.readUntilClosed()).isEmpty();
            client.write(new Sender("beside").binary(transaction("URL", "/", NOW, 1)));
            server.api().awaitSettled(before + 2);
        }
        assertThat(server.api().state().at("/refusedByReason/unknownProtocol").asLong())
                .isEqualTo(1);
        assertThat(server.count("beside", TEN)).isEqualTo(1);
    }

    @Test
    void aTraceOpensByItsIdAndByTheLinksOfItsRow() throws IOException {
        Sender sender = new Sender("traces");
        server.deliver(List.of(
                sender.binary(transaction("URL", "/", NOW - 2, 9_000).data("slowest")),
                sender.binary(
                        transaction("URL", "/", NOW - 1, 1_000).status("ERROR").data("failed")),
                sender.binary(transaction("URL", "/", NOW, 2_500)
                        .data("recent")
                        .with(transaction("SQL", "查询", NOW, 1).with(event("SQL.Method", "select", NOW))))));

        JsonNode spans = server.api().trace(sender.lastId()).json().at("/trees/0/spans");
        assertThat(spans)
                .extracting(
                        span -> span.path("depth").asInt(),
                        span -> span.path("name").asText())
                .containsExactly(tuple(0, "/"), tuple(1, "查询"), tuple(2, "select"));
        assertThat(spans.at("/0/durationMs").asDouble()).isEqualTo(2.5);
        JsonNode row = server.hour("traces", TEN, "type", "URL").at("/rows/0");
        for (String link : List.of("slowest", "failed", "recent")) {
            assertThat(server.api()
                            .trace(row.path(link + "TraceId").asText())
                            .json()
                            .at("/trees/0/spans/0/data")
                            .asText())
                    .isEqualTo(link);
        }

        Api.Reply unknown = server.api().trace(sender.lastId() + "0");
        assertThat(unknown.status()).isEqualTo(404);
        assertThat(unknown.json().path("reason").asText()).isEqualTo("unknown");
    }

    @Test
    void unlikeMetricsAreNeverAddedUp() throws IOException {
        server.deliver(List.of(
                LoneRecords.metric("till", NOW, "revenue", "S", "1234.56"),
                LoneRecords.metric("till", NOW, "wait", "T", "80")));

        JsonNode byHost = server.api().get("/api/v1/reports/business?domain=till&by=host&step=hour");

        assertThat(Otlp.rows(server, "business", "till", "name host sum", "by", "host"))
                .containsExactly("revenue 10.0.0.1 1234.56", "wait 10.0.0.1 80.0");
        assertThat(byHost.path("total").findValuesAsText("sum")).containsOnly("null");
        assertThat(byHost.path("series").findValuesAsText("sum")).containsOnly("null");
        assertThat(server.api()
                        .call("/api/v1/reports/business?domain=till&by=host&format=csv")
                        .body())
                .contains("revenue", "1234.56")
                .doesNotContain("1314.56");
        assertThat(server.api()
                        .get("/api/v1/reports/business?domain=till&name=wait")
                        .at("/total/sum")
                        .asDouble())
                .isEqualTo(80);
    }

    @Test
    void aCounterOfFractionsHasItsSumAndNoCount() {
        Sum.Builder sum = Sum.newBuilder()
                .setIsMonotonic(true)
                .setAggregationTemporality(AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA);
        IntStream.range(0, 20)
                .forEach(i -> sum.addDataPoints(NumberDataPoint.newBuilder()
                        .setTimeUnixNano(Otlp.NANOS + i)
                        .setAsDouble(1234.56)));
        Otlp.export(
                server,
                "metrics",
                MetricsData.newBuilder()
                        .addResourceMetrics(ResourceMetrics.newBuilder()
                                .setResource(Otlp.resource("money"))
                                .addScopeMetrics(ScopeMetrics.newBuilder()
                                        .addMetrics(Metric.newBuilder()
                                                .setName("paid")
                                                .setSum(sum))))
                        .build());

        assertThat(Otlp.rows(server, "business", "money", "count sum")).containsExactly("null 24691.2");
    }

    private static Call[] calls(int count, Function<Integer, Call> make) {
        return IntStream.range(0, count).boxed().map(make).toArray(Call[]::new);
    }
}
