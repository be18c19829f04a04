package io.catamount.remoting.rpc;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The other end of one connection. Either end may send requests. Safe for any thread, and no method blocks.
 *
 * <p>Results fail with a {@link RemotingException}, and complete on an I/O thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
public final class Peer {
    /** What may wait to be written. Beyond it the peer is not reading, and sends fail rather than pile up. */
    private static final long MAX_UNSENT_BYTES = 2L * ProtocolV1.MAX_BYTES;

    private static final int FRAME_OVERHEAD_BYTES = 256;
    private static final long SWEEP_MILLIS = 250;

    private final Channel channel;
    private final ProtocolV1Decoder decoder;
    private final RemotingOptions options;
    private final Map<Integer, Pending> pending = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();
    private final AtomicLong unsentBytes = new AtomicLong();
    private final AtomicBoolean sweepScheduled = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile @Nullable Throwable closeCause;

    private static final class Pending {
        final CompletableFuture<RpcMessage> reply = new CompletableFuture<>();
        final long deadlineNanos;

        Pending(long deadlineNanos) {
            this.deadlineNanos = deadlineNanos;
        }
    }

    Peer(Channel channel, ProtocolV1Decoder decoder, RemotingOptions options) {
        this.channel = channel;
        this.decoder = decoder;
        this.options = options;
        channel.closeFuture().addListener(done -> {
            pending.keySet().forEach(id -> fail(id, closedException()));
            closed.complete(null);
        });
    }

    /** Completes with the reply. */
    public CompletableFuture<RpcMessage> request(RpcMessage message) {
        int id = nextId();
        Pending call = new Pending(options.clock.nanos() + options.requestTimeout.toNanos());
        pending.put(id, call);
        write(message.as(MessageType.REQUEST, id)).whenComplete((sent, failure) -> {
            if (failure != null) {
                fail(id, failure);
            }
        });
        scheduleSweep();
        return call.reply;
    }

    /** Sends a message that has no reply. Completes once it has been written. */
    public CompletableFuture<Void> send(RpcMessage message) {
        return write(message.as(MessageType.ONE_WAY, nextId()));
    }

    /** Refuses frames from this peer that are larger than this, such as until it has shown who it is. */
    public void limitFrames(int maxBytes) {
        decoder.limitTo(maxBytes);
    }

    /** The peer's IP address. */
    public String address() {
        InetSocketAddress remote = (InetSocketAddress) channel.remoteAddress();
        return remote == null ? "" : remote.getAddress().getHostAddress();
    }

    public boolean isOpen() {
        return channel.isActive();
    }

    public CompletionStage<Void> whenClosed() {
        return closed;
    }

    /** Requests that are waiting fail at once. */
    public void close() {
        channel.close();
    }

    void closeBecause(Throwable cause) {
        closeCause = cause;
        close();
    }

    int nextId() {
        return lastId.incrementAndGet() & Integer.MAX_VALUE;
    }

    CompletableFuture<Void> write(RpcMessage message) {
        CompletableFuture<Void> written = new CompletableFuture<>();
        long bytes = (long) message.body().length + FRAME_OVERHEAD_BYTES;
        if (!channel.isActive()) {
            written.completeExceptionally(closedException());
        } else if (unsentBytes.get() > MAX_UNSENT_BYTES) {
            written.completeExceptionally(
                    new RemotingException(RemotingException.Code.BUSY, "the peer is not reading what it is sent"));
        } else {
            unsentBytes.addAndGet(bytes);
            channel.writeAndFlush(message).addListener(result -> {
                unsentBytes.addAndGet(-bytes);
                if (result.isSuccess()) {
                    written.complete(null);
                } else {
                    written.completeExceptionally(
                            RemotingException.from(result.cause(), RemotingException.Code.CLOSED));
                }
            });
        }
        return written;
    }

    /** A reply to a request that has timed out, or was never made on this connection, is ignored. */
    void receiveReply(RpcMessage reply) {
        if (reply.bodyType() == ErrorReplies.BODY_TYPE) {
            fail(reply.id(), ErrorReplies.read(reply));
            return;
        }
        Pending call = pending.remove(reply.id());
        if (call != null) {
            call.reply.complete(reply);
        }
    }

    private void fail(int id, Throwable cause) {
        Pending call = pending.remove(id);
        if (call != null) {
            call.reply.completeExceptionally(cause);
        }
    }

    private RemotingException closedException() {
        Throwable cause = closeCause;
        return new RemotingException(
                RemotingException.Code.CLOSED,
                "the connection closed" + (cause == null ? "" : ": " + cause.getMessage()));
    }

    private void scheduleSweep() {
        if (!pending.isEmpty() && sweepScheduled.compareAndSet(false, true)) {
            try {
                channel.eventLoop().schedule(this::sweep, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
            } catch (RejectedExecutionException stopped) {
                pending.keySet().forEach(id -> fail(id, closedException()));
            }
        }
    }

    private void sweep() {
        long now = options.clock.nanos();
        pending.forEach((id, call) -> {
            if (now - call.deadlineNanos >= 0) {
                fail(
                        id,
                        new RemotingException(
                                RemotingException.Code.TIMED_OUT,
                                "no reply in " + options.requestTimeout.toMillis() + " ms"));
            }
        });
        sweepScheduled.set(false);
        scheduleSweep();
    }
}
