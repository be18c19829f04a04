package io.catamount.server.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.testkit.Await;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ShutdownHookTest {
    private final ShutdownHook hook = new ShutdownHook();
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @Test
    void runsByPriorityAndThenAsAdded() {
        hook.addDisposable(() -> ran.add("last"), ShutdownHook.DEFAULT_PRIORITY + 1);
        hook.addDisposable(() -> ran.add("b"));
        hook.addDisposable(() -> ran.add("a"));
        hook.addDisposable(() -> ran.add("first"), 1);

        assertThat(hook.destroyAll()).isEmpty();
        assertThat(ran).containsExactly("first", "b", "a", "last");
    }

    @Test
    void runsEveryStepAndReportsAllFailures() {
        IOException exception = new IOException("disk");
        Error error = new OutOfMemoryError("heap");
        hook.addDisposable(() -> {
            throw exception;
        });
        hook.addDisposable(() -> {
            throw error;
        });
        hook.addDisposable(() -> ran.add("after"));

        assertThat(hook.destroyAll()).containsExactly(exception, error);
        assertThat(ran).containsExactly("after");
    }

    @Test
    void aSecondCallWaitsForTheFirstAndRunsNothing() throws InterruptedException {
        Thread second = new Thread(() -> {
            hook.destroyAll();
            ran.add("second returned");
        });
        hook.addDisposable(() -> {
            second.start();
            Await.until(second::getState, state -> state != Thread.State.RUNNABLE);
            ran.add("step");
        });

        assertThat(hook.destroyAll()).isEmpty();
        second.join();
        assertThat(ran).containsExactly("step", "second returned");
    }

    @Test
    void refusesAStepThatWouldNeverRun() {
        hook.destroyAll();
        assertThatThrownBy(() -> hook.addDisposable(() -> {})).isInstanceOf(IllegalStateException.class);
    }
}
