package io.catamount.logback;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import io.catamount.client.internal.bridge.LogRecorder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.slf4j.Marker;

/** Brings the MDC up to date just before each line is made, so that a transaction need do nothing when nobody logs. */
final class TraceIdFilter extends TurboFilter {
    /** What this put in the thread's MDC. An id that the application put there is not this filter's to remove. */
    private static final ThreadLocal<@Nullable String> PUT = new ThreadLocal<>();

    @Override
    public FilterReply decide(
            Marker marker, Logger logger, Level level, String format, Object[] arguments, Throwable thrown) {
        String id = LogRecorder.traceId();
        String put = PUT.get();
        if (id != null && !id.equals(MDC.get(LogRecorder.MDC_KEY))) {
            MDC.put(LogRecorder.MDC_KEY, id);
        } else if (id == null && put != null && put.equals(MDC.get(LogRecorder.MDC_KEY))) {
            MDC.remove(LogRecorder.MDC_KEY);
        }
        if (!Objects.equals(id, put)) {
            PUT.set(id);
        }
        return FilterReply.NEUTRAL;
    }
}
