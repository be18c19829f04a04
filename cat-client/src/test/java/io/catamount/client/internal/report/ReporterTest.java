package io.catamount.client.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.client.Catamount;
import io.catamount.client.LoopbackServer;
import io.catamount.client.ManualClient;
import io.catamount.client.Transaction;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.time.Clock;
import io.catamount.common.time.ManualClock;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.testkit.Await;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReporterTest {
    @ParameterizedTest
    @ValueSource(strings = {"cat-client-reporter", "cat-client-uplink"})
    void aThreadGoesOnAfterAnError(String thread) throws InterruptedException {
        CountDownLatch thrown = new CountDownLatch(1);
        Clock failingOnce = new Clock() {
            @Override
            public long millis() {
                return Clock.SYSTEM.millis();
            }

            @Override
            public long nanos() {
                if (Thread.currentThread().getName().startsWith(thread) && thrown.getCount() > 0) {
                    thrown.countDown();
                    throw new NoClassDefFoundError("planted");
                }
                return Clock.SYSTEM.nanos();
            }
        };
        CountDownLatch delivered = new CountDownLatch(1);
        try (LoopbackServer server = new LoopbackServer();
                Catamount cat = ManualClient.start(server.client(), failingOnce)) {
            server.onBlock = (peer, block) -> {
                delivered.countDown();
                return server.accept(block);
            };
            assertThat(thrown.await(LoopbackServer.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
            cat.event("Step", "after");

            assertThat(delivered.await(LoopbackServer.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
        }
    }

    @Test
    void theExitLetsAnOpenRequestFinish() throws InterruptedException {
        try (LoopbackServer server = new LoopbackServer()) {
            Catamount cat = server.client().closeMillis(20_000).start();
            Transaction request = cat.transaction("URL", "/pay");
            Thread exit = ManualClient.reporterOf(cat).exitHook;
            exit.start();
            Await.until(() -> exit.getState() == Thread.State.TIMED_WAITING || !exit.isAlive());
            cat.event("Step", "draining");
            request.close();
            exit.join(LoopbackServer.PATIENCE.toMillis());

            assertThat(server.ledger.count("URL")).isEqualTo(1);
            assertThat(server.ledger.count("Step")).isEqualTo(1);
            assertThat(cat.droppedCalls()).isZero();
        }
    }

    @Test
    void aTransactionStillOpenAtTheCloseIsReportedAsDropped() {
        ManualClock clock = new ManualClock(1_800_000_000_000L);
        List<ClientDrop> notices = new CopyOnWriteArrayList<>();
        try (LoopbackServer server = new LoopbackServer()) {
            server.onBlock = (peer, block) -> {
                notices.addAll(block.clientDrops());
                return server.accept(block);
            };
            Catamount cat = ManualClient.start(server.client().closeMillis(20_000), clock);
            clock.set(clock.millis() - Duration.ofHours(3).toMillis());
            cat.transaction("Stream", "prices").detach();
            clock.advance(Duration.ofHours(3));
            Transaction job = cat.transaction("Job", "import");
            cat.event("Step", "one");
            clock.advance(Duration.ofMinutes(2));
            cat.close();
            job.close();

            assertThat(server.ledger.count("Step")).isEqualTo(1);
            assertThat(notices)
                    .extracting(ClientDrop::getCalls, ClientDrop::getFromMillis, ClientDrop::getToMillis)
                    .containsExactly(tuple(1L, 1_800_000_000_000L, 1_800_000_000_000L));
        }
    }

    @Test
    void aCloseTellsABusyServerOfTheCallsThatItLeavesUnsent() throws InterruptedException {
        ManualClock clock = new ManualClock(1_800_000_000_000L);
        BlockingQueue<ClientDrop> notices = new LinkedBlockingQueue<>();
        CountDownLatch refused = new CountDownLatch(1);
        try (LoopbackServer server = new LoopbackServer()) {
            server.serve(BodyTypes.UNSENT, (peer, message) -> {
                notices.add(ClientDrop.parseFrom(message.body()));
                return CompletableFuture.completedFuture(new byte[0]);
            });
            server.onBlock = (peer, block) -> {
                refused.countDown();
                return LoopbackServer.refuse(RemotingException.Code.BUSY);
            };
            Catamount cat = ManualClient.start(server.client().closeMillis(50), clock);
            cat.event("Step", "one");
            cat.flush(Duration.ZERO);
            assertThat(refused.await(LoopbackServer.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
            // Wall time alone, as the client leaves a server that has refused it for a minute.
            clock.set(clock.millis() + Duration.ofMinutes(2).toMillis());
            cat.count("orders", 5);
            cat.close();

            ClientDrop notice = notices.poll(LoopbackServer.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(notice.getCalls()).isEqualTo(2);
            assertThat(notice.getFromMillis()).isEqualTo(1_800_000_000_000L);
            assertThat(notice.getToMillis()).isEqualTo(clock.millis());
        }
    }
}
