package io.catamount.common.internal.profile;

/** The time that one span of one request spent in one stack. */
public final class StackSample {
    public final SpanName request;
    /** The innermost span of the thread, which may be the request's own. */
    public final SpanName span;
    /** That span's W3C id, or zero if it is not known. */
    public final long spanId;
    /** Whether the request had become slow by then. */
    public final boolean slow;

    public final ThreadStack stack;
    /** The time that it stands for. */
    public final long micros;
    /** How often the stack was seen. */
    public final long count;

    public StackSample(
            SpanName request, SpanName span, long spanId, boolean slow, ThreadStack stack, long micros, long count) {
        this.request = request;
        this.span = span;
        this.spanId = spanId;
        this.slow = slow;
        this.stack = stack;
        this.micros = micros;
        this.count = count;
    }
}
