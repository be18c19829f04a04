package io.catamount.server.internal.ingest;

import org.jspecify.annotations.Nullable;

/**
 * A sender that was kept out, as servers of a cluster tell each other.
 *
 * @param address unknown for a failed handshake on an HTTP port
 * @param domain as the sender claimed it
 */
public record RejectedClient(
        @Nullable String address,
        String protocol,
        @Nullable String domain,
        String reason,
        long attempts,
        long lastMillis) {}
