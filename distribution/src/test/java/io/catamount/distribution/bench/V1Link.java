package io.catamount.distribution.bench;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.remoting.codec.NativeMessageCodec;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.Compressor;
import io.catamount.remoting.rpc.NettyRemotingClient;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.Registration;
import io.catamount.remoting.schema.Welcome;
import io.catamount.testkit.load.Link;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes a load's trees into blocks, of the size and age that the client's have, and sends them over protocol V1. */
public final class V1Link implements Link {
    private static final int BLOCK_BYTES = 256 << 10;
    private static final long BLOCK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long BUSY_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Sent(byte[] block, CompletableFuture<RpcMessage> acknowledgement) {}

    private final NettyRemotingClient client = new NettyRemotingClient(RemotingOptions.DEFAULT);
    private final MessageCodec codec = new NativeMessageCodec();
    private final BlockBuilder builder = new BlockBuilder();
    private final Deque<Sent> inFlight = new ArrayDeque<>();
    private final long producer = ThreadLocalRandom.current().nextLong() | 1;
    private final Peer server;
    private final int windowBytes;
    private long sequence;
    private long bytesInFlight;
    private long sealedNanos = System.nanoTime();

    public V1Link(int port) throws IOException {
        client.registerProcessor(
                BodyTypes.SETTINGS, (peer, settings) -> CompletableFuture.completedFuture(new byte[0]), null);
        server = client.connect("127.0.0.1", port).join();
        Registration registration = Registration.newBuilder()
                .setDomain("bench")
                .setHost("127.0.0.1")
                .build();
        RpcMessage welcome = server.request(RpcMessage.of(BodyTypes.REGISTER, registration.toByteArray()))
                .join();
        windowBytes = Welcome.parseFrom(welcome.body()).getWindowBytes();
    }

    @Override
    public void write(byte[] frames, int length) {
        long nowMillis = System.currentTimeMillis();
        ByteBuffer lengths = ByteBuffer.wrap(frames);
        for (int at = 0; at < length; ) {
            int end = at + Integer.BYTES + lengths.getInt(at);
            codec.decode(frames, at + Integer.BYTES + codec.magic().length(), end, nowMillis, builder.writer());
            builder.writer().commit();
            if (builder.isFull() || builder.sizeBytes() >= BLOCK_BYTES) {
                seal();
            }
            at = end;
        }
        if (System.nanoTime() - sealedNanos >= BLOCK_NANOS) {
            seal();
        }
    }

    public void add(MessageTree tree) {
        if (builder.add(tree).isFull() || builder.sizeBytes() >= BLOCK_BYTES) {
            seal();
        }
    }

    @Override
    public void close() {
        try (client) {
            seal();
            while (!inFlight.isEmpty()) {
                awaitOldest();
            }
        }
    }

    private void seal() {
        sealedNanos = System.nanoTime();
        if (builder.isEmpty()) {
            return;
        }
        byte[] block = builder.seal(producer, ++sequence).bytes();
        while (!inFlight.isEmpty()
                && (bytesInFlight + block.length > windowBytes
                        || inFlight.element().acknowledgement.isDone())) {
            awaitOldest();
        }
        bytesInFlight += block.length;
        send(block);
    }

    private void send(byte[] block) {
        inFlight.add(new Sent(
                block, server.request(RpcMessage.of(BodyTypes.BATCH, block).compressedBy(Compressor.LZ4))));
    }

    private void awaitOldest() {
        try {
            inFlight.element().acknowledgement.join();
            bytesInFlight -= inFlight.remove().block.length;
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof RemotingException refusal) || refusal.code() != RemotingException.Code.BUSY) {
                throw e;
            }
            // The server has turned away all the later blocks too.
            LockSupport.parkNanos(BUSY_PAUSE_NANOS);
            for (int left = inFlight.size(); left > 0; left--) {
                send(inFlight.remove().block);
            }
        }
    }
}
