package io.catamount.client;

import org.jspecify.annotations.Nullable;

/** What an incoming request's headers say of the trace that it belongs to. Absent ids are empty, or zero. */
final class Caller {
    String rootId = "";
    String parentId = "";

    /** The id that the caller minted for this tree. */
    String childId = "";

    @Nullable
    String domain;

    long traceIdHigh;
    long traceIdLow;
    long parentSpanId;
    boolean sampled;
    String traceState = "";
}
