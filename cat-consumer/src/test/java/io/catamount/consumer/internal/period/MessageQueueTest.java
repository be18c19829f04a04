package io.catamount.consumer.internal.period;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.LogEntry;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class MessageQueueTest {
    private final MessageQueue queue = new MessageQueue();
    private final LogEntry entry = new LogEntry(0, 0, 0, 0, Blocks.numbered(0, 1));
    private final TaskBatch batch =
            new TaskBatch(entry, DomainAssignment.of(entry, new DomainRegistry(1, Map.of(), 0)));

    @Test
    void asksForOneTurnAtATimeAndOnlyWhileThereIsABatchForIt() throws InterruptedException {
        assertThat(queue.put(batch)).isTrue();
        assertThat(queue.take()).isSameAs(batch);
        assertThat(queue.put(batch))
                .as("the running turn will ask for the next")
                .isFalse();
        assertThat(queue.endTurn()).isTrue();
        assertThat(queue.take()).isSameAs(batch);
        assertThat(queue.endTurn()).isFalse();
        assertThat(queue.put(batch)).isTrue();
    }

    @Test
    void everyBatchGetsItsTurnWhenPutsRaceWithTheEndsOfTurns() throws Exception {
        int batches = 100_000;
        CountDownLatch taken = new CountDownLatch(batches);
        ExecutorService pool = Executors.newFixedThreadPool(4);
        Runnable turn = new Runnable() {
            @Override
            public void run() {
                queue.take();
                taken.countDown();
                if (queue.endTurn()) {
                    pool.execute(this);
                }
            }
        };
        try {
            for (int i = 0; i < batches; i++) {
                if (queue.put(batch)) {
                    pool.execute(turn);
                }
            }
            assertThat(taken.await(1, TimeUnit.MINUTES)).isTrue();
        } finally {
            pool.shutdownNow();
        }
    }
}
