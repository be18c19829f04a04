package io.catamount.client.internal.trace;

import io.catamount.common.internal.Traceparent;
import org.jspecify.annotations.Nullable;

/** The caller's trace ids and domain, from an incoming request's headers. Absent ids are empty. */
public final class CallerContext {
    public String rootId = "";
    public String parentId = "";

    /** The id that the caller minted for this tree. */
    String childId = "";

    public @Nullable String domain;

    @Nullable
    Traceparent traceparent;

    String traceState = "";
}
