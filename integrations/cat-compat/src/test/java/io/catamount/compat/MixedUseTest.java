package io.catamount.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.dianping.cat.Cat;
import com.dianping.cat.message.ForkedTransaction;
import com.dianping.cat.message.Transaction;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the original has no answer to: the client's own API beside CAT's, and uses that the original gets wrong. */
class MixedUseTest {
    private final Recorder recorder = new Recorder();

    @BeforeEach
    void install() {
        io.catamount.client.Cat.install(recorder.catamount());
    }

    @Test
    void theTwoApisNestInEachOther() {
        try (var request = recorder.catamount().entry("URL", "/pay", null)) {
            Transaction step = Cat.newTransaction("Step", "charge");
            try (var sql = recorder.catamount().transaction("SQL", "insert")) {
                Cat.logEvent("Row", "added");
            }
            assertThat(Cat.getCurrentMessageId()).isEqualTo(request.traceId());
            step.complete();
        }

        assertThat(parents()).containsExactly("/pay<", "charge</pay", "insert<charge", "added<insert");
    }

    @Test
    void aTransactionMayEndOnAnotherThread() {
        Transaction first = Cat.newTransaction("Job", "first");
        CompletableFuture.runAsync(first::complete).join();
        Cat.newTransaction("Job", "second").complete();

        assertThat(parents()).containsExactly("first<", "second<");
    }

    @Test
    void aForkThatRunsOnItsOwnThreadLeavesTheOuterTreeAsItWas() {
        Transaction outer = Cat.newTransaction("Job", "outer");
        ForkedTransaction forked = Cat.newForkedTransaction("Task", "forked");
        forked.fork();
        forked.complete();

        assertThat(Cat.getManager().getPeekTransaction()).isSameAs(outer);
        outer.complete();
        assertThat(parents()).containsExactly("outer<", "RunAway<outer", "forked<");
        assertThat(recorder.calls())
                .map(RecordedCall::rootTraceId)
                .containsOnly(recorder.calls().get(0).rootTraceId());
    }

    @Test
    void aHugeTreeIsCountedWholeAndKeepsFewChildren() {
        Transaction job = Cat.newTransaction("Job", "import");
        for (int row = 0; row < 5_000; row++) {
            Cat.logEvent("Row", "read");
            Cat.logMetricForCount("rows", 2);
        }

        assertThat(job.getChildren()).hasSize(2_000);
        job.complete();
        assertThat(recorder.calls()).hasSize(5_001);
        assertThat(recorder.metrics()).containsEntry("rows", 10_000.0);
    }

    @Test
    void nullsAndWildValuesNeverThrow() {
        Transaction transaction = Cat.newTransaction(null, null);
        transaction.addData(null, null);
        transaction.addChild(null).addChild(transaction).setStatus((Throwable) null);
        transaction.setDurationInMillis(Long.MAX_VALUE);
        transaction.setTimestamp(Long.MIN_VALUE);
        Cat.logError(null);
        Cat.logRemoteCallServer(null);
        Cat.logMetricForSum(null, Double.NaN);
        Cat.getManager().bind(null, null);
        transaction.complete();

        assertThat(recorder.calls()).map(Object::toString).containsExactly("null null (ERROR)");
        assertThat(recorder.calls().get(0).duration()).isEqualTo(Duration.ofDays(365));
    }

    private List<String> parents() {
        return recorder.calls().stream()
                .map(call -> call.name() + "<"
                        + (call.parent() == null ? "" : call.parent().name()))
                .toList();
    }
}
