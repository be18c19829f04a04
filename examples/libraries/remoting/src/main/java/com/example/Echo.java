package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.remoting.rpc.NettyRemotingClient;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.rpc.RpcMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/** Protocol V1 as an RPC library, with a body type of one's own. */
public final class Echo {
    private static final int ECHO = 1_000;

    private Echo() {}

    public static void main(String[] arguments) throws IOException {
        try (NettyRemotingServer server = new NettyRemotingServer(RemotingOptions.DEFAULT);
                NettyRemotingClient client = new NettyRemotingClient(RemotingOptions.DEFAULT)) {
            server.registerProcessor(ECHO, (peer, request) -> CompletableFuture.completedFuture(request.body()), null);
            int port = server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .getPort();
            RpcMessage reply = client.connect("127.0.0.1", port)
                    .join()
                    .request(RpcMessage.of(ECHO, "hello".getBytes(UTF_8)))
                    .join();
            assert new String(reply.body(), UTF_8).equals("hello");
        }
    }
}
