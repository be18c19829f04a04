package io.catamount.client.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.ManualClient;
import io.catamount.client.ReceivedBlocks;
import io.catamount.client.Transaction;
import io.catamount.common.message.MessageTree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallMemoryBudgetTest {
    private final ManualClient rig = new ManualClient(4);

    @Test
    void countsAMillionChildrenOfARootThatNeverCloses() throws Exception {
        Transaction root = rig.cat.transaction("Job", "endless");
        for (int i = 1; i <= 1_000_000; i++) {
            rig.cat.transaction("Step", "next").close();
            if (i % 5_000 == 0) {
                assertThat(ManualClient.usedBytes(rig.cat)).isLessThan(2 << 20);
                rig.collect();
            }
        }

        assertThat(rig.deliver().count("Step")).isEqualTo(1_000_000);
        assertThat(rig.ledger.dropped()).isZero();
        assertThat(rig.ledger.trees("Part").stream().skip(1).map(MessageTree::parentId))
                .isNotEmpty()
                .containsOnly(root.traceId());
    }

    @Test
    void sendsTheChildrenOfALongTransactionWithoutWaitingForIt() throws Exception {
        Transaction root = rig.cat.transaction("Job", "long");
        root.child("Step", "early").data("a", 1).close();
        rig.collect();
        long held = ManualClient.usedBytes(rig.cat);
        rig.clock.advance(Duration.ofSeconds(10));
        rig.collect();
        assertThat(ManualClient.usedBytes(rig.cat)).isLessThan(held);
        root.child("Step", "late").close();
        root.close();

        assertThat(rig.deliver().count("Step")).isEqualTo(2);
        assertThat(rig.ledger.count("Job")).isEqualTo(1);
        assertThat(ManualClient.usedBytes(rig.cat)).isZero();
    }

    @Test
    void keepsRoomForTracesHoweverManyClosesAreForgotten() throws Exception {
        List<Transaction> forgotten = new ArrayList<>();
        for (int i = 1; i <= 50_000; i++) {
            forgotten.add(
                    i % 5_000 < 100 ? rig.cat.entry("Leak", "entry", null) : rig.cat.transaction("Leak", "nested"));
            if (i % 500 == 0) {
                rig.collect();
                assertThat(rig.tracer.budget.hasRoom()).isTrue();
            }
        }
        rig.clock.advance(Duration.ofHours(1));
        rig.collect();
        assertThat(ManualClient.usedBytes(rig.cat)).isZero();

        forgotten.forEach(Transaction::close);
        assertThat(rig.deliver().count("Leak")).isEqualTo(50_000);
    }

    @Test
    void aggregatesRatherThanDropsWhileNothingIsDelivered() throws Exception {
        String data = "x".repeat(5_000);
        for (int i = 0; i < 5_000; i++) {
            rig.cat.transaction("URL", "/pay").data("body", data).close();
            rig.collect();
        }

        assertThat(rig.outbox.isBelow(1)).isTrue();
        assertThat(rig.deliver().count("URL")).isEqualTo(5_000);
        assertThat(rig.ledger.trees("URL").size()).isBetween(1, 500);
        assertThat(rig.cat.droppedCalls()).isZero();
    }

    @Test
    void reportsExactlyWhatItDropsOnceAggregatesAreFullToo() throws Exception {
        for (int i = 1; i <= 60_000; i++) {
            rig.cat.transaction("URL", "/order/" + i).close();
            if (i % 500 == 0) {
                rig.report();
            }
            if (i == 30_000) {
                rig.tracer.sampleAt(0);
            }
        }

        ReceivedBlocks ledger = rig.deliver();
        assertThat(ledger.dropped()).isPositive().isEqualTo(rig.cat.droppedCalls());
        assertThat(ledger.count("URL") + ledger.dropped()).isEqualTo(60_000);
    }

    @Test
    void splitsATreeWithMuchData() throws Exception {
        ManualClient roomy = new ManualClient(64);
        try (Transaction root = roomy.cat.transaction("Job", "big")) {
            for (int i = 0; i < 20; i++) {
                roomy.cat.event("Step", "one", "0", "x".repeat(60_000));
            }
        }

        assertThat(roomy.deliver().spans("Step"))
                .hasSize(20)
                .allMatch(span -> span.data().length() == 60_000);
        assertThat(roomy.ledger.trees("Part")).hasSize(3);
    }

    @Test
    void losesOnlyThePartOnWhichTheSinkFailedAndOwnsUpToIt() {
        List<String> taken = new ArrayList<>();
        CallCollector collector = new CallCollector(rig.tracer, (part, calls) -> {
            if (calls.get(0).name.equals("b")) {
                throw new OutOfMemoryError("as the test asked");
            }
            taken.add(calls.get(0).name);
        });
        for (String name : List.of("a", "b", "c")) {
            rig.cat.transaction("URL", name).data("key", "value").close();
        }

        collector.collect(false);

        assertThat(taken).containsExactly("a", "c");
        assertThat(rig.cat.droppedCalls()).isEqualTo(1);
        assertThat(ManualClient.usedBytes(rig.cat)).isZero();
    }
}
