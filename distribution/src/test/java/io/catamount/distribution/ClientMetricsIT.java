package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClientMetricsIT extends PackagedClient {
    @Test
    void theClientsCountersGaugesTimersAndHeartbeatAreReported() throws IOException {
        ServerProcess server = start();
        Api api = server.api();
        Application application = startApplication(server.port(), "-Xmx64m");
        application.ask("measure 100");
        deliver(application, api);

        JsonNode orders =
                report(api, "business", DOMAIN, "name", "orders", "by", "tags").path("rows");
        assertThat(orders.findValuesAsText("tags")).containsExactly("region=eu,tier=gold");
        assertThat(orders.path(0).path("kind").asText()).isEqualTo("counter");
        assertThat(orders.path(0).path("sum").asDouble()).isEqualTo(300);
        JsonNode wait = report(api, "business", DOMAIN, "name", "wait").path("total");
        assertThat(Stream.of("count", "sum", "min", "max")
                        .map(field -> wait.path(field).asDouble()))
                .containsExactly(100.0, 5_050.0, 1.0, 100.0);
        assertThat(wait.path("p95Ms").asDouble()).isBetween(94.0, 96.0);
        JsonNode level = report(api, "business", DOMAIN, "name", "level").path("total");
        assertThat(level.path("kind").asText()).isEqualTo("gauge");
        assertThat(level.path("last").asDouble()).isEqualTo(-2.5);

        JsonNode beat =
                Await.until(() -> report(api, "heartbeat", DOMAIN, "group", "(common)"), found -> total(found) > 0);
        Map<String, Double> common = beat.path("rows")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path("name").asText(),
                        row -> row.path("last").asDouble()));
        assertThat(common).containsKeys("gcTotalCount", "gcTotalMillis", "freeMemoryBytes");
        assertThat(common.get("heapMaxBytes")).isBetween(50e6, 70e6);
        assertThat(common.get("heapUsedBytes")).isBetween(1.0, common.get("heapMaxBytes"));
        assertThat(common.get("threads")).isGreaterThan(2);
        assertThat(api.get("/api/v1/instances").at("/instances/0/lastHeartbeat").asLong())
                .isGreaterThanOrEqualTo(now);
    }
}
