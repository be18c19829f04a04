package io.catamount.benchmarks;

/** What is compared. */
public enum TracingLibrary {
    CATAMOUNT,
    /** With the stack sampler off. */
    UNPROFILED,
    OPENTELEMETRY,
    BRAVE,
    CAT;

    /** In a measured JVM, which has the sink's ports as system properties. */
    TracingClient start() {
        int httpPort = Integer.getInteger("sink.http");
        return switch (this) {
            case CATAMOUNT, UNPROFILED -> new CatamountClient(Integer.getInteger("sink.v1"), this == CATAMOUNT);
            case OPENTELEMETRY -> new OpenTelemetryClient(httpPort);
            case BRAVE -> new BraveClient(httpPort);
            case CAT -> new DianpingClient(Integer.getInteger("sink.nt1"), httpPort);
        };
    }
}
