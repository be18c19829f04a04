package io.catamount.remoting.receiver;

import java.time.Duration;

/** The bounds that a {@link TcpSocketReceiver} keeps to. Immutable. */
public final class ReceiverLimits {
    public static final ReceiverLimits DEFAULT = new ReceiverLimits(16 << 20, 20_000, Duration.ofMinutes(30));

    private final int maxFrameBytes;
    private final int maxConnections;
    private final Duration idleTimeout;

    public ReceiverLimits(int maxFrameBytes, int maxConnections, Duration idleTimeout) {
        this.maxFrameBytes = maxFrameBytes;
        this.maxConnections = maxConnections;
        this.idleTimeout = idleTimeout;
    }

    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    public int maxConnections() {
        return maxConnections;
    }

    /** How long a connection may send nothing before it is closed. */
    public Duration idleTimeout() {
        return idleTimeout;
    }
}
