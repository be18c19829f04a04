package io.catamount.opentelemetry.internal;

import io.catamount.client.internal.profile.EncodedSpanSource;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.logs.LogRecordBuilder;
import io.opentelemetry.api.logs.Severity;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadableSpan;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Shows the agent's spans to the sampler, named as the server will name them. */
final class AgentSpans extends EncodedSpanSource<ReadableSpan> {
    private static final AttributeKey<String> METHOD = AttributeKey.stringKey("http.request.method");
    private static final AttributeKey<String> ROUTE = AttributeKey.stringKey("http.route");
    private static final AttributeKey<String> DESTINATION = AttributeKey.stringKey("messaging.destination.name");
    private static final AttributeKey<String> DATABASE = AttributeKey.stringKey("db.system.name");
    private static final AttributeKey<String> OLD_DATABASE = AttributeKey.stringKey("db.system");

    private boolean warned;

    @Override
    public boolean isOpen(ReadableSpan span) {
        return !span.hasEnded();
    }

    @Override
    public long ageNanos(ReadableSpan span) {
        return Math.max(0, span.getLatencyNanos());
    }

    @Override
    public long idOf(ReadableSpan span) {
        return Long.parseUnsignedLong(span.getSpanContext().getSpanId(), 16);
    }

    @Override
    protected String typeInReports(ReadableSpan span) {
        switch (span.getKind()) {
            case SERVER:
                return span.getAttribute(METHOD) != null ? "URL" : "Service";
            case CONSUMER:
                return "MQ";
            case PRODUCER:
                return "MQ.send";
            case CLIENT:
                String system = span.getAttribute(DATABASE) != null
                        ? span.getAttribute(DATABASE)
                        : span.getAttribute(OLD_DATABASE);
                return system == null ? "Call" : system.equals("redis") ? "Cache.redis" : "SQL";
            default:
                return "Internal";
        }
    }

    @Override
    protected String nameInReports(ReadableSpan span) {
        String given = span.getAttribute(span.getKind() == SpanKind.SERVER ? ROUTE : DESTINATION);
        String name = span.getName();
        // The route becomes an attribute only as the span ends, but is in its name before that.
        return given != null
                ? given
                : span.getKind() == SpanKind.SERVER ? name.substring(name.indexOf(" /") + 1) : name;
    }

    @Override
    protected void sendEncoded(String body, @Nullable ReadableSpan request, long startMillis) {
        newRecord()
                .setBody(body)
                .setTimestamp(startMillis, TimeUnit.MILLISECONDS)
                .setContext(request == null ? Context.root() : Context.root().with(Span.wrap(request.getSpanContext())))
                .emit();
    }

    @Override
    public void sendDeadlock(String text) {
        newRecord()
                .setSeverity(Severity.ERROR)
                .setAttribute(AttributeKey.stringKey("exception.type"), "Deadlock")
                .setAttribute(AttributeKey.stringKey("exception.stacktrace"), text)
                .emit();
    }

    /** Asked for late, as the sampler starts before the agent has set the global instance. */
    private static LogRecordBuilder newRecord() {
        return GlobalOpenTelemetry.get().getLogsBridge().get(LOG_SCOPE).logRecordBuilder();
    }

    @Override
    public void failed(Throwable cause) {
        Logger.getLogger(AgentSpans.class.getName())
                .log(warned ? Level.FINE : Level.WARNING, "Catamount failed to sample stacks", cause);
        warned = true;
    }
}
