package io.catamount.client;

import io.catamount.common.internal.Traceparent;
import org.jspecify.annotations.Nullable;

/** What an incoming request's headers say of the trace that it belongs to. Absent ids are empty. */
final class Caller {
    String rootId = "";
    String parentId = "";

    /** The id that the caller minted for this tree. */
    String childId = "";

    @Nullable
    String domain;

    @Nullable
    Traceparent traceparent;

    String traceState = "";
}
