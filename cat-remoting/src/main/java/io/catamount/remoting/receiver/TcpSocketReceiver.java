package io.catamount.remoting.receiver;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Listens for CAT clients and hands their trees to a {@link MessageHandler} as blocks. Safe for any thread.
 *
 * <p>Binding and starting are separate, so that a server can find a port taken before it has changed anything.
 */
public final class TcpSocketReceiver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TcpSocketReceiver.class);
    private static final int BACKLOG = 4_096;
    private static final long QUIET_MILLIS = 150;
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ReceiverLimits limits;
    private final Clock clock;
    private final LogThrottle logThrottle;
    private final ReadThrottle throttle = new ReadThrottle();
    private final EventLoopGroup loops;
    private final Channel listener;
    private final InetSocketAddress address;
    private final Map<EventExecutor, ConnectionGroup> intakes = new ConcurrentHashMap<>();
    private final AtomicInteger connections = new AtomicInteger();
    private final AtomicLong turnedAway = new AtomicLong();
    private volatile boolean closed;

    /** Takes the port. Clients wait in its backlog until {@link #start}. */
    public TcpSocketReceiver(InetSocketAddress address, ReceiverLimits limits, Clock clock) throws IOException {
        this.limits = limits;
        this.clock = clock;
        this.logThrottle = new LogThrottle(clock);
        // Parsing is a third of the work; the other cores compress and count.
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        loops = new MultiThreadIoEventLoopGroup(
                threads,
                new NamedThreads("receiver"),
                NioIoHandler.newFactory(SelectorProvider.provider(), () -> throttle));
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                // Netty's default allocates and zeroes a new buffer for each read of this size.
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        admit(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stopThreads();
            throw new IOException(bound.cause().getMessage(), bound.cause());
        }
        listener = bound.channel();
        this.address = (InetSocketAddress) listener.localAddress();
    }

    public void start(MessageHandler handler) {
        start(handler, null);
    }

    /** Connections that open as protocol V1 go to {@code rpc}, on the same threads. */
    public void start(MessageHandler handler, @Nullable NettyRemotingServer rpc) {
        start(handler, rpc, (peer, firstByte) -> true);
    }

    /** The filter decides on all other connections. */
    public synchronized void start(
            MessageHandler handler, @Nullable NettyRemotingServer rpc, CatConnectionFilter filter) {
        if (closed || !intakes.isEmpty()) {
            throw new IllegalStateException("a receiver starts once, before it is closed");
        }
        List<EventExecutor> executors = new ArrayList<>();
        loops.forEach(executors::add);
        long maxHeldBytes = MemoryPlan.ofThisJvm().receiverBytes() / executors.size();
        for (EventExecutor loop : executors) {
            intakes.put(
                    loop,
                    new ConnectionGroup((EventLoop) loop, handler, rpc, filter, limits, throttle, clock, maxHeldBytes));
        }
        listener.config().setAutoRead(true);
    }

    /** Where it listens, with the real port when 0 was asked for. */
    public InetSocketAddress address() {
        return address;
    }

    /** Whether an I/O thread has ended unasked, as Netty ends one that an error reaches. */
    public boolean hasStopped() {
        return intakes.keySet().stream().anyMatch(EventExecutor::isShuttingDown) && !closed;
    }

    public int connections() {
        return connections.get();
    }

    /** The connections that have not gone to protocol V1. It waits for the I/O threads. */
    public List<ConnectedClient> clients() {
        List<ConnectedClient> clients = new ArrayList<>();
        intakes.forEach((loop, intake) -> clients.addAll(
                loop.submit(intake::clients).syncUninterruptibly().getNow()));
        return clients;
    }

    /** How many connections were closed at once because the limit was reached. */
    public long connectionsTurnedAway() {
        return turnedAway.get();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
    private void admit(SocketChannel channel) {
        channel.closeFuture().addListener(done -> connections.decrementAndGet());
        InetSocketAddress remote = channel.remoteAddress();
        String peer = remote == null ? "" : remote.getAddress().getHostAddress();
        if (connections.incrementAndGet() <= limits.maxConnections()) {
            requireNonNull(intakes.get(channel.eventLoop())).open(channel, peer);
            return;
        }
        turnedAway.incrementAndGet();
        if (logThrottle.allows()) {
            LOG.warn("Turned {} away: the limit of {} connections is reached", peer, limits.maxConnections());
        }
        channel.close();
    }

    /**
     * Stops listening, reads what clients have already sent (for five seconds at most, if they keep sending), hands over
     * the last blocks, and ends its threads.
     */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            // The drain takes a thread that does nothing for a moment to have nothing to read, so none may be resting.
            throttle.stop();
            loops.forEach(loop -> loop.submit(() -> {}).syncUninterruptibly());
            closeListener();
            awaitQuiet();
            intakes.forEach((loop, intake) -> loop.submit(intake::closeAll).syncUninterruptibly());
        } finally {
            stopThreads();
        }
    }

    private void closeListener() {
        // A client in the backlog believes that it has delivered, so let the last of them in first.
        int before;
        do {
            before = connections.get();
            loops.schedule(() -> {}, intakes.isEmpty() ? 0 : 20, TimeUnit.MILLISECONDS)
                    .syncUninterruptibly();
        } while (connections.get() > before);
        listener.close().syncUninterruptibly();
    }

    private void awaitQuiet() {
        long deadline = System.nanoTime() + DRAIN_NANOS;
        intakes.forEach((loop, intake) -> {
            long seen = -1;
            while (System.nanoTime() - deadline < 0
                    && loop.submit(intake::hasConnections).syncUninterruptibly().getNow()) {
                long activity = loop.schedule(intake::activity, seen < 0 ? 0 : QUIET_MILLIS, TimeUnit.MILLISECONDS)
                        .syncUninterruptibly()
                        .getNow();
                if (activity == seen) {
                    return;
                }
                seen = activity;
            }
        });
    }

    private void stopThreads() {
        loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
