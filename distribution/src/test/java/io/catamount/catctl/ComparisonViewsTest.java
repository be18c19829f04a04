package io.catamount.catctl;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class ComparisonViewsTest {
    @Test
    void nestedFieldsAndSeveralKeysAreColumns() throws IOException {
        JsonNode report = new ObjectMapper().readTree("""
                {"from": 0, "to": 60000, "rowCount": 7, "completeness": {"complete": true, "reasons": []},
                 "rows": [{"caller": "shop", "callee": "bank", "host": null, "server": null,
                           "client": {"count": 5, "sumMs": 9.0, "recentTraceId": "new-1", "failedTraceId": "bad-1"}}]}""");
        assertThat(ReportView.render("cross", report, UTC))
                .startsWith(
                        "cross report of all domains, 1970-01-01T00:00:00Z to 1970-01-01T00:01:00Z",
                        "",
                        "caller  callee  client.count  trace",
                        "shop    bank               5  bad-1",
                        "The first 1 of 7 rows.");
    }

    @Test
    void anEarlierFigureStandsBesideTheCurrentOne() throws IOException {
        JsonNode report = new ObjectMapper().readTree("""
                {"completeness": {"complete": true, "reasons": []}, "total": {"count": 3, "failures": 1},
                 "earlier": {"total": {"count": 6, "failures": 0},
                             "completeness": {"complete": false, "reasons": [{"reason": "expired", "message": "Gone."}]}},
                 "rows": [{"type": "URL", "count": 3, "failures": 1, "earlier": {"count": 2, "failures": 0}},
                          {"type": "SQL", "count": 0, "failures": 0, "earlier": {"count": 4, "failures": 0}}]}""");
        assertThat(ReportView.render("event", report, UTC))
                .endsWith(
                        "type     count  earlier.count  failures  earlier.failures",
                        "URL          3              2         1                 0",
                        "SQL          0              4         0                 0",
                        "(total)      3              6         1                 0",
                        "",
                        "Complete and exact.",
                        "The earlier range: Incomplete:",
                        "  expired: Gone.");
    }

    @Test
    void daysAreLabelledOnTheCalendarThatTheyWereAskedIn() throws IOException {
        JsonNode report = new ObjectMapper().readTree("""
                {"from": 57600000, "to": 144000000, "series": [{"time": 57600000, "lastSeen": 57600730}]}""");
        assertThat(ReportView.render("state", report, ZoneId.of("Asia/Shanghai")))
                .startsWith(
                        "state report of all domains, 1970-01-02T00:00:00+08:00 to 1970-01-03T00:00:00+08:00",
                        "",
                        "time                       lastSeen",
                        "1970-01-02T00:00:00+08:00  1970-01-02T00:00:00.730+08:00");
    }

    @Test
    void changesAreNumberedAndSafeForATerminal() throws IOException {
        JsonNode changes = new ObjectMapper().readTree("""
                {"findings": [
                  {"summary": "SQL \\u001b[2J is slower.", "measure": "latency", "share": 0.97, "traceId": "a-1", "explainedBy": null},
                  {"summary": "URL /pay is slower.", "measure": "latency", "share": 0.4, "traceId": "a-2", "explainedBy": 0}]}""");
        assertThat(new ChangesCommand().render(changes))
                .containsSequence(
                        " 1. SQL \\u001b[2J is slower.",
                        "    97% of the change in latency; trace a-1",
                        " 2. URL /pay is slower.",
                        "    40% of the change in latency, a symptom of 1; trace a-2");
    }
}
