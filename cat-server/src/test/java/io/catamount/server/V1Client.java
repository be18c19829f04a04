package io.catamount.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingClient;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.ClientSettings;
import io.catamount.remoting.schema.Registration;
import java.util.concurrent.CompletableFuture;

/** One V1 connection that sends just what a test tells it to. A call's outcome is OK or the name of an error code. */
public final class V1Client implements AutoCloseable {
    public static final String OK = "OK";
    public static final long PRODUCER = 42;
    public static final Origin SHOP = new Origin("shop", "web-1", "10.0.0.1");

    public final CompletableFuture<ClientSettings> settings = new CompletableFuture<>();
    public volatile double latestSample;
    private final NettyRemotingClient client;
    private final Peer peer;

    public V1Client(int port) {
        this(port, RemotingOptions.DEFAULT);
    }

    public V1Client(int port, RemotingOptions options) {
        client = new NettyRemotingClient(options);
        client.registerProcessor(
                BodyTypes.SETTINGS,
                (server, message) -> {
                    ClientSettings sent = ClientSettings.parseFrom(message.body());
                    latestSample = sent.getSample();
                    settings.complete(sent);
                    return completedFuture(new byte[0]);
                },
                null);
        peer = client.connect("127.0.0.1", port).join();
    }

    public static V1Client registered(int port) {
        V1Client client = new V1Client(port);
        String outcome = client.register("shop", "");
        if (!outcome.equals(OK)) {
            throw new AssertionError("the registration got " + outcome);
        }
        return client;
    }

    public String register(String domain, String token) {
        Registration registration = Registration.newBuilder()
                .setDomain(domain)
                .setHost(SHOP.host())
                .setIngestToken(token)
                .build();
        return call(BodyTypes.REGISTER, registration.toByteArray()).join();
    }

    public String send(byte[] block) {
        return startSending(block).join();
    }

    public CompletableFuture<String> startSending(byte[] block) {
        return call(BodyTypes.BATCH, block);
    }

    private CompletableFuture<String> call(int bodyType, byte[] body) {
        return peer.request(RpcMessage.of(bodyType, body))
                .handle((reply, failure) -> failure == null
                        ? OK
                        : RemotingException.from(failure, RemotingException.Code.FAILED)
                                .code()
                                .name());
    }

    /** One call, whose id is {@code v1-} and the sequence. */
    public static byte[] block(long sequence) {
        return new BlockBuilder()
                .add(tree("v1-" + sequence, TestServer.NOW))
                .seal(PRODUCER, sequence)
                .bytes();
    }

    public static MessageTree tree(String id, long startMillis) {
        Span root = Span.builder(SpanKind.TRANSACTION, "URL", "/", startMillis).build();
        return MessageTree.builder(SHOP, root).id(id).build();
    }

    @Override
    public void close() {
        client.close();
    }
}
