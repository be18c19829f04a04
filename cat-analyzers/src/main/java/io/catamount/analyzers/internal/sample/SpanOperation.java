package io.catamount.analyzers.internal.sample;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.message.Tags;

/**
 * What a span does, by which it is compared with others. An exception is one too, with the role {@link SpanRole#ERROR}.
 *
 * @param domain its service's key
 * @param qualifier the other end of an outgoing call, the HTTP method of a request, or the fingerprint of an exception
 * @param byAddress whether that other end is known only by its address
 */
public record SpanOperation(
        String domain, SpanRole role, String type, String name, String qualifier, boolean byAddress) {
    /** The wait of a message in its queue, which stands as a request of its own. */
    static SpanOperation waitIn(String domain, String queue) {
        return new SpanOperation(domain, SpanRole.NONE, Tags.QUEUE_WAIT_TYPE, queue, "", false);
    }

    public boolean isWait() {
        return role == SpanRole.NONE;
    }
}
