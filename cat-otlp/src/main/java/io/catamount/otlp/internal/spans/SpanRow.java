package io.catamount.otlp.internal.spans;

import io.catamount.common.message.SpanKind;
import io.catamount.otlp.internal.decode.ExportRequest;
import org.jspecify.annotations.Nullable;

/** A span or one of its events, between being read and being written. Its texts lie end to end in the request's one buffer. */
final class SpanRow {
    final ExportRequest.Source source;
    final SpanKind kind;

    long traceIdHigh;
    long traceIdLow;
    long spanId;
    long parentSpanId;
    long startNanos;
    long durationMicros;

    /** It begins the handling of a request or a message, wherever its parent is. */
    boolean entry;

    /** It is SQL, a cache call or a remote call, and so can be no request. */
    boolean outgoing;

    boolean deferred;
    boolean sampled;

    int labelAt;
    int detailAt;
    int statusAt;
    int dataAt;
    int endAt;

    @Nullable
    SpanRow parent;

    @Nullable
    SpanRow firstChild;

    @Nullable
    SpanRow nextSibling;

    boolean written;

    SpanRow(ExportRequest.Source source, SpanKind kind) {
        this.source = source;
        this.kind = kind;
    }

    boolean hasId(long high, long low, long id) {
        return spanId == id && traceIdLow == low && traceIdHigh == high;
    }
}
