package io.catamount.client.internal.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.client.Cat;
import io.catamount.client.ManualClient;
import io.catamount.client.ReceivedBlocks;
import io.catamount.client.Transaction;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogRecorderTest {
    private final ManualClient rig = new ManualClient(64);

    @BeforeEach
    void install() {
        Cat.install(rig.cat);
    }

    @Test
    void aLineIsALogSpanOfItsTransactionAndIsLeftOutWithItsTrace() throws Exception {
        request(() -> info("kept"));
        rig.tracer.sampleAt(0);
        request(() -> info("unsampled"));
        info("outside");

        ReceivedBlocks ledger = rig.deliver();
        assertThat(ledger.count("URL")).isEqualTo(2);
        assertThat(ledger.spans("Log"))
                .extracting(Span::kind, Span::name, Span::data)
                .containsExactly(tuple(SpanKind.LOG, "INFO", "shop.Pay: kept"));
    }

    @Test
    void linesAreBoundedInLengthAndNumberButErrorsStillCount() throws Exception {
        request(() -> {
            for (int i = 0; i < 600; i++) {
                info("x".repeat(i == 0 ? 100_000 : 1));
            }
            error(null);
        });

        ReceivedBlocks ledger = rig.deliver();
        assertThat(ledger.spans("Log")).hasSize(500);
        assertThat(ledger.spans("Log").get(0).data()).hasSize("shop.Pay: ".length() + 4_096 + 1);
        assertThat(ledger.spans("Error"))
                .extracting(Span::name, Span::status, Span::data)
                .containsExactly(tuple("shop.Pay", "ERROR", "not paid"));
    }

    @Test
    void anExceptionThatIsLoggedAndFailsItsRequestIsOneProblem() throws Exception {
        IOException reused = new IOException();
        try (Transaction request = rig.cat.transaction("URL", "/logged-first")) {
            error(reused);
            request.fail(new UncheckedIOException(reused));
        }
        error(reused);
        rig.clock.advance(Duration.ofMillis(1));
        try (Transaction request = rig.cat.transaction("URL", "/failed-first")) {
            request.fail(reused);
            error(reused);
        }
        error(reused);

        ReceivedBlocks ledger = rig.deliver();
        assertThat(ledger.count("Exception")).isEqualTo(2);
        assertThat(ledger.count("RuntimeException")).isZero();
        assertThat(ledger.failures("URL")).isEqualTo(2);
    }

    @Test
    void aReusedExceptionCountsInEachRequestAndEachTimeOutsideOne() throws Exception {
        IOException reused = new IOException();
        for (int i = 0; i < 3; i++) {
            rig.clock.advance(Duration.ofMillis(1));
            request(() -> error(reused));
        }
        error(reused);
        error(reused);

        assertThat(rig.deliver().count("Exception")).isEqualTo(5);
    }

    @Test
    void aMessageThatThrowsAndTheClientsOwnLinesDoNoHarm() throws Exception {
        LogRecorder.record("ERROR", true, "io.catamount.client", () -> "own", null);
        LogRecorder.record(
                "ERROR",
                true,
                null,
                () -> {
                    throw new AssertionError();
                },
                null);

        assertThat(rig.deliver().spans("Error"))
                .map(Span::data)
                .containsExactly("(formatting threw java.lang.AssertionError)");
    }

    @Test
    void theTraceIdIsTheSameInEveryServiceAndTheW3cOneWhereThereIsOne() {
        Map<String, String> headers = new HashMap<>();
        try (Transaction job = rig.cat.transaction("Job", "pay")) {
            assertThat(LogRecorder.traceId()).isEqualTo(job.traceId());
            job.context().inject(headers::put);
            String w3c = headers.get("traceparent").substring(3, 35);
            assertThat(LogRecorder.traceId()).isEqualTo(w3c);
            try (Transaction served = rig.cat.entry("Service", "pay", headers::get)) {
                assertThat(LogRecorder.traceId()).isEqualTo(w3c);
            }
            headers.remove("traceparent");
            try (Transaction ofCat = rig.cat.entry("Service", "pay", headers::get)) {
                assertThat(LogRecorder.traceId()).isEqualTo(job.traceId());
            }
        }
        try (Transaction front = rig.cat.entry("URL", "/pay", name -> null)) {
            String first = LogRecorder.traceId();
            front.context().inject(headers::put);
            assertThat(headers.get("traceparent")).startsWith("00-" + first + "-");
        }
        assertThat(LogRecorder.traceId()).isNull();
    }

    private void request(Runnable work) {
        try (Transaction request = rig.cat.transaction("URL", "/pay")) {
            work.run();
        }
    }

    private static void info(String text) {
        LogRecorder.record("INFO", false, "shop.Pay", () -> text, null);
    }

    private static void error(Throwable error) {
        LogRecorder.record("ERROR", true, "shop.Pay", () -> "not paid", error);
    }
}
