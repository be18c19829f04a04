package io.catamount.client.internal;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the appenders of all logging frameworks share. This is for the integrations, and is no API. */
public interface LogLines {
    LogLines INSTANCE = Hidden.create(LogLines.class, "LogRecorder");

    String MDC_KEY = "trace_id";

    /** The id of this thread's trace, which is the same in every service, or null outside a transaction. */
    @Nullable
    String traceId();

    /**
     * Adds the line to this thread's trace, if it has one.
     *
     * @param problem whether it is also an error, in a trace or not
     * @param message asked only if it is needed
     */
    void record(
            String level,
            boolean problem,
            @Nullable String logger,
            Supplier<String> message,
            @Nullable Throwable error);
}
