package io.catamount.logback;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import io.catamount.client.internal.bridge.LogRecorder;

/**
 * Makes problems of errors, and shows the lines of a request in its trace. While it runs, the MDC has {@code trace_id}.
 * It does not block, and belongs on the thread that logs: not behind an {@code AsyncAppender}.
 */
public final class CatAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
    private final TraceIdFilter traceIds = new TraceIdFilter();

    @Override
    public void start() {
        if (!isStarted() && getContext() instanceof LoggerContext) {
            traceIds.start();
            // First, since a filter that accepts a line keeps the later ones from seeing it.
            ((LoggerContext) getContext()).getTurboFilterList().add(0, traceIds);
        }
        super.start();
    }

    @Override
    public void stop() {
        if (getContext() instanceof LoggerContext) {
            ((LoggerContext) getContext()).getTurboFilterList().remove(traceIds);
        }
        super.stop();
    }

    @Override
    protected void append(ILoggingEvent event) {
        IThrowableProxy thrown = event.getThrowableProxy();
        LogRecorder.record(
                event.getLevel().toString(),
                event.getLevel().isGreaterOrEqual(Level.ERROR),
                event.getLoggerName(),
                event::getFormattedMessage,
                thrown instanceof ThrowableProxy ? ((ThrowableProxy) thrown).getThrowable() : null);
    }
}
