package io.catamount.remoting.receiver;

import io.catamount.common.time.Clock;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One CAT client's connection. Only its I/O thread touches it. */
final class CatConnection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(TcpSocketReceiver.class);

    private final ConnectionGroup intake;
    private final Channel channel;
    private final FrameSplitter splitter;

    private final long openedNanos;
    private long lastReadNanos;
    private boolean sniffed;
    /** Whether it has been closed, or has gone to the V1 server. */
    boolean hasLeft;

    CatConnection(ConnectionGroup intake, Channel channel, FrameSplitter splitter, long nowNanos) {
        this.intake = intake;
        this.channel = channel;
        this.splitter = splitter;
        this.openedNanos = nowNanos;
        this.lastReadNanos = nowNanos;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            if (sniffed || (bytes.isReadable() && intake.accept(this, bytes))) {
                sniffed = true;
                intake.read(this, bytes);
            }
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        intake.close(this, "the connection closed");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // An I/O error is how the C client says goodbye: it closes with a reset.
        if (!(cause instanceof IOException)) {
            LOG.error("Closing the connection from {}", channel.remoteAddress(), cause);
        }
        intake.close(this, "the connection failed");
    }

    Channel channel() {
        return channel;
    }

    FrameSplitter splitter() {
        return splitter;
    }

    long lastReadNanos() {
        return lastReadNanos;
    }

    void heardAt(long nanos) {
        lastReadNanos = nanos;
    }

    ConnectedClient describe(Clock clock) {
        long millis = clock.millis();
        long nanos = clock.nanos();
        return splitter.describe(
                millis - TimeUnit.NANOSECONDS.toMillis(nanos - openedNanos),
                millis - TimeUnit.NANOSECONDS.toMillis(nanos - lastReadNanos));
    }
}
