package io.catamount.benchmarks;

import brave.ScopedSpan;
import brave.Tracer;
import brave.Tracing;
import java.util.concurrent.TimeUnit;
import zipkin2.reporter.BytesMessageSender;
import zipkin2.reporter.Encoding;
import zipkin2.reporter.brave.AsyncZipkinSpanHandler;
import zipkin2.reporter.urlconnection.URLConnectionSender;

/** Brave with its asynchronous reporter and protobuf over HTTP, which by default is gzipped. */
final class BraveClient implements TracingClient {
    private final AsyncZipkinSpanHandler reporter;
    private final Tracing tracing;
    private final Tracer tracer;

    BraveClient(int httpPort) {
        BytesMessageSender sender = URLConnectionSender.newBuilder()
                .endpoint(CountingSink.url(httpPort, CountingSink.ZIPKIN_PATH))
                .encoding(Encoding.PROTO3)
                .build();
        reporter = AsyncZipkinSpanHandler.newBuilder(sender)
                .queuedMaxSpans(QUEUED_SPANS)
                .messageTimeout(500, TimeUnit.MILLISECONDS)
                .build();
        tracing = Tracing.newBuilder()
                .localServiceName("bench")
                .addSpanHandler(reporter)
                .build();
        tracer = tracing.tracer();
    }

    @Override
    public void recordTree() {
        ScopedSpan root = tracer.startScopedSpan(ROOT_NAME);
        try {
            for (int i = 0; i < CHILD_NAMES.size(); i++) {
                tracer.nextSpan().name(CHILD_NAMES.get(i)).start().finish();
            }
        } finally {
            root.finish();
        }
    }

    /** Brave's own flush would move its work to this thread, where it is not counted. Its timer does the job. */
    @Override
    public void flush() {}

    @Override
    public void close() {
        tracing.close();
        reporter.close();
    }
}
