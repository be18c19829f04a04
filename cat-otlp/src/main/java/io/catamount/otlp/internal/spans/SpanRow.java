package io.catamount.otlp.internal.spans;

import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.joins.SpanJoiner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A span or one of its events, between being read and being written. Its texts lie end to end in the request's one buffer. */
final class SpanRow {
    final ExportRequest.Source source;
    SpanKind kind;

    long traceIdHigh;
    long traceIdLow;
    long spanId;
    long parentSpanId;
    long startNanos;
    long durationMicros;

    /** Its {@link SpanDecoder#keyOf key} among all spans, or an exception's {@code RecentExceptions} key. */
    long key;

    /** See {@code SampleWeight}. */
    double weight;

    /** It begins the handling of a request or a message, wherever its parent is. */
    boolean entry;

    /** It is SQL, a cache call or a remote call, and so can be no request. */
    boolean outgoing;

    boolean server;

    /** It is a server's span that is named by a route or a method, and not just by its own name. */
    boolean routed;

    /** It is a server's span within another of the same process, and so only a step of that request. */
    boolean innerServer;

    /** What its flags say of its parent. Older SDKs say neither. */
    boolean remoteParent;

    boolean localParent;
    boolean deferred;
    boolean probe;

    /** Children of it that came in an earlier request. */
    List<SpanJoiner.Child> earlierChildren = List.of();

    /** It is a transaction that is in a block. */
    boolean written;

    /** It has come before, and is not written again. */
    boolean repeat;

    /** A hash of its statement, if that is not its name. */
    int statement;

    /** See {@code HttpCodes#pack}. */
    int http;

    List<W3cIds> links = List.of();

    int labelAt;
    int labelEnd;
    int detailAt;
    int statusAt;
    int dataAt;
    int endAt;
    int firstAttribute;
    int endOfAttributes;

    @Nullable
    SpanRow parent;

    @Nullable
    SpanRow firstChild;

    @Nullable
    SpanRow nextSibling;

    /** The root has 1, and 0 means not yet known. */
    int depth;

    SpanRow(ExportRequest.Source source, SpanKind kind) {
        this.source = source;
        this.kind = kind;
    }

    boolean hasId(long high, long low, long id) {
        return spanId == id && traceIdLow == low && traceIdHigh == high;
    }
}
