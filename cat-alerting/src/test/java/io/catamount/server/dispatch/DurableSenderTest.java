package io.catamount.server.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.dispatch.Delivery.Attempt;
import io.catamount.server.dispatch.Delivery.Outcome;
import io.catamount.server.dispatch.Delivery.State;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DurableSenderTest {
    private static final long START = 1_700_000_000_000L;
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final EventCodec<String> TEXT = new EventCodec<>() {
        @Override
        public String id(String event) {
            return event;
        }

        @Override
        public String encode(String event) {
            return event;
        }

        @Override
        public String decode(String text) {
            return text;
        }
    };

    private final ManualClock clock = new ManualClock(START);
    private final List<DurableSender<String>> opened = new ArrayList<>();
    private final Receiver receiver = new Receiver("main");
    private final AtomicReference<Throwable> nextStoreFault = new AtomicReference<>();
    private volatile Thread faulted;
    private volatile boolean diskIsFull;
    private Duration timeout = Duration.ofMinutes(2);
    private Store store;

    private static final class Receiver implements Sender<String> {
        final String name;
        final List<String> tried = new CopyOnWriteArrayList<>();
        final List<String> taken = new CopyOnWriteArrayList<>();
        volatile SenderException failure;
        volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

        Receiver(String name) {
            this.name = name;
        }

        @Override
        public String name() {
            return name;
        }

        /** Its wait ignores interruption. */
        @Override
        public void send(String event) throws SenderException {
            tried.add(event);
            gate.join();
            if (failure != null) {
                throw failure;
            }
            taken.add(event);
        }
    }

    @BeforeEach
    void openStore() {
        Store real = new MemoryStore();
        store = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    Throwable fault = nextStoreFault.getAndSet(null);
                    if (fault != null) {
                        faulted = Thread.currentThread();
                        throw fault;
                    }
                    if (diskIsFull && method.getName().equals("put")) {
                        throw new StoreException("the disk is full", null);
                    }
                    return method.invoke(real, arguments);
                });
    }

    @AfterEach
    void close() {
        receiver.gate.complete(null);
        opened.forEach(DurableSender::stop);
        store.close();
    }

    /** Three attempts, an hour of age, three events waiting and four records. */
    private DurableSender<String> open(Receiver to, RateLimit... limits) throws IOException {
        DeliveryPolicy policy = new DeliveryPolicy(
                timeout, SECOND, Duration.ofMinutes(1), 3, Duration.ofHours(1), 3, 4, List.of(limits));
        DurableSender<String> sender = new DurableSender<>(to, TEXT, policy, store, clock);
        opened.add(sender);
        sender.start();
        return sender;
    }

    private static Delivery awaitState(DurableSender<String> sender, String id, State state) {
        return Await.until(() -> sender.delivery(id).orElseThrow(), delivery -> delivery.state() == state);
    }

    private static Delivery awaitFailures(DurableSender<String> sender, String id, int count) {
        return Await.until(
                () -> sender.delivery(id).orElseThrow(),
                delivery -> delivery.attempts().stream()
                                .filter(attempt -> attempt.outcome() == Outcome.FAILED)
                                .count()
                        == count);
    }

    @Test
    void aHungSenderDelaysNeitherTheCallerNorAnother() throws Exception {
        receiver.gate = new CompletableFuture<>();
        Receiver healthy = new Receiver("healthy");
        Dispatcher<String> dispatcher = new SimpleDispatcher<>("test", List.of(open(receiver), open(healthy)));
        dispatcher.dispatch("a");
        dispatcher.dispatch("b");
        Await.until(() -> healthy.taken.equals(List.of("a", "b")));
        assertThat(receiver.taken).isEmpty();
        receiver.gate.complete(null);
        Await.until(() -> receiver.taken.equals(List.of("a", "b")));
    }

    @Test
    void makesExactlyItsAttemptsWithDoublingPauses() throws Exception {
        receiver.failure = SenderException.temporary("busy\r\n" + "x".repeat(1_000));
        DurableSender<String> sender = open(receiver);
        sender.send("a");
        awaitFailures(sender, "a", 1);
        clock.advance(SECOND);
        awaitFailures(sender, "a", 2);
        clock.advance(SECOND.multipliedBy(2));

        assertThat(awaitState(sender, "a", State.FAILED).attempts())
                .allSatisfy(attempt ->
                        assertThat(attempt.answer()).startsWith("busy x").hasSizeLessThanOrEqualTo(300))
                .extracting(Attempt::timeMillis)
                .containsExactly(START, START + 1_000, START + 3_000);
        assertThat(receiver.tried).hasSize(3);
        assertThat(IntStream.of(1, 2, 3, 9, 10, 300)
                        .mapToLong(n -> DeliveryPolicy.standard(SECOND, List.of())
                                .pauseAfter(n)
                                .toSeconds()))
                .containsExactly(1L, 2L, 4L, 256L, 300L, 300L);
    }

    @Test
    void keepsItsOrderThroughFailuresAndRestartsAndKnowsARepeat() throws Exception {
        receiver.failure = SenderException.temporary("down");
        DurableSender<String> first = open(receiver);
        first.send("firing");
        first.send("recovery");
        awaitFailures(first, "firing", 1);
        first.stop();
        assertThatThrownBy(() -> first.send("late"))
                .isInstanceOf(SenderException.class)
                .hasMessageContaining("stopped");
        assertThat(first.state()).isEqualTo(new BacklogState(2, 0, 0, 0, "down"));

        receiver.failure = null;
        DurableSender<String> second = open(receiver);
        second.send("recovery");
        awaitState(second, "recovery", State.DELIVERED);
        second.stop();

        DurableSender<String> third = open(receiver);
        third.send("firing");
        assertThat(third.state()).isEqualTo(new BacklogState(0, 2, 0, 0, null));
        assertThat(receiver.tried).containsExactly("firing", "firing", "recovery");
    }

    @Test
    void anAttemptThatIsCutShortIsOnRecordAndIsRepeated() throws Exception {
        receiver.gate = new CompletableFuture<>();
        DurableSender<String> first = open(receiver);
        first.send("a");
        Await.until(() -> !receiver.tried.isEmpty());
        first.stop();

        assertThat(awaitState(open(new Receiver("main")), "a", State.DELIVERED).attempts())
                .extracting(Attempt::outcome)
                .containsExactly(Outcome.UNKNOWN, Outcome.DELIVERED);
    }

    @Test
    void aCallThatWillNotEndTimesOutAndIsNotOvertaken() throws Exception {
        timeout = Duration.ofMillis(100);
        receiver.gate = new CompletableFuture<>();
        DurableSender<String> sender = open(receiver);
        sender.send("a");
        awaitFailures(sender, "a", 1);
        clock.advance(SECOND);
        assertThat(awaitFailures(sender, "a", 2).attempts())
                .allMatch(attempt -> attempt.answer().startsWith("No answer"));
        assertThat(receiver.tried).hasSizeLessThan(2);
    }

    @Test
    void everyEventIsCountedEvenOnceItsRecordIsGone() throws Exception {
        DurableSender<String> sender = open(receiver);
        sender.send("delivered");
        awaitState(sender, "delivered", State.DELIVERED);
        receiver.failure = SenderException.permanent("never");
        sender.send("refused");
        assertThat(awaitState(sender, "refused", State.FAILED).attempts()).hasSize(1);
        receiver.failure = SenderException.temporary("down", Duration.ofHours(1));
        sender.send("pushed out");
        awaitFailures(sender, "pushed out", 1);
        for (String event : List.of("x", "y", "z")) {
            sender.send(event);
        }
        assertThat(awaitState(sender, "pushed out", State.DROPPED).reason()).contains("full");
        clock.advance(Duration.ofHours(1));
        assertThat(awaitState(sender, "z", State.DROPPED).reason()).contains("old");
        sender.stop();

        DurableSender<String> again = open(receiver);
        assertThat(again.state()).isEqualTo(new BacklogState(0, 1, 1, 4, "down"));
        assertThat(again.delivery("refused")).isEmpty();
        assertThat(store.list("backlog-main"))
                .as("four records and the summary")
                .hasSize(5);
    }

    @Test
    void keepsToTheRateLimitAcrossARestart() throws Exception {
        RateLimit limit = new RateLimit(2, Duration.ofMinutes(1));
        DurableSender<String> first = open(receiver, limit);
        for (String event : List.of("a", "b", "c")) {
            first.send(event);
        }
        awaitState(first, "b", State.DELIVERED);
        first.stop();
        clock.advance(Duration.ofSeconds(59));

        DurableSender<String> second = open(receiver, limit);
        assertThat(second.probe("test").answer()).contains("nothing for 1 s");
        clock.advance(SECOND);
        assertThat(awaitState(second, "c", State.DELIVERED).attempts())
                .extracting(Attempt::timeMillis)
                .containsExactly(START + 60_000);
    }

    @Test
    void aReminderKeepsItsPlaceAndGivesWayToTheNext() throws Exception {
        receiver.gate = new CompletableFuture<>();
        DurableSender<String> sender = open(receiver);
        sender.send("firing");
        sender.remind("stale");
        sender.remind("still firing");
        sender.send("recovery");
        receiver.gate.complete(null);
        awaitState(sender, "recovery", State.DELIVERED);
        assertThat(receiver.taken).containsExactly("firing", "still firing", "recovery");
        assertThat(sender.state().delivered()).isEqualTo(2);
    }

    @Test
    void aFullDiskRefusesNewEventsButDeliversTheStoredOnes() throws Exception {
        receiver.gate = new CompletableFuture<>();
        DurableSender<String> sender = open(receiver);
        sender.send("a");
        sender.send("b");
        diskIsFull = true;
        assertThatThrownBy(() -> sender.send("c"))
                .isInstanceOf(SenderException.class)
                .hasCauseInstanceOf(StoreException.class);
        receiver.gate.complete(null);
        awaitState(sender, "b", State.DELIVERED);
        diskIsFull = false;
        sender.send("c");
        awaitState(sender, "c", State.DELIVERED);
        sender.stop();
        assertThat(open(receiver).state()).isEqualTo(new BacklogState(0, 3, 0, 0, null));
        assertThat(receiver.taken).containsExactly("a", "b", "c");
    }

    @Test
    void aNewerFormatIsRefusedUntouched() {
        store.put("backlog-main", "1", "{\"format\":2}");
        assertThatThrownBy(() -> open(receiver))
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContaining("backlog-main has format 2");
        assertThat(store.list("backlog-main")).isEqualTo(Map.of("1", "{\"format\":2}"));
    }

    @Test
    void anErrorInItsOwnThreadIsShownAndDeliveryGoesOn() throws Exception {
        receiver.gate = new CompletableFuture<>();
        receiver.failure = SenderException.temporary("busy");
        DurableSender<String> sender = open(receiver);
        sender.send("a");
        Await.until(() -> receiver.tried.size() == 1);
        nextStoreFault.set(new NoClassDefFoundError("a driver's class"));
        receiver.gate.complete(null);
        Await.until(() -> faulted != null
                && (!faulted.isAlive() || !"busy".equals(sender.state().problem())));
        assertThat(sender.state().problem()).contains("a driver's class");

        receiver.failure = null;
        clock.advance(Duration.ofMinutes(1));
        awaitState(sender, "a", State.DELIVERED);
        assertThat(sender.state().problem()).isNull();
    }

    @Test
    void aClockThatIsAYearAheadDropsNoEventAndForgetsNoRecord() throws Exception {
        DurableSender<String> first = open(receiver);
        first.send("delivered");
        awaitState(first, "delivered", State.DELIVERED);
        receiver.failure = SenderException.temporary("down");
        first.send("waiting");
        awaitFailures(first, "waiting", 1);
        first.stop();

        clock.set(START + Duration.ofDays(365).toMillis());
        receiver.failure = null;
        DurableSender<String> second = open(receiver);
        Await.until(() -> second.state().waiting() == 0);
        assertThat(receiver.taken).containsExactly("delivered", "waiting");
        assertThat(second.delivery("delivered")).isPresent();
    }
}
