package io.catamount.server.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenTelemetry's own SDK for Node, whose exporters send JSON. */
@Tag("slow")
class OtlpNodeTest {
    @Test
    void itsSpansMetricsAndLogsAreReportedAndItsSecretsAreNot(@TempDir Path data) throws Exception {
        String modules = System.getenv("OTEL_NODE_MODULES");
        assumeTrue(modules != null, "./test.sh installs the SDK and sets OTEL_NODE_MODULES");
        long now = System.currentTimeMillis();
        try (TestServer server = new TestServer(data, now)) {
            ProcessBuilder command = new ProcessBuilder("node", "src/test/node/shop.js").redirectErrorStream(true);
            command.environment()
                    .putAll(Map.of(
                            "NODE_PATH",
                            modules,
                            "OTEL_SERVICE_NAME",
                            "shop",
                            "OTEL_EXPORTER_OTLP_COMPRESSION",
                            "gzip",
                            "OTEL_EXPORTER_OTLP_ENDPOINT",
                            "http://127.0.0.1:" + server.httpPort()));
            Process node = command.start();
            assertThat(new String(node.getInputStream().readAllBytes(), UTF_8)).isEmpty();
            assertThat(node.waitFor()).isZero();
            server.api().awaitSettled(0);

            Function<String, JsonNode> rows = report -> server.api()
                    .report(report, "shop", now - TestServer.HOUR, now + TestServer.HOUR)
                    .path("rows");
            assertThat(rows.apply("transaction"))
                    .map(row -> row.path("type").asText() + " " + row.path("count") + " " + row.path("failures"))
                    .containsExactlyInAnyOrder("URL 3 1", "Call 3 1");
            assertThat(rows.apply("business"))
                    .map(row ->
                            row.path("name").asText() + " " + row.path("sum").asInt())
                    .containsExactly("orders 2");
            assertThat(rows.apply("problem").findValuesAsText("message")).contains("order 3 is out of stock");

            String trace = server.api()
                    .trace(rows.apply("problem")
                            .findValuesAsText("recentTraceId")
                            .get(0))
                    .body();
            assertThat(trace)
                    .contains("/order/:id", "out of stock", "password=*******")
                    .doesNotContain("hunter2");
        }
    }
}
