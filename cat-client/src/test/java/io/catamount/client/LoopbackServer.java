package io.catamount.client;

import io.catamount.common.block.Block;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.rpc.RemotingProcessor;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.ClientSettings;
import io.catamount.remoting.schema.Registration;
import io.catamount.remoting.schema.Welcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;

/** A server on loopback that keeps what it is sent in a {@link ReceivedBlocks}. */
public final class LoopbackServer implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    public final ReceivedBlocks ledger = new ReceivedBlocks();
    public final List<Registration> registrations = new CopyOnWriteArrayList<>();
    final int port;

    /** How it answers each block. */
    public volatile BiFunction<Peer, Block, CompletionStage<byte[]>> onBlock = (peer, block) -> accept(block);

    /** Sent ahead of each welcome. */
    public volatile ClientSettings settings = ClientSettings.getDefaultInstance();

    private final NettyRemotingServer server = new NettyRemotingServer(RemotingOptions.DEFAULT);

    public LoopbackServer() {
        this(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    public LoopbackServer(int wantedPort) {
        server.registerProcessor(
                BodyTypes.REGISTER,
                (peer, message) -> {
                    registrations.add(Registration.parseFrom(message.body()));
                    peer.send(RpcMessage.of(BodyTypes.SETTINGS, settings.toByteArray()));
                    return CompletableFuture.completedFuture(Welcome.newBuilder()
                            .setWindowBytes(2 << 20)
                            .setBlockVersion(2)
                            .build()
                            .toByteArray());
                },
                null);
        server.registerProcessor(
                BodyTypes.BATCH, (peer, message) -> onBlock.apply(peer, Block.parse(message.body())), null);
        try {
            port = server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), wantedPort))
                    .getPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A port that was ours a moment ago, and on which nothing listens. */
    public static int closedPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public static CatamountBuilder clientOf(int port) {
        return Catamount.builder().domain("shop").servers("127.0.0.1:" + port);
    }

    public static CompletionStage<byte[]> refuse(RemotingException.Code code) {
        return CompletableFuture.failedFuture(new RemotingException(code, "as the test asked"));
    }

    public CatamountBuilder client() {
        return clientOf(port);
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public CompletionStage<byte[]> accept(Block block) {
        ledger.add(block);
        return CompletableFuture.completedFuture(new byte[0]);
    }

    public void serve(int bodyType, RemotingProcessor processor) {
        server.registerProcessor(bodyType, processor, null);
    }

    public void cutConnections() {
        server.peers().forEach(Peer::close);
    }

    @Override
    public void close() {
        server.close();
    }
}
