package io.catamount.catctl;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TraceViewsTest {
    @Test
    void nestsEachTreeUnderItsCallerAndListsThePathAndTheGaps() throws IOException {
        JsonNode trace = json("""
                {"trees": [
                  {"id": "stock-1", "domain": "stock", "host": "b", "start": 1005,
                   "parent": {"tree": 1, "span": 1, "relation": "call"}, "spans": [
                    {"depth": 0, "type": "Service", "name": "take", "start": 1005, "durationMs": 20.0, "selfMs": 20.0,
                     "criticalMs": 20.0, "failed": true, "status": "late", "data": "Late\\r\\n\\tat Pay.run\\n"}]},
                  {"id": "shop-1", "domain": "shop", "host": "a", "threadName": "web-1", "start": 1000, "spans": [
                    {"depth": 0, "type": "URL", "name": "/pay", "start": 1000, "durationMs": 25.5, "selfMs": 5.5, "criticalMs": 5.5},
                    {"depth": 1, "kind": "event", "type": "RemoteCall", "name": "stock", "start": 1004},
                    {"depth": 1, "kind": "event", "type": "RemoteCall", "name": "mail", "start": 1025}]}],
                 "criticalPath": [{"domain": "shop", "type": "URL", "name": "/pay", "criticalMs": 5.5},
                                  {"domain": "stock", "type": "Service", "name": "take", "criticalMs": 20.0}],
                 "missing": [{"id": "mail-1", "role": "child", "reason": "unknown", "tree": 1, "span": 2}],
                 "missingCount": 1, "nextSkip": 4, "cut": "It was cut."}""");

        assertThat(String.join("\n", TraceView.render(trace))).isEqualTo("""
                shop-1 at 1970-01-01T00:00:01Z
                shop on a, thread web-1

                   at ms      took ms      self ms
                      +0       25.500        5.500 * URL /pay
                      +4        event                  RemoteCall stock
                                                         > call stock-1: stock on b
                      +5       20.000       20.000 *     Service take  FAILED: late
                                                           | Late
                                                           |     at Pay.run
                     +25        event                  RemoteCall mail
                                                         MISSING: mail-1, unknown

                Most of the critical path (*), in ms:
                      20.000  stock: Service take
                       5.500  shop: URL /pay

                Missing trees: 1
                  mail-1, child of shop-1: unknown

                It was cut.

                For the next spans, add --skip 4""");
    }

    @Test
    void aPageOfHitsSaysHowToGoOnAndLetsNoEscapeThrough() throws IOException {
        JsonNode page = json("""
                {"domain": "shop", "from": 0, "to": 60000, "next": "a_b", "stoppedEarly": true,
                 "completeness": {"reasons": [{"message": "Some expired."}]},
                 "traces": [{"id": "shop-1", "host": "a", "start": 1000, "type": "URL", "name": "/\\u001b", "durationMs": 2.5,
                             "match": {"span": 1, "type": "SQL", "name": "q", "failed": true}}]}""");

        assertThat(String.join("\n", TracesView.render(page, UTC))).isEqualTo("""
                traces of shop, 1970-01-01T00:00:00Z to 1970-01-01T00:01:00Z

                start                 host  took ms  root         match         trace
                1970-01-01T00:00:01Z  a       2.500  URL /\\u001b  FAILED SQL q  shop-1

                Incomplete: Some expired.

                The search is not finished. To go on, add --next a_b""");
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }
}
