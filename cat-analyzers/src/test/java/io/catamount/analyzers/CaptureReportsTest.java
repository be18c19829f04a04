package io.catamount.analyzers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.message.Span;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.trace.Trace;
import io.catamount.testkit.Api;
import io.catamount.testkit.Capture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Bytes recorded from real CAT clients give the right derived reports. The truth is what their applications counted. Where
 * that says nothing, as on single durations, a number here was counted in the frames with a decoder that is not the server's.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CaptureReportsTest {
    private static final String CALLER = "shop-java31-rpc";
    private static final String CALLEE = "stock-service";
    private static final String SHOP = "shop-java31-basic";
    private static final String SAMPLED = "shop-java31-sampled";
    private static final String[] ERRORS = {"Error", "RuntimeException", "Exception"};

    /** By domain, transactions or events, type and name. */
    private final Map<List<String>, JsonNode> truth = new HashMap<>();

    private TestEngine engine;
    private long hour;

    private record Totals(long count, long failures, double sumMs) {
        static Totals in(JsonNode row) {
            return new Totals(
                    row.path("count").asLong(),
                    row.path("failures").asLong(),
                    row.path("sumMs").asDouble());
        }

        Totals plus(Totals other) {
            return new Totals(count + other.count, failures + other.failures, sumMs + other.sumMs);
        }
    }

    @BeforeAll
    void send(@TempDir Path data) throws IOException {
        assumeFalse(Capture.all().isEmpty(), "the captures are absent");
        hour = Resolution.HOUR.floor(
                Capture.named("java31-rpc").expected().path("fromMs").asLong());
        engine = new TestEngine(data, hour + TestEngine.HOUR - 1);
        for (String name : List.of("java31-rpc", "java31-basic", "java31-sampled")) {
            Capture capture = Capture.named(name);
            truth.putAll(capture.totalsOnTheWire());
            engine.deliver(List.of(capture.bytes()));
        }
    }

    @AfterAll
    void stop() throws IOException {
        if (engine != null) {
            engine.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {CALLER, CALLEE, SHOP, SAMPLED})
    void problemHasEveryFailedTransactionAndLoggedError(String domain) {
        Map<String, Long> expected = new HashMap<>();
        truth.forEach((key, row) -> {
            boolean error = key.get(1).equals("events") && List.of(ERRORS).contains(key.get(2));
            if (key.get(0).equals(domain)
                    && (error || key.get(1).equals("transactions"))
                    && row.path("fails").asLong() > 0) {
                expected.put(
                        (error ? "error " : "failure ") + key.get(2) + " " + key.get(3),
                        row.path("fails").asLong());
            }
        });

        Map<String, Long> reported = rows(
                report("problem", domain, "by", "kind,type,name"),
                row -> row.path("count").asLong());
        reported.keySet().removeIf(key -> key.startsWith("long-"));

        assertThat(reported).isNotEmpty().isEqualTo(expected);
    }

    @Test
    void anErrorIsOneProblemWhateverItsMessages() throws IOException {
        JsonNode rows = report("problem", SHOP, "kind", "error", "name", "java.io.IOException")
                .path("rows");

        assertThat(rows).hasSize(1);
        assertThat(rows.at("/0/count").asLong()).isEqualTo(sum(SHOP, "events", "Exception").count);
        assertThat(rows.at("/0/message").asText()).matches("java.io.IOException: request \\d+ failed");
        assertThat(rows.at("/0/frame").asText()).isEqualTo("at App.run(App.java:15)");
        Trace.Tree linked = engine.trace(rows.at("/0/recentTraceId").asText())
                .orElseThrow()
                .trees()
                .get(0);
        assertThat(IntStream.range(0, linked.spanCount()).mapToObj(linked::span))
                .extracting(Span::name)
                .contains("java.io.IOException");
    }

    @ParameterizedTest
    @CsvSource({
        CALLER + ", long-call, 22",
        CALLER + ", long-url, 0",
        CALLEE + ", long-service, 44",
        CALLEE + ", long-sql, 7",
        CALLEE + ", long-cache, 17",
        SHOP + ", long-url, 1",
        SHOP + ", long-sql, 18",
        SHOP + ", long-cache, 17"
    })
    void problemHasTheSlowCalls(String domain, String kind, long count) {
        assertThat(report("problem", domain, "kind", kind).at("/total/count").asLong())
                .isEqualTo(count);
    }

    @ParameterizedTest
    @ValueSource(strings = {CALLER, CALLEE})
    void crossGivesEitherDomainBothViewsOfEachMethod(String domain) {
        JsonNode methods = report("cross", domain, "caller", CALLER, "callee", CALLEE, "by", "method");
        Totals asked = sum(CALLER, "transactions", "Call", "PigeonCall");
        Totals served = sum(CALLEE, "transactions", "Service", "PigeonService");

        assertThat(rows(methods, row -> Totals.in(row.path("client"))))
                .hasSize(3)
                .isEqualTo(byName(CALLER, "transactions", "Call", "PigeonCall"));
        assertThat(rows(methods, row -> Totals.in(row.path("server"))))
                .isEqualTo(byName(CALLEE, "transactions", "Service", "PigeonService"));
        assertThat(methods.at("/total/gapMs").asDouble())
                .isCloseTo((asked.sumMs - served.sumMs) / (double) asked.count, within(0.001));
        assertThat(Api.reasons(methods)).isEmpty();
        assertThat(rows(
                        report("cross", domain, "by", "callerHost,calleeHost"),
                        row -> List.of(Totals.in(row.path("client")), Totals.in(row.path("server")))))
                .isEqualTo(Map.of("10.20.0.15 10.20.0.200", List.of(asked, served)));
    }

    @Test
    void dependencyHasTheEdgesIntoAndOutOfAService() {
        JsonNode map = report("dependency", CALLEE);

        assertThat(rows(map, Totals::in))
                .isEqualTo(Map.of(
                        "service " + CALLER + " " + CALLEE, sum(CALLER, "transactions", "Call", "PigeonCall"),
                        "database " + CALLEE + " shop", sum(CALLEE, "transactions", "SQL"),
                        "cache " + CALLEE + " redis", sum(CALLEE, "transactions", "Cache.redis")));
        assertThat(Api.reasons(map)).isEmpty();
    }

    @Test
    void matrixChargesEveryCallToItsRequest() {
        JsonNode urls = report("matrix", CALLER, "type", "URL", "by", "name");
        JsonNode services = report("matrix", CALLEE).path("total");

        assertThat(TestEngine.countsBy("name", urls))
                .hasSize(5)
                .allSatisfy((name, count) -> assertThat(count)
                        .isEqualTo(byName(CALLER, "transactions", "URL").get(name).count));
        assertThat(rows(urls, row -> row.at("/call/count").asInt()))
                .isEqualTo(Map.of(
                        "/order/submit", 19, "/item/detail", 8, "/cart/add", 15, "/user/login", 14, "/search", 11));
        assertThat(urls.at("/total/call/sumMs").asDouble())
                .isEqualTo(sum(CALLER, "transactions", "Call", "PigeonCall").sumMs);
        assertThat(Totals.in(services.path("sql"))).isEqualTo(sum(CALLEE, "transactions", "SQL"));
        assertThat(Totals.in(services.path("cache"))).isEqualTo(sum(CALLEE, "transactions", "Cache.redis"));
    }

    @Test
    void matrixShowsAStatementThatOneRequestRepeated() {
        JsonNode search = report("matrix", SHOP, "name", "/search").path("total");

        assertThat(Stream.of(
                                "/count",
                                "/sql/count",
                                "/sql/min",
                                "/sql/max",
                                "/cache/count",
                                "/repeatedSql/times",
                                "/repeatedSql/name")
                        .map(field -> search.at(field).asText()))
                .containsExactly("11", "16", "1", "2", "8", "2", "Item.findById");
    }

    @Test
    void storageHasEachCallerAndOperation() {
        Map<String, Totals> callers = rows(report("storage", "", "by", "kind,resource,server,caller"), Totals::in);
        callers.keySet().removeIf(key -> key.endsWith(SAMPLED));

        assertThat(callers)
                .isEqualTo(Map.of(
                        "database shop 10.20.9.1 " + SHOP, sum(SHOP, "transactions", "SQL"),
                        "database shop 10.20.9.1 " + CALLEE, sum(CALLEE, "transactions", "SQL"),
                        "cache redis 10.20.9.2 " + SHOP, sum(SHOP, "transactions", "Cache.redis"),
                        "cache redis 10.20.9.2 " + CALLEE, sum(CALLEE, "transactions", "Cache.redis")));
        Map<String, Long> operations = new HashMap<>();
        byName(SHOP, "events", "SQL.Method")
                .forEach((verb, calls) -> operations.put(verb.toLowerCase(Locale.ROOT), calls.count));
        byName(SHOP, "transactions", "Cache.redis")
                .forEach((name, calls) -> operations.put(name.substring(name.indexOf(':') + 1), calls.count));
        assertThat(TestEngine.countsBy("operation", report("storage", SHOP, "by", "operation")))
                .hasSize(6)
                .isEqualTo(operations);
        assertThat(report("storage", SHOP).at("/total/slow").asLong()).isEqualTo(18 + 17);
    }

    @Test
    void topHasEachDomainsRequestsAndErrorsWithTheWorstFirst() {
        JsonNode top = report("top", "");
        Map<String, JsonNode> domains = rows(top, row -> row);

        assertThat(Totals.in(domains.get(CALLER))).isEqualTo(sum(CALLER, "transactions", "URL"));
        assertThat(Totals.in(domains.get(CALLEE))).isEqualTo(sum(CALLEE, "transactions", "Service", "PigeonService"));
        assertThat(Totals.in(domains.get(SAMPLED))).isEqualTo(sum(SAMPLED, "transactions", "URL"));
        assertThat(domains)
                .hasSize(4)
                .allSatisfy((domain, row) ->
                        assertThat(row.path("errors").asLong()).isEqualTo(sum(domain, "events", ERRORS).count));
        assertThat(domains.get(CALLEE).path("slow").asLong()).isEqualTo(44);
        assertThat(top.path("rows").findValuesAsText("domain")).containsSubsequence(CALLEE, SHOP, CALLER);
    }

    @ParameterizedTest
    @CsvSource({"storage, resource", "dependency, callee"})
    void aSamplingClientsCallsAreAllCountedButHaveNoOtherEnd(String analyzer, String end) {
        JsonNode report = report(analyzer, SAMPLED, "kind", "database", "by", end);

        assertThat(rows(report, Totals::in)).isEqualTo(Map.of("(unknown)", sum(SAMPLED, "transactions", "SQL")));
        assertThat(Api.reasons(report)).containsExactlyInAnyOrder("unattributed", "coarseDurations");
        assertThat(report.at("/completeness/complete").asBoolean(true)).isFalse();
    }

    @Test
    void matrixSetsASamplingClientsBatchedRequestsApart() {
        JsonNode report = report("matrix", SAMPLED, "type", "URL");

        assertThat(report.at("/total/count").asLong()).isEqualTo(5);
        assertThat(report.at("/total/batchedRequests").asLong())
                .isEqualTo(sum(SAMPLED, "transactions", "URL").count - 5);
        assertThat(Api.reasons(report)).containsExactly("unattributed");
    }

    @Test
    void stateHasEachHostsFrames() {
        assertThat(rows(
                        report("state", ""),
                        row -> row.path("hostName").asText() + " " + row.path("trees") + " " + row.path("refused")))
                .hasSize(4)
                .containsEntry(CALLER + " 10.20.0.15", "shop-06 43 0")
                .containsEntry(CALLEE + " 10.20.0.200", "shop-90 67 0")
                .containsEntry(SHOP + " 10.20.0.10", "shop-01 82 0");
    }

    private Map<String, Totals> byName(String domain, String kind, String... types) {
        Map<String, Totals> names = new HashMap<>();
        truth.forEach((key, row) -> {
            if (key.subList(0, 2).equals(List.of(domain, kind))
                    && List.of(types).contains(key.get(2))) {
                names.merge(
                        key.get(3),
                        new Totals(
                                row.path("count").asLong(),
                                row.path("fails").asLong(),
                                row.path("sumMs").asDouble()),
                        Totals::plus);
            }
        });
        return names;
    }

    private Totals sum(String domain, String kind, String... types) {
        return byName(domain, kind, types).values().stream().reduce(new Totals(0, 0, 0), Totals::plus);
    }

    /** By the values of the dimensions that the report went by, joined with spaces. */
    private static <T> Map<String, T> rows(JsonNode report, Function<JsonNode, T> figure) {
        return report.path("rows")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> report.path("by")
                                .valueStream()
                                .map(name -> row.path(name.asText()).asText())
                                .collect(Collectors.joining(" ")),
                        figure));
    }

    private JsonNode report(String analyzer, String domain, String... parameters) {
        return engine.report(analyzer, domain, hour, hour + TestEngine.HOUR, parameters);
    }
}
