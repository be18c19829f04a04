package io.catamount.client;

/** What an incoming request's headers say of the trace that it belongs to. Absent ids are empty, or zero. */
final class Caller {
    String rootId = "";
    String parentId = "";

    /** The id that the caller minted for this tree. */
    String childId = "";

    long traceIdHigh;
    long traceIdLow;
    long parentSpanId;
    boolean sampled;
    String traceState = "";
}
