package io.catamount.common.message;

/** A tree's place in a W3C trace. A parent of zero means none. */
public final class W3cIds {
    private final long traceIdHigh;
    private final long traceIdLow;
    private final long spanId;
    private final long parentSpanId;

    public W3cIds(long traceIdHigh, long traceIdLow, long spanId, long parentSpanId) {
        this.traceIdHigh = traceIdHigh;
        this.traceIdLow = traceIdLow;
        this.spanId = spanId;
        this.parentSpanId = parentSpanId;
    }

    public long traceIdHigh() {
        return traceIdHigh;
    }

    public long traceIdLow() {
        return traceIdLow;
    }

    /** The id of the tree's root span. */
    public long spanId() {
        return spanId;
    }

    public long parentSpanId() {
        return parentSpanId;
    }
}
