package io.catamount.client.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.catamount.client.GuardedClient;
import io.catamount.client.Limit;
import io.catamount.client.ReceivedBlocks;
import io.catamount.client.Refusal;
import io.catamount.client.Transaction;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallAdmission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlowControlTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void noSecondHasMoreThanTheLimitWhereverItBeginsAndNoCallIsRefusedWhileThereIsRoom(int seed) {
        Random random = new Random(seed);
        int limit = 1 + random.nextInt(60);
        GuardedClient flow = new GuardedClient(Limit.rate("r", limit));
        List<Long> runs = new ArrayList<>();
        flow.rig.tracer.pause = wait -> runs.add(flow.rig.clock.nanos() + wait);
        for (int call = 0; call < 3_000; call++) {
            flow.rig.clock.advance(
                    Duration.ofNanos(random.nextLong(random.nextInt(100) == 0 ? 2_000_000_000 : 900_000_000 / limit)));
            long now = flow.rig.clock.nanos();
            int before = runs.size();
            Transaction transaction = flow.cat.transaction("URL", "/pay");
            if ((random.nextInt(10) == 0 ? transaction.admitUrgently() : transaction.admit()) != null) {
                assertThat(runs.stream()
                                .filter(run -> run > now - 1_010_000_000)
                                .count())
                        .isGreaterThanOrEqualTo(limit);
            } else if (runs.size() == before) {
                runs.add(now);
            }
            transaction.close();
        }

        Collections.sort(runs);
        assertThat(runs).hasSizeBetween(limit + 1, 2_999);
        for (int run = limit; run < runs.size(); run++) {
            assertThat(runs.get(run) - runs.get(run - limit)).isGreaterThanOrEqualTo(1_000_000_000);
        }
    }

    @Test
    void underSaturationEverySecondIsFull() throws Exception {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 1_000));
        for (int second = 0; second < 3; second++) {
            assertThat(together(32, () -> flow.passesOf(100))).isEqualTo(1_000);
            flow.after(999);
            assertThat(flow.passes()).isFalse();
            flow.after(1);
        }
    }

    @Test
    void threadsThatComeTogetherNeverOvershoot() throws Exception {
        GuardedClient all = new GuardedClient();
        all.cat.limit(Limit.rate("all", 20));

        assertThat(Stream.of(
                        new GuardedClient(Limit.rate("r", 20)),
                        new GuardedClient(Limit.concurrency("c", 5)),
                        new GuardedClient(Limit.rate("p", 1).paced(Duration.ZERO)),
                        all))
                .map(flow -> together(64, () -> flow.enter().refusal() == null ? 1L : 0L))
                .containsExactly(20L, 5L, 1L, 20L);
    }

    private static long together(int threads, Callable<Long> each) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            CyclicBarrier start = new CyclicBarrier(threads);
            Callable<Long> task = () -> {
                start.await();
                return each.call();
            };
            long sum = 0;
            for (var result : pool.invokeAll(Collections.nCopies(threads, task))) {
                sum += result.get();
            }
            return sum;
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void aStepOfTheWallClockChangesNothing() {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 10));
        flow.offer(100, 1);
        flow.rig.clock.set(flow.rig.clock.millis() - 60_000);

        assertThat(List.of(flow.offer(100, 1), flow.offer(100, 1), flow.offer(100, 1)))
                .containsOnly(10L);
    }

    @Test
    void anUrgentCallBorrowsFromTheNextWindow() {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 2));
        flow.passesOf(2);
        flow.after(400);
        assertThat(flow.cat.transaction("URL", "/pay").detach().admitUrgently()).isNotNull();
        flow.after(300);

        assertThat(flow.cat.transaction("URL", "/pay").detach().admitUrgently()).isNull();
        assertThat(flow.waitsMillis).containsExactly(300L);
        flow.after(300);
        assertThat(flow.passesOf(5)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"1500, 4000, 15000", "5000, 8000, 50000", "0.2, 100, 2"})
    void pacingKeepsAnyRate(double rate, int offered, long expected) {
        GuardedClient flow = new GuardedClient(Limit.rate("r", rate).paced(Duration.ofMillis(5)));
        flow.rig.tracer.pause = wait -> {};

        assertThat(flow.offer(offered, 10)).isCloseTo(expected, withinPercentage(1));
    }

    @Test
    void pacedCallsQueueEvenlyUpToTheLongestWait() {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 10).paced(Duration.ofMillis(300)));

        assertThat(flow.passesOf(10)).isEqualTo(4);
        assertThat(flow.waitsMillis).containsExactly(100L, 200L, 300L);
    }

    @Test
    void aColdResourceStartsAtAThirdAndGoesColdAgainWhenIdle() {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 90).warmingUp(5));

        List<Long> seconds = Stream.generate(() -> flow.offer(200, 1)).limit(8).toList();
        assertThat(seconds).isSorted().startsWith(30L).endsWith(90L);
        assertThat(seconds.get(3)).isLessThan(60);
        flow.after(60_000);
        assertThat(flow.offer(200, 1)).isEqualTo(30);
    }

    @Test
    void aRateUnderThreeStillWarmsUp() {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 2).warmingUp(3));
        flow.offer(10, 10);

        assertThat(flow.offer(10, 1)).isEqualTo(2);
    }

    @Test
    void aPlaceIsFreedOnceHoweverOftenItsCallIsClosedAndNeverByARefusedCall() {
        GuardedClient flow = new GuardedClient(Limit.concurrency("c", 1));
        Transaction first = flow.enter();
        assertThat(flow.passesOf(3)).isZero();
        first.close();
        first.close();

        assertThat(flow.enter().refusal()).isNull();
        assertThat(flow.enter().refusal().reason()).isEqualTo(Refusal.Reason.CONCURRENCY);
    }

    @Test
    void aRefusedCallUsesUpNoOtherRule() {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 2), Limit.concurrency("c", 1));
        Transaction first = flow.enter();
        assertThat(flow.enter().refusal().rule()).isEqualTo("c");
        first.close();

        assertThat(flow.passesOf(3)).isEqualTo(1);
    }

    @Test
    void callersAreLimitedByNameOrEachApart() {
        GuardedClient flow = new GuardedClient(
                Limit.rate("app", 2).forCaller("app"),
                Limit.rate("others", 1).forCaller("*"),
                Limit.deny("bots", "bot"));

        assertThat(Stream.of("app", "app", "app", "a", "a", "b", "bot", "", ""))
                .map(flow::passesFrom)
                .containsExactly(true, true, false, true, false, true, false, true, true);
        flow.set(Limit.allow("friends", "app"));
        assertThat(Stream.of("app", "a", "")).map(flow::passesFrom).containsExactly(true, false, false);
    }

    @Test
    void aCallInsideARequestRunsForThatRequestsCaller() {
        GuardedClient flow = new GuardedClient();
        flow.cat.limit(Limit.deny("bots", "bot").on("", "query"));

        try (Transaction request = flow.cat.entry("URL", "/pay", Map.of("X-CAT-APP", "bot")::get)) {
            assertThat(flow.cat.guard("SQL", "query").refusal().reason()).isEqualTo(Refusal.Reason.CALLER);
            assertThat(request.refusal()).isNull();
        }
    }

    @Test
    void eachValueOfAParameterHasItsOwnLimit() {
        GuardedClient flow = new GuardedClient(
                Limit.rate("hot", 2).forEachValueOf("-1").except("7", 5).withBurst(1));

        assertThat(List.of(
                        flow.passesOf(9, "x", 1),
                        flow.passesOf(9, "x", 7),
                        flow.passesOf(9),
                        flow.passesOf(9, "x", null)))
                .containsExactly(3L, 6L, 9L, 9L);
        flow.after(1_001);
        assertThat(flow.passesOf(9, 1)).isEqualTo(2);
        flow.set(Limit.rate("hot", 1).forEachValueOf("sku"));
        assertThat(flow.passesOf(9, Map.of("sku", "a"))).isEqualTo(1);
    }

    @Test
    void aHotValueStaysLimitedInAFloodOfOthersAndABrokenArgumentThrowsNothing() {
        GuardedClient flow = new GuardedClient(Limit.rate("hot", 1).forEachValueOf("id"));
        Function<String, Object> broken = name -> {
            throw new IllegalStateException();
        };

        assertThat(IntStream.range(0, 10_000)
                        .filter(id -> flow.passes(Map.of("id", id)) && flow.passes(Map.of("id", "hot"))))
                .hasSize(1);
        assertThat(flow.passes(broken)).isTrue();
    }

    @Test
    void aRuleHoldsHoweverManyResourcesWereSeenBefore() {
        GuardedClient flow = new GuardedClient(Limit.rate("none", 0));
        for (int resource = 0; resource < 10_000; resource++) {
            try (Transaction request = flow.cat.guard("URL", "/" + resource % 3_000)) {
                assertThat(GuardedClient.passes(flow.cat.guard("SQL", "q" + resource)) && request.refusal() == null)
                        .isTrue();
            }
        }

        assertThat(flow.passes()).isFalse();
        assertThat(flow.cat.guard("Call", "/pay").refusal()).isNull();
    }

    @Test
    void loadShedsOnlyIncomingRequestsAndOnlyThoseThatWouldQueue() {
        GuardedClient flow = new GuardedClient();
        flow.cat.limit(Limit.cpu("cpu", 0.8), Limit.load("load", 4));
        flow.rig.tracer.flow.machine.set(0.9, 0);
        assertThat(flow.enter().refusal().reason()).isEqualTo(Refusal.Reason.LOAD);
        assertThat(GuardedClient.passes(flow.cat.guard("SQL", "query"))).isTrue();

        flow.rig.tracer.flow.machine.set(0.8, 4);
        List<Transaction> running = Stream.generate(flow::enter).limit(25).toList();
        flow.after(100);
        running.forEach(Transaction::close);
        flow.rig.tracer.flow.machine.set(0.8, 5);
        // 25 calls of 100 ms in half a second show room for five at once.
        assertThat(Stream.generate(flow::enter).limit(20).filter(call -> call.refusal() == null))
                .hasSize(6);
    }

    @Test
    void slowRequestsShedOthersUntilTheyHaveLeftTheWindow() {
        GuardedClient flow = new GuardedClient();
        flow.cat.limit(Limit.meanMs("slow", 50));
        Transaction slow = flow.enter();
        flow.after(51);
        slow.close();

        assertThat(flow.passes()).isFalse();
        flow.after(1_000);
        assertThat(flow.passes()).isTrue();
    }

    @Test
    void aShadowRuleCountsWhatItWouldRefuseAndIsEnforcedWithWhatItHasCounted() throws InterruptedException {
        GuardedClient flow = new GuardedClient(
                Limit.rate("r", 3).inShadow(),
                Limit.rate("p", 1).paced(Duration.ofSeconds(60)).inShadow());
        assertThat(flow.passesOf(10)).isEqualTo(10);
        assertThat(flow.waitsMillis).isEmpty();

        flow.set(Limit.rate("r", 4));
        assertThat(flow.passesOf(10)).isEqualTo(1);
        ReceivedBlocks sent = flow.rig.deliver();
        assertThat(List.of(sent.count("Limit.shadow"), sent.count("Limit.blocked")))
                .containsExactly(7L, 9L);
    }

    @Test
    void aRuleThatMakesNoSenseIsNamedAndChangesNothing() {
        GuardedClient flow = new GuardedClient(Limit.rate("none", 0));

        assertThatThrownBy(() -> flow.set(Limit.rate("half", 0.5))).hasMessageContainingAll("half", "a whole number");
        assertThatThrownBy(() -> flow.set(Limit.errorRatio("percent", 50))).hasMessageContaining("50% is 0.5");
        assertThatThrownBy(() -> flow.set(Limit.concurrency("c", 1).warmingUp(3)))
                .hasMessageContaining("warmUpSeconds");
        assertThat(flow.passes()).isFalse();
    }

    @Test
    void aPathBelongsToTheClosestTemplate() {
        GuardedClient flow = new GuardedClient();
        flow.cat.limit(Stream.of("/orders/{num}", "/orders/**", "/orders/{id}", "/orders/{id}/items")
                .map(path -> Limit.rate("r", 1).on("URL", path))
                .toArray(Limit[]::new));

        assertThat(Stream.of("/orders/new", "/orders/7", "/orders/7/items", "/orders/7/x", "/orders", "/order/7"))
                .map(flow.rig.tracer.flow.resources()::templateOf)
                .map(template -> template == null ? null : template.text)
                .containsExactly(
                        "/orders/{id}", "/orders/{num}", "/orders/{id}/items", "/orders/**", "/orders/**", null);
    }

    @Test
    void aCallThatWasHeldUpOnItsWayToTheRulesDoesNotMoveTheirTimeAhead() {
        GuardedClient flow = new GuardedClient(Limit.rate("r", 2), Limit.concurrency("c", 9));
        Call heldUp = (Call) flow.cat.transaction("URL", "/pay").detach();
        flow.after(5_000);
        assertThat(flow.passes()).isTrue();
        CallAdmission.admit(heldUp, null, false, heldUp.startNanos);
        ((Transaction) heldUp).close();

        assertThat(flow.passes()).isFalse();
        flow.after(1_000);
        assertThat(flow.passesOf(5)).isEqualTo(2);
    }

    @Test
    void aRequestTakesOnePlaceAmongAllIncomingOnesWhateverRunsInsideIt() {
        GuardedClient flow = new GuardedClient();
        flow.cat.limit(Limit.concurrency("all", 1));

        try (Transaction request = flow.cat.guard("URL", "/pay")) {
            assertThat(flow.cat.guard("Service", "inner").refusal())
                    .isEqualTo(request.refusal())
                    .isNull();
        }
    }
}
