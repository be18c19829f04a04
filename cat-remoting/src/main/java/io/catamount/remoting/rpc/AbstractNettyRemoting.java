package io.catamount.remoting.rpc;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.LogThrottle;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.AttributeKey;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the server and the client share: the pipeline, and the table that sends each message to its processor. */
@SuppressWarnings("FutureReturnValueIgnored") // Each chain here ends in a callback that handles its failure.
public abstract class AbstractNettyRemoting implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AbstractNettyRemoting.class);
    private static final AttributeKey<Peer> PEER = AttributeKey.valueOf(Peer.class, "peer");

    final RemotingOptions options;
    final Set<Peer> peers = ConcurrentHashMap.newKeySet();

    private final Map<Integer, Route> processorTable = new ConcurrentHashMap<>();
    private final ChannelHandler handler = new MessageDispatcher();
    private final AtomicLong failedOneWays = new AtomicLong();
    private final LogThrottle logThrottle;

    private static final class Route {
        final RemotingProcessor processor;
        final Executor executor;

        Route(RemotingProcessor processor, Executor executor) {
            this.processor = processor;
            this.executor = executor;
        }
    }

    AbstractNettyRemoting(RemotingOptions options) {
        this.options = options;
        this.logThrottle = new LogThrottle(options.clock);
    }

    /**
     * Routes a body type, from 1 to 65535, to a processor.
     *
     * @param executor null for the I/O thread, which keeps a connection's messages in order and must never be blocked
     */
    public final void registerProcessor(int bodyType, RemotingProcessor processor, @Nullable Executor executor) {
        if (bodyType <= ErrorReplies.BODY_TYPE || bodyType > 0xFFFF) {
            throw new IllegalArgumentException("a processor's body type is from 1 to 65535, not " + bodyType);
        }
        if (processorTable.putIfAbsent(bodyType, new Route(processor, executor == null ? Runnable::run : executor))
                != null) {
            throw new IllegalArgumentException("body type " + bodyType + " already has a processor");
        }
    }

    /** How many one-way messages had no processor, found its pool full, or made it fail. */
    public final long failedOneWays() {
        return failedOneWays.get();
    }

    /** Closes every connection and ends the threads. */
    @Override
    public abstract void close();

    /** Hears of a frame that is about to cost the peer its connection. */
    abstract void refused(Peer peer, MalformedException cause);

    final Peer setUp(Channel channel, boolean pings) {
        ProtocolV1Decoder decoder = new ProtocolV1Decoder();
        Peer peer = new Peer(channel, decoder, options);
        channel.attr(PEER).set(peer);
        peers.add(peer);
        peer.whenClosed().thenRun(() -> peers.remove(peer));
        long pingMillis = pings ? options.pingAfter.toMillis() : 0;
        if (pings) {
            channel.pipeline().addLast(new PingWhenUnanswered(pingMillis));
        }
        channel.pipeline()
                .addLast(new IdleStateHandler(options.closeAfter.toMillis(), pingMillis, 0, TimeUnit.MILLISECONDS))
                .addLast(decoder, new ProtocolV1Encoder(), handler);
        return peer;
    }

    private void dispatch(Peer peer, RpcMessage message) {
        Route route = processorTable.get(message.bodyType());
        if (route == null) {
            fail(
                    peer,
                    message,
                    new RemotingException(
                            RemotingException.Code.UNKNOWN_TYPE, "no processor for body type " + message.bodyType()));
            return;
        }
        try {
            route.executor.execute(() -> process(route.processor, peer, message));
        } catch (RejectedExecutionException e) {
            fail(peer, message, new RemotingException(RemotingException.Code.BUSY, "every worker is busy"));
        }
    }

    private void process(RemotingProcessor processor, Peer peer, RpcMessage message) {
        try {
            processor.process(peer, message).whenComplete((body, failure) -> {
                if (failure != null) {
                    fail(peer, message, failure);
                } else if (message.type() == MessageType.REQUEST) {
                    RpcMessage reply = RpcMessage.of(message.bodyType(), body == null ? new byte[0] : body);
                    reply(peer, message, reply).exceptionally(unsent -> {
                        fail(peer, message, unsent);
                        return null;
                    });
                }
            });
        } catch (InvalidProtocolBufferException | MalformedException e) {
            fail(
                    peer,
                    message,
                    new RemotingException(RemotingException.Code.BAD_REQUEST, String.valueOf(e.getMessage())));
        } catch (Throwable e) {
            fail(peer, message, e);
        }
    }

    private void fail(Peer peer, RpcMessage message, Throwable cause) {
        RemotingException failure = RemotingException.from(cause, RemotingException.Code.FAILED);
        if (failure.code() == RemotingException.Code.FAILED && logThrottle.allows()) {
            LOG.warn("The processor of body type {} failed", message.bodyType(), cause);
        }
        if (message.type() == MessageType.ONE_WAY) {
            failedOneWays.incrementAndGet();
        } else {
            closeIfUnsent(peer, reply(peer, message, ErrorReplies.write(failure)));
        }
    }

    private static CompletableFuture<Void> reply(Peer peer, RpcMessage request, RpcMessage reply) {
        return peer.write(reply.compressedBy(request.compressor()).as(MessageType.RESPONSE, request.id()));
    }

    /** A peer that cannot even be answered learns of it by the close, and does not wait out its timeout. */
    private static void closeIfUnsent(Peer peer, CompletableFuture<Void> written) {
        written.exceptionally(cause -> {
            peer.closeBecause(cause);
            return null;
        });
    }

    /** A client that sends only one-way messages is never idle at writing, and would take the silence for a dead peer. */
    private static final class PingWhenUnanswered extends IdleStateHandler {
        PingWhenUnanswered(long millis) {
            super(millis, 0, 0, TimeUnit.MILLISECONDS);
        }

        @Override
        protected void channelIdle(ChannelHandlerContext context, IdleStateEvent event) {
            context.fireUserEventTriggered(IdleStateEvent.WRITER_IDLE_STATE_EVENT);
        }
    }

    @ChannelHandler.Sharable
    private final class MessageDispatcher extends SimpleChannelInboundHandler<RpcMessage> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, RpcMessage message) {
            Peer peer = context.channel().attr(PEER).get();
            if (message.type() == MessageType.PING) {
                closeIfUnsent(peer, peer.write(RpcMessage.heartbeat(MessageType.PONG, message.id())));
            } else if (message.type() == MessageType.RESPONSE) {
                peer.receiveReply(message);
            } else if (message.type() != MessageType.PONG) {
                dispatch(peer, message);
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            Peer peer = context.channel().attr(PEER).get();
            if (!(event instanceof IdleStateEvent)) {
                context.fireUserEventTriggered(event);
            } else if (((IdleStateEvent) event).state() == IdleState.READER_IDLE) {
                peer.closeBecause(
                        new TimeoutException("nothing was read for " + options.closeAfter.toMillis() + " ms"));
            } else {
                peer.write(RpcMessage.heartbeat(MessageType.PING, peer.nextId()));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            Peer peer = context.channel().attr(PEER).get();
            Throwable cause = failure.getCause() == null ? failure : failure.getCause();
            if (cause instanceof MalformedException) {
                refused(peer, (MalformedException) cause);
            }
            peer.closeBecause(cause);
        }
    }
}
