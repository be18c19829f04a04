package io.catamount.remoting.receiver;

import org.jspecify.annotations.Nullable;

/** An open connection, as it was at one moment. */
public final class ConnectedClient {
    private static final int MAX_DOMAIN_CHARS = 1_024;

    private final String address;
    private final @Nullable String protocol;
    private final @Nullable String domain;
    private final long connectedMillis;
    private final long lastHeardMillis;

    public ConnectedClient(
            String address,
            @Nullable String protocol,
            @Nullable String domain,
            long connectedMillis,
            long lastHeardMillis) {
        this.address = address;
        this.protocol = protocol;
        this.domain =
                domain == null || domain.length() <= MAX_DOMAIN_CHARS ? domain : domain.substring(0, MAX_DOMAIN_CHARS);
        this.connectedMillis = connectedMillis;
        this.lastHeardMillis = lastHeardMillis;
    }

    public String address() {
        return address;
    }

    /** Such as {@code NT1}. Null until a frame has come. */
    public @Nullable String protocol() {
        return protocol;
    }

    /** The first that it named, if any. */
    public @Nullable String domain() {
        return domain;
    }

    public long connectedMillis() {
        return connectedMillis;
    }

    public long lastHeardMillis() {
        return lastHeardMillis;
    }
}
