package io.catamount.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.message.MessageTree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TraceContextTest {
    private final Recorder recorder = new Recorder();
    private final Catamount cat = recorder.catamount();
    private final ExecutorService pool = Executors.newFixedThreadPool(2);

    @AfterEach
    void stopPool() {
        pool.shutdownNow();
    }

    @Test
    void givesEachPooledTaskItsOwnRequestAndAnUnwrappedTaskNone() throws Exception {
        Executor traced = cat.wrap(pool);
        List<CompletableFuture<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            String name = "n" + i;
            try (Transaction request = cat.transaction("URL", name)) {
                tasks.add(CompletableFuture.runAsync(
                        () -> cat.transaction("Task", name).close(), traced));
            }
        }
        tasks.forEach(CompletableFuture::join);
        pool.submit(() -> cat.transaction("Plain", "plain").close()).get();

        assertThat(recorder.calls())
                .filteredOn(call -> call.type().equals("Task"))
                .hasSize(100)
                .allMatch(call -> call.parent().name().equals(call.name()));
        assertThat(parentOf("plain")).isNull();
    }

    @Test
    void keepsInterleavedTransactionsApart() throws Exception {
        ManualClient rig = new ManualClient(8);
        Transaction a = rig.cat.transaction("Job", "a").detach();
        rig.clock.advance(Duration.ofMillis(10));
        Transaction b = rig.cat.transaction("Job", "b").detach();
        rig.clock.advance(Duration.ofMillis(20));
        a.close();
        rig.clock.advance(Duration.ofMillis(40));
        b.close();

        assertThat(rig.deliver().trees("Job"))
                .map(MessageTree::root)
                .map(root -> root.name() + " " + root.status() + " " + root.durationMicros())
                .containsExactly("a 0 30000", "b 0 60000");
    }

    @Test
    void followsTheStagesOfAFutureThatAnotherThreadCompletes() throws Exception {
        Transaction request = cat.transaction("URL", "request").detach();
        Executor bound = request.context().bind(pool);
        CompletableFuture<Void> reply = new CompletableFuture<>();
        CompletableFuture<Void> done = reply.thenRunAsync(() -> cat.event("Stage", "one"), bound)
                .thenRunAsync(() -> cat.event("Stage", "two"), bound)
                .whenComplete((result, failure) -> request.close());
        cat.event("Other", "unrelated");
        pool.submit(() -> reply.complete(null)).get();
        done.get();

        assertThat(parentOf("one")).isEqualTo("request");
        assertThat(parentOf("two")).isEqualTo("request");
        assertThat(parentOf("unrelated")).isNull();
    }

    @Test
    void stepsOutOfATransactionThatAnotherThreadClosed() throws Exception {
        try (Transaction outer = cat.transaction("URL", "outer")) {
            Transaction inner = cat.transaction("Call", "inner");
            pool.submit(inner::close).get();
            cat.event("Step", "after");
        }

        assertThat(parentOf("after")).isEqualTo("outer");
    }

    @Test
    void stepsOutOfAForgottenChildWithItsParent() {
        try (Transaction outer = cat.transaction("URL", "outer")) {
            cat.transaction("SQL", "forgotten");
        }
        cat.transaction("URL", "next").close();

        assertThat(recorder.calls()).map(RecordedCall::name).containsExactly("outer", "next");
        assertThat(parentOf("next")).isNull();
    }

    @Test
    void returnsToTheTransactionThatAnEntryInterrupted() throws Exception {
        try (Transaction outer = cat.transaction("Job", "outer")) {
            try (Transaction entry = cat.entry("Message", "entry", null)) {
                Transaction nested = cat.entry("Message", "nested", null);
                pool.submit(nested::close).get();
                cat.event("Step", "inside");
            }
            cat.event("Step", "after");
        }

        assertThat(parentOf("entry")).isNull();
        assertThat(parentOf("inside")).isEqualTo("entry");
        assertThat(parentOf("after")).isEqualTo("outer");
    }

    @Test
    void staysInAScopeWhoseAncestorIsClosedInsideIt() throws Exception {
        Transaction root = cat.transaction("URL", "root").detach();
        Transaction middle = root.child("Call", "middle");
        Transaction leaf = middle.child("Call", "leaf");
        leaf.context()
                .wrapCallable(() -> {
                    middle.close();
                    cat.event("Step", "late");
                    return null;
                })
                .call();
        leaf.close();

        assertThat(parentOf("late")).isEqualTo("leaf");
    }

    private String parentOf(String name) {
        RecordedCall parent = recorder.calls().stream()
                .filter(call -> call.name().equals(name))
                .findFirst()
                .orElseThrow()
                .parent();
        return parent == null ? null : parent.name();
    }
}
