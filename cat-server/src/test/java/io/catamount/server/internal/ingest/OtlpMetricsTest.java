package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Await;
import io.opentelemetry.proto.metrics.v1.Metric;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenTelemetry's metrics, as the API and the rules see them. */
class OtlpMetricsTest {
    @Test
    void oneTagFiltersOnItsOwnAndARuleWatchesItsPercentile(@TempDir Path data) {
        try (TestServer server = new TestServer(data, NOW)) {
            assertThat(server.api().call("POST", "/api/v1/alerting", """
 {"yaml": "rules: [{name: sh, source: business, where: {name: pay, tag.city: sh}, conditions: [{measure: p95, atLeast: 500}]}, {name: bj, source: business, where: {name: pay, tag.city: bj}, conditions: [{measure: p95, atLeast: 500}]}]"}""").status())
                    .isEqualTo(200);
            Otlp.export(
                    server,
                    "metrics",
                    Otlp.metrics(
                            Otlp.resource("shop"),
                            timer(10, 0, "city", "sh", "tier", "gold"),
                            timer(0, 5, "tier", "a,b=c", "city", "sh"),
                            timer(100, 1, "city", "bj")));

            assertThat(Otlp.rows(server, "business", "shop", "count", "name", "pay", "tag.city", "sh", "by", "name"))
                    .containsExactly("15");
            assertThat(Otlp.rows(server, "business", "shop", "count", "tag.tier", "a,b=c"))
                    .containsExactly("5");
            server.clock.advance(Duration.ofSeconds(80));
            Await.until(() -> server.api().get("/api/v1/alerts").findValuesAsText("rule"), List.of("sh")::equals);
        }
    }

    private static Metric.Builder timer(long quick, long slow, Object... tags) {
        Metric.Builder metric = Otlp.histogram("pay", "s", List.of(0.1, 0.5, 1.0), List.of(quick, 0L, slow, 0L));
        metric.getHistogramBuilder().getDataPointsBuilder(0).addAllAttributes(Otlp.attributes(tags));
        return metric;
    }
}
