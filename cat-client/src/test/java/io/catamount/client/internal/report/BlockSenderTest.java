package io.catamount.client.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Catamount;
import io.catamount.client.LoopbackServer;
import io.catamount.client.ManualClient;
import io.catamount.client.ReceivedBlocks;
import io.catamount.client.Transaction;
import io.catamount.common.message.Span;
import io.catamount.common.time.ManualClock;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.remoting.schema.ClientSettings;
import io.catamount.testkit.Await;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class BlockSenderTest {
    private final LoopbackServer server = new LoopbackServer();
    private final ReceivedBlocks ledger = server.ledger;

    @AfterEach
    void stopServer() {
        server.close();
    }

    @Test
    void deliversWithoutBeingAskedTo() {
        try (Catamount cat = Catamount.start("shop", server.address())) {
            cat.transaction("URL", "/pay").close();

            Await.until(() -> ledger.count("URL") == 1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 64})
    void deliversEveryCallOfManyThreadsOnce(int memoryMb) throws Exception {
        int threads = 8;
        int rounds = 4_000;
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try (Catamount cat =
                server.client().memoryMb(memoryMb).clientSample(0.5).start()) {
            Transaction shared = cat.transaction("Job", "shared").detach();
            AtomicReference<Transaction> passed = new AtomicReference<>(shared.child("Passed", "on"));
            List<CompletableFuture<Void>> workers = new ArrayList<>();
            for (int thread = 0; thread < threads; thread++) {
                workers.add(CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < rounds; i++) {
                                try (Transaction request = cat.transaction("URL", "/pay")) {
                                    shared.event("Shared", "step");
                                    // Two threads race to add to this call and to close it, while the reporter seals
                                    // its part.
                                    Transaction mine = request.child("Passed", "on");
                                    passed.getAndSet(mine).data("by", "next").close();
                                    mine.data("by", "owner");
                                    if (i % 2 == 0) {
                                        mine.close();
                                    }
                                }
                                if (i % 500 == 0) {
                                    cat.flush(Duration.ZERO);
                                }
                            }
                        },
                        pool));
            }
            workers.forEach(CompletableFuture::join);
            passed.get().close();
            shared.close();

            assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
            assertThat(List.of(ledger.count("URL"), ledger.count("Shared"), ledger.count("Passed") - 1))
                    .containsOnly((long) threads * rounds);
            assertThat(ledger.count("Job")).isEqualTo(1);
            assertThat(cat.droppedCalls()).isZero();
            assertThat(ManualClient.usedBytes(cat)).isZero();
        } finally {
            pool.shutdownNow();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void staysWithinItsMemoryUntilAServerThatIsDownOrDeafComesBack(boolean deaf) throws Exception {
        // A listening socket that nobody accepts from completes connections and reads nothing.
        ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        int port = socket.getLocalPort();
        if (!deaf) {
            socket.close();
        }
        String data = "x".repeat(50_000);
        try (socket;
                Catamount cat = LoopbackServer.clientOf(port).memoryMb(8).start()) {
            for (int i = 0; i < 20_000; i++) {
                cat.transaction("URL", "/order/" + i + "/" + "y".repeat(200))
                        .data("body", data)
                        .close();
                assertThat(ManualClient.usedBytes(cat)).isLessThan(4 << 20);
            }
            Await.until(() -> ManualClient.usedBytes(cat) == 0);
            assertThat(cat.flush(Duration.ofSeconds(Long.MIN_VALUE))).isFalse();
            socket.close();

            try (LoopbackServer revived = new LoopbackServer(port)) {
                assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
                assertThat(revived.ledger.dropped()).isPositive().isEqualTo(cat.droppedCalls());
                assertThat(revived.ledger.count("URL") + revived.ledger.dropped())
                        .isEqualTo(20_000);
                assertThat(revived.ledger.trees("URL").size()).isBetween(1, (3 << 20) / 50_000);
                cat.close();
            }
        }
    }

    @Test
    void sendsABlockAgainWhenTheConnectionIsCutBeforeItsAnswer() {
        server.onBlock = (peer, block) -> {
            server.onBlock = (again, copy) -> server.accept(copy);
            ledger.add(block);
            peer.close();
            return new CompletableFuture<>();
        };
        try (Catamount cat = server.client().start()) {
            cat.event("Step", "one");

            assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
            assertThat(ledger.repeats()).isEqualTo(1);
            assertThat(ledger.count("Step")).isEqualTo(1);
        }
    }

    @Test
    void sendsABlockAgainAfterBusyButNeverOneWhoseAnswerIsStillToCome() {
        CompletableFuture<byte[]> slowAnswer = new CompletableFuture<>();
        List<Long> sequences = new CopyOnWriteArrayList<>();
        server.onBlock = (peer, block) -> {
            sequences.add(block.sequence());
            if (sequences.size() == 1) {
                ledger.add(block);
                return slowAnswer;
            }
            return slowAnswer.isDone() ? server.accept(block) : LoopbackServer.refuse(RemotingException.Code.BUSY);
        };
        try (Catamount cat = server.client().start()) {
            for (int blocks = 1; blocks <= 2; blocks++) {
                int expected = blocks;
                cat.event("Step", "one");
                cat.flush(Duration.ZERO);
                Await.until(() -> sequences.size() >= expected);
            }
            assertThat(cat.flush(Duration.ofMillis(200))).isFalse();
            slowAnswer.complete(new byte[0]);

            assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
            assertThat(sequences).containsOnlyOnce(1L);
            assertThat(ledger.count("Step")).isEqualTo(2);
            assertThat(server.registrations).hasSize(1);
        }
    }

    @Test
    void reportsARejectedBlockAsDroppedEvenIfTheNoticeIsRejectedToo() {
        AtomicInteger rejections = new AtomicInteger(2);
        server.onBlock = (peer, block) -> rejections.getAndDecrement() > 0
                ? LoopbackServer.refuse(RemotingException.Code.BAD_REQUEST)
                : server.accept(block);
        try (Catamount cat = server.client().start()) {
            cat.event("Step", "one");
            cat.flush(LoopbackServer.PATIENCE);

            Await.until(() -> ledger.dropped() == 1);
            assertThat(cat.droppedCalls()).isEqualTo(1);
        }
    }

    @Test
    void reconnectsAtOnceWhenAnIdleConnectionIsCut() {
        try (Catamount cat = server.client().start()) {
            // With no heartbeats of its own, the client has no block to send after this one.
            Reporter reporter = ManualClient.reporterOf(cat);
            reporter.heartbeat.stop();
            reporter.addHeartbeat(Map.of());
            cat.flush(LoopbackServer.PATIENCE);
            server.cutConnections();

            Await.until(() -> server.registrations.size() == 2);
            assertThat(ledger.count("Heartbeat")).isEqualTo(1);
        }
    }

    @Test
    void skipsAServerThatIsDownAtTheStart() throws Exception {
        try (Catamount cat =
                Catamount.start("shop", "127.0.0.1:" + LoopbackServer.closedPort() + "," + server.address())) {
            cat.event("Step", "one");

            assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
            assertThat(ledger.count("Step")).isEqualTo(1);
        }
    }

    @Test
    void leavesAServerThatAnswersButTakesNothing() {
        ManualClock clock = new ManualClock(1_800_000_000_000L);
        try (LoopbackServer full = new LoopbackServer();
                Catamount cat =
                        ManualClient.start(full.client().servers(full.address() + "," + server.address()), clock)) {
            full.onBlock = (peer, block) -> LoopbackServer.refuse(RemotingException.Code.BUSY);
            cat.event("Step", "moved");
            Await.until(() -> {
                clock.advance(Duration.ofSeconds(10));
                return cat.flush(Duration.ofMillis(50));
            });
            assertThat(full.registrations).isNotEmpty();
            assertThat(ledger.spans("Step")).map(Span::name).containsExactly("moved");
        }
    }

    @Test
    void waitsForItsServerBeforeFailingOverToOneThatWasPushed() {
        ManualClock clock = new ManualClock(1_800_000_000_000L);
        LoopbackServer first = new LoopbackServer();
        first.settings = ClientSettings.newBuilder()
                .addServers("not an address")
                .addServers(server.address())
                .build();
        try (first;
                Catamount cat = ManualClient.start(first.client(), clock)) {
            cat.event("Step", "before");
            assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
            first.close();
            cat.event("Step", "after");
            for (int i = 0; i < 20; i++) {
                assertThat(cat.flush(Duration.ofMillis(10))).isFalse();
            }
            assertThat(server.registrations).isEmpty();

            Await.until(() -> {
                clock.advance(Duration.ofSeconds(10));
                return cat.flush(Duration.ofMillis(50));
            });
            assertThat(ledger.spans("Step")).map(Span::name).containsExactly("after");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void takesTheServersSampleUnlessItHasItsOwn(boolean own) {
        server.settings = ClientSettings.newBuilder().setSample(1e-12).build();
        try (Catamount cat = (own ? server.client().clientSample(1) : server.client()).start()) {
            cat.event("Step", "connect");
            cat.flush(LoopbackServer.PATIENCE);
            for (int i = 0; i < 100; i++) {
                cat.transaction("URL", "/pay").close();
            }
        }

        assertThat(ledger.count("URL")).isEqualTo(100);
        assertThat(ledger.trees("URL")).hasSize(own ? 100 : 0);
    }

    @Test
    void flushesOnCloseEvenOnAnInterruptedThreadAndLeavesNoThread() {
        Catamount cat = server.client().start();
        cat.event("Step", "before");
        Thread.currentThread().interrupt();
        cat.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(clientThreads()).isEmpty();
        cat.event("Step", "after");
        cat.close();
        assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
        assertThat(ledger.spans("Step")).map(Span::name).containsExactly("before");
    }

    @Test
    void countsWhatACloseHadToLeaveBehind() throws Exception {
        Catamount cat = LoopbackServer.clientOf(LoopbackServer.closedPort())
                .closeMillis(50)
                .start();
        cat.event("Step", "one");
        cat.count("orders", 5);
        cat.close();

        assertThat(cat.droppedCalls()).isEqualTo(2);
        assertThat(cat.flush(LoopbackServer.PATIENCE)).isFalse();
        assertThat(clientThreads()).isEmpty();
    }

    @Test
    void outlivesAnInterruptOfItsThreads() {
        try (Catamount cat = server.client().start()) {
            clientThreads().forEach(Thread::interrupt);
            cat.event("Step", "one");

            assertThat(cat.flush(LoopbackServer.PATIENCE)).isTrue();
            Await.until(() -> ledger.count("Heartbeat") == 1);
        }
    }

    private static List<Thread> clientThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("cat-(rpc-)?client.*"))
                .toList();
    }
}
