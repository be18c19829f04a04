package io.catamount.otlp.internal.decode;

import com.google.protobuf.Descriptors;

/** The three kinds of telemetry, each with its own paths and request type. */
public enum OtlpSignal {
    TRACES("traces", "trace.v1.TraceService", "rejectedSpans"),
    METRICS("metrics", "metrics.v1.MetricsService", "rejectedDataPoints"),
    LOGS("logs", "logs.v1.LogsService", "rejectedLogRecords");

    public final String httpPath;
    public final String grpcPath;

    /** The field of a partial success in JSON. */
    final String rejectedField;

    OtlpSignal(String word, String service, String rejectedField) {
        this.httpPath = "/v1/" + word;
        this.grpcPath = "/opentelemetry.proto.collector." + service + "/Export";
        this.rejectedField = rejectedField;
    }

    Descriptors.Descriptor request() {
        return switch (this) {
            case TRACES -> io.opentelemetry.proto.trace.v1.TracesData.getDescriptor();
            case METRICS -> io.opentelemetry.proto.metrics.v1.MetricsData.getDescriptor();
            case LOGS -> io.opentelemetry.proto.logs.v1.LogsData.getDescriptor();
        };
    }
}
