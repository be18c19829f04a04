package io.catamount.catctl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AlertsViewTest {
    @Test
    void marksWhatNobodyWasToldOfAndNamesTheRulesThatFail() throws IOException {
        JsonNode answer = new ObjectMapper().readTree("""
                {"judgedUntil": 120000, "unjudged": [{"rule": "Huge", "domain": "shop", "since": 0, "why": "Too many."}],
                 "alerts": [
                  {"state": "firing", "severity": "critical", "rule": "Failing", "domain": "shop",
                   "labels": {"name": "/pay"}, "since": 60000, "unrouted": true, "doubt": null},
                  {"state": "firing", "severity": "warning", "rule": "Behind", "domain": "", "labels": {},
                   "since": 60000, "unrouted": false, "acknowledgedBy": null}]}""");

        assertThat(new AlertsCommand().render(answer))
                .containsExactly(
                        "state     rule     where          since",
                        "critical  Failing  shop /pay      1970-01-01T00:01:00Z  [NOBODY NOTIFIED: no route or no sender]",
                        "warning   Behind   (this server)  1970-01-01T00:01:00Z",
                        "",
                        "The rule Huge CANNOT BE EVALUATED in shop since 1970-01-01T00:00:00Z: Too many.",
                        "Evaluated up to 1970-01-01T00:02:00Z.");
    }
}
