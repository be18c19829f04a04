package io.catamount.remoting.receiver;

import io.catamount.common.time.Clock;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one I/O thread, and the decision of when each may be read. Only that thread calls it.
 *
 * <p>A connection is paused while the handler has no room, or while unfinished frames hold too much memory. In the
 * second case one connection at a time may finish its frame, so that they cannot all wait for each other.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty logs a failed task, and a failed close leaves nothing to do.
final class ConnectionGroup {

    private static final long RESUME_CHECK_MILLIS = 25;
    private static final long SWEEP_MILLIS = 1_000;
    private static final long STALLED_FRAME_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final int READ_BYTES = 128 << 10;
    private static final int SMALL_FRAME_BYTES = 4 << 10;

    private final EventLoop loop;
    private final MessageHandler handler;
    private final @Nullable NettyRemotingServer rpc;
    private final CatConnectionFilter filter;
    private final ReceiverLimits limits;
    private final ReadThrottle throttle;
    private final Clock clock;
    private final long maxHeldBytes;
    private final BlockAssembler assembler;
    private final byte[] readBuffer = new byte[READ_BYTES];
    private final Set<CatConnection> connections = new HashSet<>();
    private final Set<CatConnection> paused = new LinkedHashSet<>();
    private @Nullable CatConnection finishing;
    private long heldBytes;
    private long reads;
    private boolean sealScheduled;
    private boolean resumeScheduled;

    ConnectionGroup(
            EventLoop loop,
            MessageHandler handler,
            @Nullable NettyRemotingServer rpc,
            CatConnectionFilter filter,
            ReceiverLimits limits,
            ReadThrottle throttle,
            Clock clock,
            long maxHeldBytes) {
        this.loop = loop;
        this.handler = handler;
        this.rpc = rpc;
        this.filter = filter;
        this.limits = limits;
        this.throttle = throttle;
        this.clock = clock;
        this.maxHeldBytes = maxHeldBytes;
        this.assembler = new BlockAssembler(handler, maxHeldBytes, clock);
        scheduleSweep();
    }

    void open(Channel channel, String peer) {
        FrameSplitter splitter = new FrameSplitter(assembler, limits.maxFrameBytes(), peer);
        CatConnection connection = new CatConnection(this, channel, splitter, clock.nanos());
        connections.add(connection);
        channel.config()
                .setRecvByteBufAllocator(
                        new BackpressureReadSize(READ_BYTES, () -> connection.hasLeft || mayRead(connection)));
        channel.pipeline().addLast(connection);
    }

    /** Whether to read it as CAT's, by its first bytes. Otherwise it has gone to the V1 server, or been closed. */
    boolean accept(CatConnection connection, ByteBuf first) {
        Channel channel = connection.channel();
        int firstByte = first.getUnsignedByte(first.readerIndex());
        if (rpc != null && rpc.recognizes(firstByte)) {
            connections.remove(connection);
            connection.hasLeft = true;
            channel.pipeline().remove(connection);
            rpc.adopt(channel);
            channel.pipeline().fireChannelRead(first.retain());
            return false;
        }
        InetSocketAddress peer = (InetSocketAddress) channel.remoteAddress();
        if (peer != null && filter.admits(peer.getAddress(), firstByte)) {
            return true;
        }
        close(connection, "it was not admitted");
        return false;
    }

    void read(CatConnection connection, ByteBuf bytes) {
        FrameSplitter splitter = connection.splitter();
        reads++;
        throttle.noteRead(bytes.readableBytes());
        connection.heardAt(clock.nanos());
        assembler.readClock();
        heldBytes -= splitter.heldBytes();
        while (bytes.isReadable()) {
            int size = Math.min(bytes.readableBytes(), readBuffer.length);
            bytes.readBytes(readBuffer, 0, size);
            splitter.feed(readBuffer, size);
        }
        heldBytes += splitter.heldBytes();
        if (splitter.heldBytes() <= READ_BYTES && connection == finishing) {
            finishing = null;
        }
        if (splitter.isLost()) {
            close(connection, "the framing was lost");
        } else if (!mayRead(connection)) {
            pause(connection);
        }
        scheduleSeal();
    }

    private void pause(CatConnection connection) {
        connection.channel().config().setAutoRead(false);
        paused.add(connection);
        scheduleResume();
    }

    void close(CatConnection connection, String why) {
        if (!connections.remove(connection)) {
            return;
        }
        connection.hasLeft = true;
        paused.remove(connection);
        if (connection == finishing) {
            finishing = null;
        }
        heldBytes -= connection.splitter().heldBytes();
        connection.splitter().end(why);
        connection.channel().close();
        scheduleSeal();
    }

    /** A number that stays the same only while no connection has anything to give. */
    long activity() {
        return paused.isEmpty() ? reads : ++reads;
    }

    boolean hasConnections() {
        return !connections.isEmpty();
    }

    List<ConnectedClient> clients() {
        return connections.stream()
                .map(connection -> connection.describe(clock))
                .collect(Collectors.toList());
    }

    void closeAll() {
        new ArrayList<>(connections).forEach(connection -> close(connection, "the server stopped"));
        assembler.seal();
    }

    private boolean mayRead(CatConnection connection) {
        if (!handler.hasRoom()) {
            return false;
        }
        if (heldBytes <= maxHeldBytes || connection.splitter().heldBytes() <= SMALL_FRAME_BYTES) {
            return true;
        }
        if (finishing == null) {
            finishing = connection;
        }
        return finishing == connection;
    }

    private void scheduleSeal() {
        assembler.announce();
        if (!sealScheduled && !assembler.isIdle()) {
            sealScheduled = true;
            loop.schedule(this::sealLingering, assembler.lingerMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void sealLingering() {
        sealScheduled = false;
        assembler.seal();
    }

    private void scheduleResume() {
        if (!resumeScheduled && !paused.isEmpty()) {
            resumeScheduled = true;
            loop.schedule(this::resume, RESUME_CHECK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void resume() {
        resumeScheduled = false;
        scheduleResume();
        if (handler.hasRoom()) {
            for (CatConnection connection : new ArrayList<>(paused)) {
                if (mayRead(connection)) {
                    paused.remove(connection);
                    connection.heardAt(clock.nanos());
                    connection.channel().config().setAutoRead(true);
                }
            }
        }
    }

    /** Each run schedules the next before it works, since a repeating task would end for good if it threw. */
    private void scheduleSweep() {
        loop.schedule(this::closeSilent, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void closeSilent() {
        scheduleSweep();
        long now = clock.nanos();
        long idleNanos = limits.idleTimeout().toNanos();
        for (CatConnection connection : new ArrayList<>(connections)) {
            long allowed = connection.splitter().isInsideFrame() ? Math.min(STALLED_FRAME_NANOS, idleNanos) : idleNanos;
            if (now - connection.lastReadNanos() > allowed && !paused.contains(connection)) {
                close(connection, "the client fell silent");
            }
        }
    }
}
