package io.catamount.log4j2.internal;

import io.catamount.client.internal.bridge.LogRecorder;
import java.util.Collections;
import java.util.Map;
import org.apache.logging.log4j.core.util.ContextDataProvider;

/** Adds the trace id to each line's context data. Log4j finds it as a service. */
public final class TraceIdProvider implements ContextDataProvider {
    @Override
    public Map<String, String> supplyContextData() {
        String id = LogRecorder.traceId();
        return id == null ? Collections.emptyMap() : Collections.singletonMap(LogRecorder.MDC_KEY, id);
    }
}
