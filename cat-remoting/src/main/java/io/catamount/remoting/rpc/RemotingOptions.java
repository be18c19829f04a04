package io.catamount.remoting.rpc;

import io.catamount.common.time.Clock;
import io.netty.handler.ssl.SslContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The timing and security of a remoting server or client. Immutable. */
public final class RemotingOptions {
    public static final RemotingOptions DEFAULT = new RemotingOptions(
            Duration.ofSeconds(30), Duration.ofSeconds(5), Duration.ofSeconds(15), null, Clock.SYSTEM);

    final Duration requestTimeout;
    final Duration pingAfter;
    final Duration closeAfter;
    final @Nullable SslContext tls;
    final Clock clock;

    private RemotingOptions(
            Duration requestTimeout, Duration pingAfter, Duration closeAfter, @Nullable SslContext tls, Clock clock) {
        this.requestTimeout = requestTimeout;
        this.pingAfter = pingAfter;
        this.closeAfter = closeAfter;
        this.tls = tls;
        this.clock = clock;
    }

    /** How long a request waits for its reply. 30 seconds by default. */
    public RemotingOptions withRequestTimeout(Duration value) {
        return new RemotingOptions(value, pingAfter, closeAfter, tls, clock);
    }

    /** After how much silence a client pings (5 seconds), and either side closes the connection (15). */
    public RemotingOptions withIdleTimes(Duration ping, Duration close) {
        return new RemotingOptions(requestTimeout, ping, close, tls, clock);
    }

    /** With a context, every connection must use TLS. */
    public RemotingOptions withTls(@Nullable SslContext value) {
        return new RemotingOptions(requestTimeout, pingAfter, closeAfter, value, clock);
    }

    /** The clock that times requests out. */
    public RemotingOptions withClock(Clock value) {
        return new RemotingOptions(requestTimeout, pingAfter, closeAfter, tls, value);
    }
}
