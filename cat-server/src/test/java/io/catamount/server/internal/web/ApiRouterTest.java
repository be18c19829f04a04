package io.catamount.server.internal.web;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Credentials, parameters and errors. */
class ApiRouterTest {
    private static final String REPORT = "/api/v1/reports/transaction?domain=shop";
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW);
        server.deliver(new Sender("shop"), transaction("URL", "/pay", NOW, 1_000));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api",
                "/api/v1/state",
                "/api/v1/domains",
                "/api/v1/reports",
                REPORT,
                "/api/v1/traces/x",
                "/api/v1/nothing",
                "/metrics",
                "/metrics/",
                "//api/v1/state",
                "/api//v1/state",
                "/api/../api/v1/state",
                "/healthz/../api/v1/state",
                "/readyz/%2e%2e/metrics",
                "/%61pi/v1/state",
                "/cat/s/router/../../../api/v1/state",
                "/api/v1/state?/healthz",
                "http://127.0.0.1/api/v1/state"
            })
    void nothingAnswersWithoutTheToken(String path) throws IOException {
        for (String method : List.of("GET", "HEAD", "POST")) {
            assertThat(server.exchange(
                            method + " " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"))
                    .startsWith("HTTP/1.1 401")
                    .containsIgnoringCase("WWW-Authenticate: Bearer");
        }
    }

    @Test
    void aRequestThatIsNotValidHttpReachesNoRoute() throws IOException {
        assertThat(server.exchange("GET /api/v1/state HTTP/1.0\r\nHost 127.0.0.1\r\n\r\n"))
                .matches("(?s)HTTP/1\\.[01] 400 .*")
                .doesNotContain("received");
    }

    @ParameterizedTest
    @ValueSource(strings = {"test-toke", "test-token2", "TEST-TOKEN"})
    void aTokenThatIsNearlyRightIsRefused(String token) {
        assertProblem(new Api(server.httpPort(), token).call("/api/v1/state"), 401, "token");
    }

    @Test
    void healthNeedsNoToken() {
        Api anonymous = new Api(server.httpPort(), "");
        assertThat(anonymous.call("/healthz").status()).isEqualTo(200);
        assertThat(anonymous.call("/readyz").status()).isEqualTo(200);
    }

    @Test
    void metricsShowTheBooks() {
        assertThat(server.api().call("/metrics").body())
                .containsPattern("(?m)^catamount_trees_counted_total 1(\\.0)?$");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            &from=yesterday           | yesterday
            &from=2026-03-10T10:00    | with a zone
            &from=1773136800          | milliseconds
            &from=-5                  | from
            &to=999999999999999999    | 9999
            &from=120000&to=60000     | is after
            &step=year                | year
            &by=colour                | colour
            &colour=red               | colour
            &type=a&type=b            | 2 times
            """)
    void aBadParameterGetsAProblemThatNamesIt(String query, String cause) {
        assertProblem(server.api().call(REPORT + query), 400, cause);
    }

    @Test
    void aMissingDomainReportOrRouteIsNamed() {
        assertProblem(server.api().call("/api/v1/reports/transaction"), 400, "domain");
        assertProblem(server.api().call("/api/v1/reports/nope?domain=shop"), 404, "transaction");
        assertProblem(server.api().call("/api/v1/nope"), 404, "/api/v1/nope");
    }

    @ParameterizedTest
    @CsvSource({"GET," + REPORT + "&type=%zz,400", "GET,/api/v1/traces/%zz,400", "DELETE,/api/v1/domains,405"})
    void aBadEscapeOrMethodGetsAProblem(String method, String path, int status) throws IOException {
        String headers = "Host: localhost\r\nConnection: close\r\nAuthorization: Bearer " + TestServer.TOKEN;
        assertThat(server.exchange(method + " " + path + " HTTP/1.1\r\n" + headers + "\r\n\r\n"))
                .startsWith("HTTP/1.1 " + status)
                .contains("application/problem+json");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-10T10:00Z",
                "2026-03-10T10:00:00.000Z",
                "2026-03-10T18:00:00%2B08:00",
                "2026-03-10T18:00+08:00",
                "2026-03-10T03:00-07:00"
            })
    void timesMayBeIso(String from) {
        JsonNode report = server.api().get(REPORT + "&from=" + from + "&to=2026-03-10T11:00Z");
        assertThat(report.path("from").asLong()).isEqualTo(TEN);
        assertThat(report.path("to").asLong()).isEqualTo(TEN + HOUR);
        assertThat(report.at("/total/count").asLong()).isEqualTo(1);
    }

    @Test
    void theRangeDefaultsToTheLastHour() {
        assertThat(server.api().get(REPORT).at("/total/count").asLong()).isEqualTo(1);
    }

    private static void assertProblem(Api.Reply reply, int status, String cause) {
        assertThat(reply.status()).as(reply.body()).isEqualTo(status);
        assertThat(reply.contentType()).isEqualTo("application/problem+json");
        assertThat(reply.json().path("status").asInt()).isEqualTo(status);
        assertThat(reply.json().path("detail").asText()).contains(cause);
    }
}
