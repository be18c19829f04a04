package io.catamount.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.internal.safety.SafeText;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.message.Span;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordingTest {
    private final Recorder recorder = new Recorder();
    private final Catamount cat = recorder.catamount();

    @Test
    void nestsTransactionsAndEventsInTheOrderTheyBegan() {
        try (Transaction request = cat.transaction("URL", "/pay")) {
            request.data("user", 7).data("cart", "a");
            try (Transaction sql = cat.transaction("SQL", "insert")) {
                sql.status("timeout");
                cat.event("Cache", "miss", "0", "key=1");
            }
            request.event("Audit", "paid");
        }

        List<RecordedCall> calls = recorder.calls();
        assertThat(calls)
                .map(call -> call + " < " + call.parent())
                .containsExactly(
                        "URL /pay < null",
                        "SQL insert (timeout) < URL /pay",
                        "Cache miss < SQL insert (timeout)",
                        "Audit paid < URL /pay");
        assertThat(calls).map(RecordedCall::isTransaction).containsExactly(true, true, false, false);
        assertThat(calls).map(RecordedCall::data).containsExactly("user=7&cart=a", "", "key=1", "");
    }

    @Test
    void failsATransactionWithTheCausesOfItsError() {
        try (Transaction call = cat.transaction("URL", "/pay")) {
            call.fail(new IllegalStateException("outer", new IOException("inner")));
        }

        List<RecordedCall> calls = recorder.calls();
        assertThat(calls.get(0).status()).isEqualTo("java.lang.IllegalStateException");
        assertThat(calls.get(1).type()).isEqualTo("RuntimeException");
        assertThat(calls.get(1).data()).contains("outer", "\tat ", "Caused by: java.io.IOException: inner");
    }

    @Test
    void anExceptionOnItsWayUpFailsEachCallAndIsOneErrorForEachTry() {
        IOException refused = new IOException("refused");
        try (Transaction request = cat.transaction("URL", "/pay")) {
            try (Transaction method = cat.transaction("Method", "pay")) {
                cat.transaction("SQL", "try").fail(refused).close();
                cat.transaction("SQL", "retry").fail(refused).close();
                method.fail(refused);
            }
            request.fail(new IllegalStateException(refused));
        }

        assertThat(recorder.calls())
                .allMatch(RecordedCall::failed)
                .map(RecordedCall::type)
                .containsExactly("URL", "Method", "SQL", "Exception", "SQL", "Exception");
    }

    @Test
    void recordsAnErrorWithoutFailingTheTransaction() {
        try (Transaction call = cat.transaction("URL", "/pay")) {
            cat.error(new IOException("retried"));
        }

        assertThat(recorder.calls()).map(RecordedCall::failed).containsExactly(false, true);
    }

    @Test
    void sumsMetricsAndIgnoresWhatIsNoNumber() {
        cat.count("orders", 2, "region", "eu");
        cat.count("orders", 3, "a key without a value");
        cat.gauge("queue", 4.5);
        cat.gauge("queue", Double.NaN);
        cat.time("wait", Duration.ofMillis(1_500));

        assertThat(recorder.metrics()).isEqualTo(Map.of("orders", 5.0, "queue", 4.5, "wait", 1_500.0));
    }

    @Test
    void countsATransactionOnceAndLeavesItAloneAfterItsFirstClose() {
        Transaction call = cat.transaction("URL", "/pay");
        call.close();
        try (Transaction next = cat.transaction("URL", "/next")) {
            call.data("late", 1).status("late").fail(new IOException()).close();
            cat.event("Step", "one");
        }

        assertThat(recorder.calls())
                .map(each -> each + " < " + each.parent())
                .containsExactly("URL /pay < null", "URL /next < null", "Step one < URL /next");
    }

    @Test
    void takesNullEverywhere() {
        try (Transaction call = cat.entry(null, null, null)) {
            call.data(null, null).status(null).peer(null).database(null).fail(null);
            call.child(null, null).close();
            call.event(null, null);
            call.context().inject(null);
            cat.transaction(null, null).close();
            cat.event(null, null, null, null);
            cat.error(null);
            cat.count(null, 1, (String[]) null);
            cat.gauge(null, 1, null, null);
            cat.time(null, null);
            cat.heartbeatGauge(null, null);
        }

        assertThat(cat.flush(null)).isTrue();
        assertThat(recorder.calls()).hasSize(5).allMatch(call -> call.name().equals("(null)"));
        assertThat(recorder.metrics()).isEqualTo(Map.of("(null)", 2.0));
    }

    @Test
    void survivesWhateverTheApplicationsObjectsThrow() {
        for (Throwable thrown : List.of(
                new IllegalStateException(), new IOException(), new AssertionError(), new StackOverflowError())) {
            Exception hostile = new Exception() {
                @Override
                public String getMessage() {
                    return sneak(thrown);
                }

                @Override
                public synchronized Throwable getCause() {
                    return sneak(thrown);
                }
            };
            try (Transaction call = cat.entry("URL", "/pay", name -> sneak(thrown))) {
                call.data("value", hostile).fail(hostile);
                call.context().inject((name, value) -> sneak(thrown));
            }
        }

        assertThat(recorder.calls())
                .filteredOn(RecordedCall::isTransaction)
                .hasSize(4)
                .allMatch(call -> call.failed() && call.data().contains("toString threw"));
    }

    @Test
    void writesEachOfACycleOfCausesOnce() {
        Exception first = new Exception("first");
        first.initCause(new Exception("second", first));

        cat.error(first);

        assertThat(recorder.calls().get(0).data()).containsOnlyOnce(": first").containsOnlyOnce(": second");
    }

    @Test
    void cutsNamesAndDataThatAreTooLong() {
        String huge = "x".repeat(1_000_000);
        cat.transaction(huge, huge)
                .data(huge, huge)
                .data("more", huge)
                .status(huge)
                .close();

        RecordedCall call = recorder.calls().get(0);
        assertThat(call.name().length()).isLessThanOrEqualTo(1_024);
        assertThat(call.status().length()).isEqualTo(Tracer.MAX_STATUS_CHARS + 1);
        assertThat(call.data().length()).isEqualTo(SafeText.MAX_DATA_CHARS + 1);
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void raise(Throwable thrown) throws E {
        throw (E) thrown;
    }

    /** Throws even a checked exception, as Kotlin code may. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    private static <T> T sneak(Throwable thrown) {
        RecordingTest.<RuntimeException>raise(thrown);
        return null;
    }

    @Test
    void secretsAreMaskedBeforeTheyLeaveTheProcess() throws InterruptedException {
        ManualClient masking = new ManualClient(8);
        masking.cat
                .transaction("URL", "/login?token=abc")
                .data("password", "correct horse & battery")
                .data("card", "4111111111111111")
                .close();

        Span sent = masking.deliver().spans("URL").get(0);
        assertThat(sent.name()).isEqualTo("/login?token=***");
        assertThat(sent.data()).isEqualTo("password=***&card=************1111");
    }
}
