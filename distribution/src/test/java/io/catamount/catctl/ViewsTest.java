package io.catamount.catctl;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ViewsTest {
    @Test
    void alignsWideNamesAndMarksInexactRows() throws IOException {
        JsonNode report = json("""
                {"domain": "shop", "from": 0, "to": 60000, "total": {"count": 1207, "p99Ms": 12.0},
                 "completeness": {"complete": false, "reasons": [{"reason": "capped", "message": "Too many."}]},
                 "rows": [
                  {"type": "URL", "name": "/订单", "host": null, "count": 1200, "sumMs": 1.0, "p99Ms": 12.5,
                   "slowestTraceId": "slow-1", "failedTraceId": "bad-1", "lowerBound": true},
                  {"type": "URL", "name": "(other)", "host": null, "count": 7, "sumMs": 1.0, "p99Ms": 0.25,
                   "slowestTraceId": "slow-2", "failedTraceId": null, "overflow": true}]}""");

        assertThat(ReportView.render("transaction", report, UTC))
                .containsExactly(
                        "transaction report of shop, 1970-01-01T00:00:00Z to 1970-01-01T00:01:00Z",
                        "",
                        "type     name     count   p99Ms  trace",
                        "URL      /订单    1,200  12.500  bad-1  [lower bound]",
                        "URL      (other)      7   0.250  slow-2  [overflow]",
                        "(total)           1,207  12.000",
                        "",
                        "Incomplete:",
                        "  capped: Too many.");
    }

    @Test
    void showsEveryFieldOfAReportThatItDoesNotKnow() throws IOException {
        JsonNode report = json("""
                {"rows": [{"queue": "mail", "sumMs": 3}], "completeness": {"complete": true, "reasons": []}}""");

        assertThat(ReportView.render("queues", report, UTC))
                .endsWith("queue  sumMs", "mail       3", "", "Complete and exact.");
    }

    @Test
    void cutsALongNameButNeverATraceId() throws IOException {
        String id = "i".repeat(100);
        JsonNode report =
                json("{\"rows\": [{\"name\": \"" + "n".repeat(100) + "\", \"recentTraceId\": \"" + id + "\"}]}");

        assertThat(ReportView.render("event", report, UTC)).contains("n".repeat(59) + "…  " + id);
    }

    @Test
    void saysWhenARangeIsEmpty() throws IOException {
        assertThat(ReportView.render("event", json("{\"rows\": []}"), UTC)).contains("Nothing in this range.");
    }

    @Test
    void givesEachFactOfTheStateALine() throws IOException {
        JsonNode state = json("""
                {"started": 0, "problems": [], "trees": {"received": 1500, "pending": 0},
                 "analyzers": [{"name": "event", "problem": null}, {"name": "state", "problem": "stuck"}],
                 "cluster": {"node": 1, "servers": [{"node": 1, "state": "up"}, {"node": 2, "state": "draining"}]}}""");

        assertThat(StateView.render(state))
                .containsExactly(
                        "started    1970-01-01T00:00:00Z",
                        "problems   -",
                        "trees      received 1,500, pending 0",
                        "analyzers  name event",
                        "analyzers  name state, problem stuck",
                        "cluster    node 1",
                        "servers    node 1, state up",
                        "servers    node 2, state draining");
    }

    @Test
    void noViewLetsAnEscapeSequenceThrough() throws IOException {
        JsonNode hostile = json("""
                {"domain": "@", "@": ["@"], "completeness": {"reasons": [{"reason": "@", "message": "@"}]},
                 "rows": [{"name": "@", "@": {"@": "@"}, "recentTraceId": "@"}],
                 "trees": [{"id": "@", "domain": "@", "host": "@", "hostName": "@", "parentId": "@", "spans": [
                   {"kind": "@", "type": "@", "name": "@", "status": "@", "failed": true, "data": "@"}]}]}""".replace("@", "\\u001b]0;title\\u0007\\u009b2J\\r"));

        for (List<String> lines : List.of(
                ReportView.render("event", hostile, UTC), TraceView.render(hostile), StateView.render(hostile))) {
            assertThat(String.join("", lines)).contains("title").doesNotContainPattern("\\p{Cc}");
        }
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }

    @Test
    void namesTheEnvironmentAndThoseLeftOut() throws IOException {
        JsonNode report = json("""
        {"domain": "shop", "environment": "production", "from": 0, "to": 60000, "rows": [],
         "others": [{"environment": "staging", "namespace": "retail"}, {}]}""");

        assertThat(ReportView.render("event", report, UTC))
                .startsWith(
                        "event report of shop (production), 1970-01-01T00:00:00Z to 1970-01-01T00:01:00Z",
                        "Left out: --environment staging --namespace retail; --environment '(none)'",
                        "");
    }
}
