package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.sample.SpanOperation;
import io.catamount.analyzers.internal.statistics.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Spans of one service that are tested together: those of one name, its calls to one peer, all those of one host or version, or
 * with none of these all its own work.
 *
 * @param name for an outgoing call, without its other end
 */
record Site(
        String domain,
        @Nullable SpanOperation name,
        @Nullable Party peer,
        @Nullable KeyValue process) {
    static Site ofName(SpanOperation operation) {
        SpanOperation name = operation.role().isOutgoing()
                ? new SpanOperation(operation.domain(), operation.role(), operation.type(), operation.name(), "", false)
                : operation;
        return new Site(operation.domain(), name, null, null);
    }

    /** Without a peer, the service's own work. */
    static Site of(String domain, @Nullable Party peer) {
        return new Site(domain, null, peer, null);
    }

    boolean isException() {
        return name != null && name.role() == SpanRole.ERROR;
    }

    boolean isWait() {
        return name != null && name.isWait();
    }
}
