package io.catamount.remoting.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import io.catamount.remoting.rpc.RemotingException.Code;
import io.catamount.remoting.schema.Registration;
import io.catamount.testkit.Await;
import io.catamount.testkit.Certificates;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The module alone, as an RPC library, over loopback sockets. */
class RemotingTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int ECHO = 10;
    private static final int NEVER_ANSWERED = 11;
    private static final int CUSTOM = 12;
    private static final Duration NEVER = Duration.ofHours(1);
    private static final RemotingProcessor ECHOES = (peer, message) -> completedFuture(message.body());

    private final ManualClock clock = new ManualClock(0);

    /** Nothing times out by itself, so whatever a test sees fail did not fail for that. */
    private final RemotingOptions options =
            RemotingOptions.DEFAULT.withClock(clock).withIdleTimes(NEVER, NEVER);

    private final List<AbstractNettyRemoting> ends = new ArrayList<>();
    private final ExecutorService pool = WorkerPool.bounded("test-worker", 1, 1);
    private NettyRemotingServer server;
    private NettyRemotingClient client;
    private int port;

    @AfterEach
    void close() {
        pool.shutdownNow();
        ends.forEach(AbstractNettyRemoting::close);
    }

    @ParameterizedTest
    @EnumSource
    void aReplyHasItsRequestsTypeAndCompressor(Compressor compressor) throws IOException {
        RpcMessage reply =
                start().request(text(ECHO, "hello").compressedBy(compressor)).join();
        assertThat(textOf(reply)).isEqualTo("hello");
        assertThat(reply.bodyType()).isEqualTo(ECHO);
        assertThat(reply.compressor()).isEqualTo(compressor);
    }

    @Test
    void oneWayMessagesGoInBothDirections() throws IOException {
        Peer peer = start();
        CompletableFuture<RpcMessage> atServer = firstMessageTo(server);
        CompletableFuture<RpcMessage> atClient = firstMessageTo(client);

        peer.send(text(CUSTOM, "up").withHead("trace", "7")).join();
        assertThat(textOf(atServer.join())).isEqualTo("up");
        assertThat(atServer.join().head()).containsEntry("trace", "7");

        onlyClient().send(text(CUSTOM, "down")).join();
        assertThat(textOf(atClient.join())).isEqualTo("down");
        assertThat(atClient.join().type()).isEqualTo(MessageType.ONE_WAY);
    }

    @Test
    void theServerCanCallTheClient() throws IOException {
        start();
        client.registerProcessor(ECHO, ECHOES, null);
        assertAnswers(onlyClient());
    }

    @Test
    void aProcessorRunsOnItsExecutorOrElseOnTheIoThread() throws IOException {
        Peer peer = start();
        RemotingProcessor threadName = (from, message) ->
                completedFuture(Thread.currentThread().getName().getBytes(UTF_8));
        server.registerProcessor(CUSTOM, threadName, null);
        server.registerProcessor(CUSTOM + 1, threadName, pool);
        assertThat(textOf(peer.request(text(CUSTOM, "")).join())).contains("rpc");
        assertThat(textOf(peer.request(text(CUSTOM + 1, "")).join())).contains("test-worker");
    }

    @Test
    void anUnknownTypeAndEachKindOfFailureGetAnErrorReply() throws IOException {
        Peer peer = start();
        server.registerProcessor(
                20,
                (from, message) -> {
                    throw new IllegalStateException("thrown");
                },
                null);
        server.registerProcessor(21, (from, message) -> CompletableFuture.failedFuture(new IOException("later")), pool);
        server.registerProcessor(
                22,
                (from, message) ->
                        completedFuture(Registration.parseFrom(message.body()).toByteArray()),
                null);

        assertFails(peer.request(text(99, "")), Code.UNKNOWN_TYPE, "99");
        assertFails(peer.request(text(20, "")), Code.FAILED, "thrown");
        assertFails(peer.request(text(21, "")), Code.FAILED, "later");
        assertFails(peer.request(text(22, "\n")), Code.BAD_REQUEST, "");
        peer.send(text(99, "")).join();
        peer.send(text(20, "")).join();
        assertAnswers(peer);
        assertThat(server.failedOneWays()).isEqualTo(2);
    }

    @Test
    void aFullPoolAnswersBusyWhilePingsFlow() throws IOException {
        Peer peer = start();
        CountDownLatch release = new CountDownLatch(1);
        server.registerProcessor(
                CUSTOM,
                (from, message) -> {
                    release.await();
                    return completedFuture(message.body());
                },
                pool);
        CompletableFuture<RpcMessage> running = peer.request(text(CUSTOM, "running"));
        CompletableFuture<RpcMessage> queued = peer.request(text(CUSTOM, "queued"));

        assertFails(peer.request(text(CUSTOM, "")), Code.BUSY, "busy");
        try (Socket socket = new Socket(LOOPBACK, port)) {
            socket.getOutputStream().write(Frames.encode(text(CUSTOM, "")));
            assertThat(ErrorReplies.read(read(socket)).code()).isEqualTo(Code.BUSY);
            socket.getOutputStream().write(Frames.encode(RpcMessage.heartbeat(MessageType.PING, 5)));
            assertThat(read(socket))
                    .extracting(RpcMessage::type, RpcMessage::id)
                    .containsExactly(MessageType.PONG, 5);
        }
        release.countDown();
        assertThat(textOf(running.join())).isEqualTo("running");
        assertThat(textOf(queued.join())).isEqualTo("queued");
    }

    @Test
    void aBadFrameIsCountedAndClosesOnlyItsConnection() throws IOException {
        Peer peer = start();
        try (Socket socket = new Socket(LOOPBACK, port)) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\n".getBytes(UTF_8));
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
        assertThat(server.badFrames()).isEqualTo(1);
        assertAnswers(peer);
    }

    @Test
    void whatIsTooLargeFailsAtItsSenderAndTheConnectionGoesOn() throws IOException {
        Peer peer = start();
        server.registerProcessor(CUSTOM, (from, message) -> completedFuture(new byte[9 << 20]), null);

        assertFails(peer.request(RpcMessage.of(ECHO, new byte[9 << 20])), Code.TOO_LARGE, "over the limit of 8388608");
        assertFails(peer.request(text(ECHO, "").withHead("k", "v".repeat(70_000))), Code.TOO_LARGE, "a head");
        assertFails(peer.request(text(CUSTOM, "")), Code.TOO_LARGE, "a body");
        assertAnswers(peer);
        assertThat(server.badFrames()).isZero();
    }

    @Test
    void theSweepFailsOnlyOverdueRequestsWhateverWallTimeDoes() throws IOException {
        Peer peer = start();
        CompletableFuture<RpcMessage> older = peer.request(text(NEVER_ANSWERED, ""));
        clock.advance(Duration.ofSeconds(1));
        CompletableFuture<RpcMessage> newer = peer.request(text(NEVER_ANSWERED, ""));
        clock.set(Duration.ofDays(1).toMillis());

        clock.advance(Duration.ofSeconds(29));
        assertFails(older, Code.TIMED_OUT, "30000 ms");
        assertAnswers(peer);
        assertThat(newer).isNotDone();

        clock.advance(Duration.ofSeconds(1));
        assertFails(newer, Code.TIMED_OUT, "30000 ms");
    }

    @Test
    void aClientCanWaitLessLong() throws IOException {
        start();
        CompletableFuture<RpcMessage> request =
                connect(options.withRequestTimeout(Duration.ofSeconds(2))).request(text(NEVER_ANSWERED, ""));

        clock.advance(Duration.ofSeconds(2));
        assertFails(request, Code.TIMED_OUT, "2000 ms");
    }

    @Test
    void aCloseAtEitherEndFailsWaitingRequestsAtOnce() throws IOException {
        Peer first = start();
        Peer second = connect(options);
        CompletableFuture<RpcMessage> ofFirst = first.request(text(NEVER_ANSWERED, ""));
        CompletableFuture<RpcMessage> ofSecond = second.request(text(NEVER_ANSWERED, ""));

        first.close();
        assertFails(ofFirst, Code.CLOSED, "");
        assertFails(first.request(text(ECHO, "")), Code.CLOSED, "closed");
        server.close();
        assertFails(ofSecond, Code.CLOSED, "");
    }

    @Test
    void aClosedClientRefusesToConnect() throws IOException {
        start();
        client.close();
        assertFails(client.connect(LOOPBACK.getHostAddress(), port), Code.CLOSED, "the client is closed");
    }

    @Test
    void aReplyCountsOnlyOnTheConnectionThatWasAsked() throws IOException {
        listen(options);
        try (Socket asked = new Socket(LOOPBACK, port)) {
            CompletableFuture<RpcMessage> call = onlyClient().request(text(CUSTOM, ""));
            int id = read(asked).id();
            try (Socket other = new Socket(LOOPBACK, port)) {
                other.getOutputStream()
                        .write(Frames.encode(text(CUSTOM, "other").as(MessageType.RESPONSE, id)));
                other.getOutputStream().write(Frames.encode(RpcMessage.heartbeat(MessageType.PING, 1)));
                assertThat(read(other).type()).isEqualTo(MessageType.PONG);
            }
            asked.getOutputStream().write(Frames.encode(text(CUSTOM, "asked").as(MessageType.RESPONSE, id)));
            assertThat(textOf(call.join())).isEqualTo("asked");
        }
    }

    @Test
    void theServerClosesASilentConnection() throws IOException {
        listen(options.withIdleTimes(NEVER, Duration.ofMillis(50)));
        try (Socket socket = new Socket(LOOPBACK, port)) {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void anIdleClientPingsAndLeavesAServerThatNeverAnswers() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, LOOPBACK)) {
            port = mute.getLocalPort();
            Peer peer = connect(options.withIdleTimes(Duration.ofMillis(20), Duration.ofMillis(500)));
            try (Socket socket = mute.accept()) {
                assertThat(read(socket).type()).isEqualTo(MessageType.PING);
                Await.until(() -> !peer.isOpen());
                assertFails(peer.request(text(ECHO, "")), Code.CLOSED, "nothing was read for 500 ms");
            }
        }
    }

    @Test
    void aClientThatWritesAndHearsNothingPingsToo() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, LOOPBACK)) {
            port = mute.getLocalPort();
            Peer peer = connect(options.withIdleTimes(Duration.ofMillis(300), NEVER));
            try (Socket socket = mute.accept()) {
                Await.until(() -> {
                    peer.send(text(CUSTOM, "")).join();
                    return read(socket).type() == MessageType.PING;
                });
            }
        }
    }

    @Test
    void sendsToAPeerThatDoesNotReadFailAndBlockNobody() throws IOException {
        listen(options);
        try (Socket deaf = new Socket(LOOPBACK, port)) {
            Peer peer = onlyClient();
            RpcMessage megabyte = RpcMessage.of(CUSTOM, new byte[1 << 20]);
            AtomicInteger sends = new AtomicInteger();
            CompletableFuture<Void> refused = Await.until(
                    () -> peer.send(megabyte),
                    sent -> sent.isCompletedExceptionally() || sends.incrementAndGet() == 100);

            assertThat(refused).isDone();
            assertFails(refused, Code.BUSY, "not reading");
            assertAnswers(connect(options));
        }
    }

    @Test
    void tlsNeedsATrustedCertificateThatNamesTheServer(@TempDir Path folder) throws Exception {
        KeyStore.PrivateKeyEntry right =
                Certificates.make(folder.resolve("right.p12"), "ip:" + LOOPBACK.getHostAddress());
        KeyStore.PrivateKeyEntry misnamed = Certificates.make(folder.resolve("misnamed.p12"), "dns:other.invalid");

        listen(serving(right));
        assertAnswers(connect(trusting(right)));
        assertFails(connect(trusting(misnamed)).request(text(ECHO, "")), Code.CLOSED, "");
        assertFails(connect(options).request(text(ECHO, "")), Code.CLOSED, "");

        listen(serving(misnamed));
        assertFails(connect(trusting(misnamed)).request(text(ECHO, "")), Code.CLOSED, "");
    }

    private RemotingOptions serving(KeyStore.PrivateKeyEntry identity) throws IOException {
        PrivateKey key = identity.getPrivateKey();
        return options.withTls(SslContextBuilder.forServer(key, (X509Certificate) identity.getCertificate())
                .build());
    }

    private RemotingOptions trusting(KeyStore.PrivateKeyEntry identity) throws IOException {
        return options.withTls(SslContextBuilder.forClient()
                .trustManager((X509Certificate) identity.getCertificate())
                .build());
    }

    private Peer start() throws IOException {
        listen(options);
        return connect(options);
    }

    private void listen(RemotingOptions with) throws IOException {
        server = new NettyRemotingServer(with);
        ends.add(server);
        server.registerProcessor(ECHO, ECHOES, null);
        server.registerProcessor(NEVER_ANSWERED, (peer, message) -> new CompletableFuture<>(), null);
        port = server.bind(new InetSocketAddress(LOOPBACK, 0)).getPort();
    }

    private Peer connect(RemotingOptions with) {
        client = new NettyRemotingClient(with);
        ends.add(client);
        return client.connect(LOOPBACK.getHostAddress(), port).join();
    }

    private Peer onlyClient() {
        return Await.until(server::peers, peers -> peers.size() == 1).get(0);
    }

    private static CompletableFuture<RpcMessage> firstMessageTo(AbstractNettyRemoting end) {
        CompletableFuture<RpcMessage> first = new CompletableFuture<>();
        end.registerProcessor(
                CUSTOM,
                (peer, message) -> {
                    first.complete(message);
                    return completedFuture(new byte[0]);
                },
                null);
        return first;
    }

    private static RpcMessage read(Socket socket) {
        try {
            byte[] start = socket.getInputStream().readNBytes(7);
            byte[] rest =
                    socket.getInputStream().readNBytes(ByteBuffer.wrap(start).getInt(3) - 7);
            return Frames.decode(start, rest).get(0);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static RpcMessage text(int bodyType, String text) {
        return RpcMessage.of(bodyType, text.getBytes(UTF_8));
    }

    private static String textOf(RpcMessage message) {
        return new String(message.body(), UTF_8);
    }

    private static void assertAnswers(Peer peer) {
        assertThat(textOf(peer.request(text(ECHO, "there?")).join())).isEqualTo("there?");
    }

    private static void assertFails(CompletableFuture<?> call, Code code, String why) {
        assertThatThrownBy(call::join).cause().isInstanceOfSatisfying(RemotingException.class, failure -> {
            assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
            assertThat(failure.getMessage()).contains(why);
        });
    }
}
