package io.catamount.benchmarks;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.util.concurrent.TimeUnit;

/** The SDK with a batch processor and OTLP over HTTP, which by default is not compressed. */
final class OpenTelemetryClient implements TracingClient {
    private final SdkTracerProvider provider;
    private final Tracer tracer;

    OpenTelemetryClient(int httpPort) {
        OtlpHttpSpanExporter exporter = OtlpHttpSpanExporter.builder()
                .setEndpoint(CountingSink.url(httpPort, CountingSink.OTLP_PATH))
                .build();
        provider = SdkTracerProvider.builder()
                .addSpanProcessor(BatchSpanProcessor.builder(exporter)
                        .setMaxQueueSize(QUEUED_SPANS)
                        .build())
                .build();
        tracer = provider.get("bench");
    }

    @Override
    public void recordTree() {
        Span root = tracer.spanBuilder(ROOT_NAME).startSpan();
        try (Scope current = root.makeCurrent()) {
            for (int i = 0; i < CHILD_NAMES.size(); i++) {
                tracer.spanBuilder(CHILD_NAMES.get(i)).startSpan().end();
            }
        } finally {
            root.end();
        }
    }

    @Override
    public void flush() {
        provider.forceFlush().join(10, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        provider.close();
    }
}
