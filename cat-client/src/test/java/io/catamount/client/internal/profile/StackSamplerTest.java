package io.catamount.client.internal.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.time.ManualClock;
import io.catamount.testkit.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Real threads in real stacks, with the ticks made by the test. */
class StackSamplerTest implements SpanSource<StackSamplerTest.Request> {
    private final ManualClock clock = new ManualClock(1_800_000_000_000L);
    private final ThreadRegistry<Request> registry = new ThreadRegistry<>();
    private final StackSampler<Request> sampler =
            new StackSampler<>(registry, this, TimeUnit.SECONDS.toNanos(1), clock);
    private final List<StackProfile> sent = new ArrayList<>();
    private final List<String> deadlocks = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final CountDownLatch never = new CountDownLatch(1);

    final class Request {
        final String name;
        final long startNanos = clock.nanos();
        volatile boolean open = true;

        Request(String name) {
            this.name = name;
        }
    }

    private final class Runner extends SampledThread<Request> {
        volatile Request request;

        @Override
        protected Request span() {
            return request;
        }

        @Override
        protected Request requestOf(Request span) {
            return span;
        }
    }

    private interface Work {
        void run() throws InterruptedException;
    }

    @AfterEach
    void endThreads() throws InterruptedException {
        for (Thread thread : threads) {
            thread.interrupt();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    @Test
    void aSlowRequestsSamplesSayWhereItWaitedAndForWhom() {
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        Runner waiter = begin("/wait", never::await);
        Runner blocked = begin("/lock", lock::lockInterruptibly);
        tick(100);
        end(waiter, blocked);

        assertThat(samplesOf(StackProfile.Kind.REQUEST)
                        .filter(one -> one.slow)
                        .map(one -> one.request.name + " " + one.stack.state + " " + one.stack.lock + " "
                                + one.stack.owner))
                .containsExactlyInAnyOrder(
                        "/wait WAITING  ",
                        "/lock BLOCKED java.util.concurrent.locks.ReentrantLock "
                                + Thread.currentThread().getName());
        assertThat(millisOf("/lock")).isCloseTo(2_000, within(150L));
    }

    @Test
    void fiveHundredSlowThreadsCostAFewStacksAndStillAddUp() {
        List<Runner> runners = IntStream.range(0, 500)
                .mapToObj(i -> begin(i % 5 == 0 ? "/few" : "/many", never::await))
                .toList();
        clock.advance(Duration.ofSeconds(1));
        tick(250);
        end(runners.toArray(Runner[]::new));

        assertThat(sent.stream()
                        .flatMap(one -> one.samples.stream())
                        .mapToLong(one -> one.count)
                        .sum())
                .isEqualTo(250 * 16);
        assertThat(millisOf("/few") + millisOf("/many")).isCloseTo(500 * 6_000, within(100L));
        assertThat((double) millisOf("/few") / (500 * 6_000)).isCloseTo(0.2, within(0.05));
        assertThat(sent)
                .filteredOn(one -> one.kind == StackProfile.Kind.REQUEST)
                .hasSizeBetween(100, 130);
    }

    @Test
    void quickRequestsAreSampledNowAndThenAndStandForAll() {
        List<Runner> runners = IntStream.range(0, 8)
                .mapToObj(i -> begin("/quick", never::await))
                .toList();
        for (int left = 1_500; left > 0; left--) {
            tick(1);
            runners.forEach(runner -> {
                runner.request.open = false;
                runner.request = new Request("/quick");
            });
        }
        end(runners.toArray(Runner[]::new));

        assertThat(sent).extracting(one -> one.kind).containsOnly(StackProfile.Kind.MERGED);
        assertThat(samplesOf(StackProfile.Kind.MERGED)
                        .mapToLong(one -> one.count)
                        .sum())
                .isBetween(290L, 400L);
        assertThat(millisOf("/quick")).isCloseTo(8 * 30_000, within(8_000L));
    }

    @Test
    void aRequestIsReportedWhileItHangsAndOnceMoreWhenItEnds() {
        Runner runner = begin("/stuck", never::await);
        tick(1_250);
        assertThat(sent)
                .filteredOn(one -> one.kind != StackProfile.Kind.MERGED)
                .extracting(one -> one.kind + " " + one.ageMicros / 1_000_000)
                .containsExactly("HANGING 10", "HANGING 20");

        end(runner);
        assertThat(samplesOf(StackProfile.Kind.RELEASED)).isNotEmpty();
        assertThat(millisOf("/stuck")).isCloseTo(25_000, within(150L));
    }

    @Test
    void aDeadlockComesWithBothStacksOnceAMinute() {
        ReentrantLock left = new ReentrantLock();
        ReentrantLock right = new ReentrantLock();
        begin("/one", () -> {
            left.lock();
            Await.until(right::isLocked);
            right.lockInterruptibly();
        });
        begin("/other", () -> {
            right.lock();
            left.lockInterruptibly();
        });
        Await.until(() -> left.hasQueuedThreads()
                && right.hasQueuedThreads()
                && threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
        tick(3_000);

        assertThat(deadlocks)
                .singleElement()
                .asString()
                .startsWith("Deadlock: \"worker-0\" waits for a ")
                .contains("that \"worker-1\" holds", "And \"worker-1\" waits", "\tat ", "lockInterruptibly");
    }

    @Test
    void aThreadThatComesAgainIsWatchedOnce() {
        Runner latest = Stream.generate(() -> registry.add(new Runner()))
                .limit(30_000)
                .reduce((one, next) -> next)
                .orElseThrow();
        List<SampledThread<Request>> watched = new ArrayList<>();
        registry.forEachLive(watched::add);

        assertThat(watched).containsExactly(latest);
    }

    @Test
    void aNameThatAlwaysTakesLongIsNoLongerSlowUntilTheThreshold() {
        UsualDurations usual = new UsualDurations(1_000_000_000);
        SpanName name = new SpanName("URL", "/export");
        Random random = new Random(1);
        assertThat(usual.isSlow(name, 200_000_000, 0)).isTrue();

        for (long second = 1; second < 600; second++) {
            usual.isSlow(name, random.nextLong(200_000_000), second * 1_000_000_000);
        }
        assertThat(Stream.of(200, 500, 1_000).map(millis -> usual.isSlow(name, millis * 1_000_000L, 0)))
                .containsExactly(false, true, true);
    }

    /** Returns once its thread has come to rest. */
    private Runner begin(String name, Work work) {
        CompletableFuture<Runner> begun = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    Runner runner = registry.add(new Runner());
                    runner.request = new Request(name);
                    begun.complete(runner);
                    try {
                        work.run();
                    } catch (InterruptedException e) {
                        runner.request.open = false;
                    }
                },
                "worker-" + threads.size());
        threads.add(thread);
        thread.start();
        Runner runner = begun.join();
        while (thread.getState() == Thread.State.RUNNABLE) {
            Thread.onSpinWait();
        }
        return runner;
    }

    private void tick(int times) {
        for (int left = times; left > 0; left--) {
            clock.advance(Duration.ofMillis(20));
            sampler.tick();
        }
    }

    private void end(Runner... runners) {
        Stream.of(runners).forEach(runner -> runner.request.open = false);
        sampler.collector.report(true);
    }

    private Stream<StackSample> samplesOf(StackProfile.Kind kind) {
        return sent.stream().filter(one -> one.kind == kind).flatMap(one -> one.samples.stream());
    }

    private long millisOf(String name) {
        return sent.stream()
                        .flatMap(one -> one.samples.stream())
                        .filter(one -> one.request.name.equals(name))
                        .mapToLong(one -> one.micros)
                        .sum()
                / 1_000;
    }

    @Override
    public boolean isOpen(Request span) {
        return span.open;
    }

    @Override
    public long ageNanos(Request span) {
        return clock.nanos() - span.startNanos;
    }

    @Override
    public SpanName nameOf(Request span) {
        return new SpanName("URL", span.name);
    }

    @Override
    public long idOf(Request span) {
        return 1;
    }

    @Override
    public void send(StackProfile profile, Request request, long startMillis) {
        sent.add(profile);
    }

    @Override
    public void sendDeadlock(String text) {
        deadlocks.add(text);
    }

    @Override
    public void failed(Throwable cause) {
        throw new AssertionError(cause);
    }
}
