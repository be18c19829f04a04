package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Catamount;
import io.catamount.client.internal.http.HttpServerHandler;
import io.catamount.server.ClientOnAClock;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Method, status, version and self time, from each kind of source. */
class TransactionDimensionsTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static List<String> rows(String query, String... fields) {
        return server.api()
                .get("/api/v1/reports/transaction?type=URL&domain=" + query)
                .path("rows")
                .valueStream()
                .map(row ->
                        Stream.of(fields).map(field -> row.path(field).asText()).collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    @Test
    void twoFailedDeletesAmongGetsHaveTheirOwnRow() {
        Otlp.export(
                server,
                "traces",
                Otlp.traces(
                        Otlp.resource("orders", "service.version", "1.4"),
                        IntStream.range(0, 100)
                                .mapToObj(call -> Otlp.span(
                                        100 + call,
                                        1,
                                        0,
                                        Span.SpanKind.SPAN_KIND_SERVER,
                                        "http.request.method",
                                        call < 2 ? "DELETE" : "GET",
                                        "http.route",
                                        "/orders/{id}",
                                        "http.response.status_code",
                                        call < 2 ? 500 : 200))
                                .toArray(Span.Builder[]::new)));

        assertThat(rows("orders", "name", "count")).containsExactly("/orders/{id} 100");
        assertThat(rows(
                        "orders&by=httpMethod,httpStatus,version",
                        "httpMethod",
                        "httpStatus",
                        "version",
                        "count",
                        "failures"))
                .containsExactly("DELETE 500 1.4 2 2", "GET 200 1.4 98 0");
        assertThat(Stream.of("DELETE /orders/*", "POST /orders/*", "/order").map(name -> coverage("orders", name)))
                .containsExactly("matches", "noRow", "noRow");
        assertThat(coverage("ordres", "*")).isEqualTo("noService");
    }

    private static String coverage(String domain, String name) {
        String rule = "{'name':'a','source':'transaction','domain':'%s','where':{'name':'%s'},'conditions':[]}"
                .formatted(domain, name)
                .replace('\'', '"');
        return server.api()
                .get("/api/v1/rule-coverage?rule=" + URLEncoder.encode(rule, UTF_8))
                .path("coverage")
                .asText();
    }

    @Test
    void catsFilterGivesTheMethodAndAStrangeOneAddsNoRow() throws IOException {
        server.deliver(
                new Sender("legacy"),
                Stream.of("HTTP/POST /pay?a=b/c", "HTTPS/GET /pay", "HTTP/PROPFIND /pay", "HTTP/XYZZY /pay")
                        .map(line -> Call.transaction("URL", "/pay", NOW, 1_000)
                                .with(Call.event("URL", "URL.Method", NOW).data(line)))
                        .toArray(Call[]::new));

        assertThat(rows("legacy&by=httpMethod", "httpMethod", "count")).containsExactly("GET 1", "POST 1", "_OTHER 2");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void ourClientGivesThemUnderSamplingToo(double sample) {
        String domain = "till" + (int) sample;
        try (Catamount cat = ClientOnAClock.start(
                Catamount.builder().domain(domain).version("2.0").clientSample(sample), server.port(), server.clock)) {
            HttpServerHandler handler = new HttpServerHandler(cat);
            for (int call = 0; call < 30; call++) {
                handler.begin(call < 10 ? "POST" : "GET", "/pay", () -> null, name -> null, (name, value) -> {})
                        .end(call < 10 ? 201 : 200);
            }
            assertThat(cat.flush(Duration.ofSeconds(20))).isTrue();
        }

        Await.until(
                () -> rows(
                        domain + "&by=httpMethod,httpStatus,version", "httpMethod", "httpStatus", "version", "count"),
                List.of("GET 200 2.0 20", "POST 201 2.0 10")::equals);
    }

    /** The request runs from 1 ms to 11, and its statements from 5 and from 8 to its end. */
    @Test
    void selfTimeIsTheSameWhenChildrenComeAheadOfTheirParent() {
        Otlp.export(server, "whole", Otlp.url(1, 1, 0, "/"), Otlp.sql(1, 5, 1), Otlp.sql(1, 8, 1));
        Otlp.export(server, "apart", Otlp.sql(2, 5, 1));
        Otlp.export(server, "apart", Otlp.url(2, 1, 0, "/"), Otlp.sql(2, 8, 1));

        assertThat(List.of("whole", "apart"))
                .allSatisfy(domain -> assertThat(rows(domain, "meanMs", "meanSelfMs", "selfCount"))
                        .containsExactly("10.0 4.0 1"));
    }
}
