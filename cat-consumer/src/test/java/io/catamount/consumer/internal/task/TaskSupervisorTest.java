package io.catamount.consumer.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TaskSupervisorTest {
    private final ManualClock clock = new ManualClock(0);
    private final TaskSupervisor supervisor = new TaskSupervisor(clock);

    @Test
    void aChoreGoesOnAfterAnErrorAndIsAProblemUntilItIsEnded() throws Exception {
        CountDownLatch turns = new CountDownLatch(3);
        PeriodicTasks tasks = new PeriodicTasks(supervisor);
        tasks.repeat("alerts", Duration.ofMillis(1), () -> {
            turns.countDown();
            throw new StackOverflowError("planted");
        });

        assertThat(turns.await(3, TimeUnit.SECONDS)).isTrue();
        assertThat(supervisor.failing())
                .containsExactly(
                        "The alerts task fails, and is being tried again: java.lang.StackOverflowError: planted");
        assertThat(supervisor.stopped()).isEmpty();
        tasks.destroy();
        assertThat(supervisor.failing()).isEmpty();
    }

    @Test
    void anExceptionIsAProblemOnceItHasLastedAndUntilATurnSucceeds() {
        TaskSupervisor.Task retention = supervisor.task("retention");
        TaskSupervisor.Turn failing = () -> {
            throw new IOException("planted");
        };
        assertThat(retention.attempt(failing)).isFalse();
        supervisor.task("compaction").attempt(() -> {
            throw new StoreException("the store is down", null);
        });
        assertThat(supervisor.failing()).isEmpty();

        clock.advance(Duration.ofSeconds(30));
        retention.attempt(failing);
        assertThat(supervisor.failing()).singleElement().asString().contains("retention", "planted");

        assertThat(retention.attempt(() -> {})).isTrue();
        assertThat(supervisor.failing()).isEmpty();
    }

    @Test
    void aThreadIsReportedOnlyIfItEndsByThrowing() throws Exception {
        Thread done = supervisor.threads("done").newThread(() -> {});
        Thread dead = supervisor.threads("kafka-group").newThread(() -> {
            throw new NoClassDefFoundError("planted");
        });
        done.start();
        dead.start();
        done.join();
        dead.join();

        assertThat(supervisor.stopped())
                .containsExactly("The kafka-group thread has stopped: java.lang.NoClassDefFoundError: planted");
    }
}
