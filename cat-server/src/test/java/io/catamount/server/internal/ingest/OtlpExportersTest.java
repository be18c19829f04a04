package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.otlp.trace.OtlpGrpcSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** OpenTelemetry's own exporters for Java. */
class OtlpExportersTest {
    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip"})
    void grpcAndHttpReachTheHttpPortAndAnOtlpPortWithTheToken(String compression, @TempDir Path data)
            throws IOException {
        int otlpPort;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            otlpPort = free.getLocalPort();
        }
        try (TestServer server = new TestServer(data, NOW, "--ingest-token=let-me-in", "--otlp-ports=" + otlpPort)) {
            for (int port : List.of(server.httpPort(), otlpPort)) {
                for (String token : List.of("let-me-in", "wrong")) {
                    String address = "http://127.0.0.1:" + port;
                    SpanExporter grpc = OtlpGrpcSpanExporter.builder()
                            .setEndpoint(address)
                            .setCompression(compression)
                            .addHeader("Authorization", "Bearer " + token)
                            .build();
                    SpanExporter http = OtlpHttpSpanExporter.builder()
                            .setEndpoint(address + "/v1/traces")
                            .setCompression(compression)
                            .addHeader("Authorization", "Bearer " + token)
                            .build();
                    assertThat(List.of(exportsOneSpan(grpc), exportsOneSpan(http)))
                            .containsOnly(!token.equals("wrong"));
                }
            }

            server.api().awaitSettled(4);
            assertThat(server.count("shop", TEN)).isEqualTo(4);
            assertThat(new Api(otlpPort, TestServer.TOKEN).call("/api/v1/state").status())
                    .isEqualTo(404);
        }
    }

    private static boolean exportsOneSpan(SpanExporter exporter) {
        Resource shop = Resource.create(Attributes.of(AttributeKey.stringKey("service.name"), "shop"));
        try (exporter;
                SdkTracerProvider tracing = SdkTracerProvider.builder()
                        .setResource(shop)
                        .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
                        .build()) {
            var span = tracing.get("test")
                    .spanBuilder("job")
                    .setStartTimestamp(NOW, TimeUnit.MILLISECONDS)
                    .startSpan();
            span.end(NOW + 5, TimeUnit.MILLISECONDS);
            return exporter.export(List.of(((ReadableSpan) span).toSpanData()))
                    .join(1, TimeUnit.MINUTES)
                    .isSuccess();
        }
    }
}
