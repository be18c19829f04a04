package io.catamount.otlp.internal.repeats;

import static io.catamount.testkit.OtlpRequests.NANOS;
import static io.catamount.testkit.OtlpRequests.attributes;
import static io.catamount.testkit.OtlpRequests.id;
import static io.catamount.testkit.OtlpRequests.inner;
import static io.catamount.testkit.OtlpRequests.resource;
import static io.catamount.testkit.OtlpRequests.span;
import static io.catamount.testkit.OtlpRequests.sql;
import static io.catamount.testkit.OtlpRequests.traceId;
import static io.catamount.testkit.OtlpRequests.url;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.otlp.internal.OtlpRig;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a service of its own. */
class ExceptionCountingTest {
    private static final AtomicLong SERVICES = new AtomicLong();
    private static OtlpRig rig;

    private final long trace = 1_000 * SERVICES.incrementAndGet();
    private final String service = "service-" + trace;

    @BeforeAll
    static void start(@TempDir Path log) throws IOException {
        rig = new OtlpRig(log);
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    private static final String STACK = "java.io.IOException: closed\n\tat a.B.c(B.java:1)";

    @Test
    void oneExceptionOnThreeSpansAndALogLineIsOneError() {
        rig.export(service, thrown(sql(trace, 3, 2), "java.io.IOException", "closed", STACK));
        log(line(
                trace,
                "Could not pay",
                "exception.type",
                "java.io.IOException",
                "exception.message",
                "closed",
                "exception.stacktrace",
                STACK));
        rig.export(
                service,
                thrown(inner(trace, 2, 1), "java.io.IOException", "closed", STACK),
                thrown(url(trace, 1, 0, "/pay"), "java.io.IOException", "closed", STACK));

        rig.assertRows("top", service, "errors", "1");
    }

    @Test
    void theSameExceptionOnTwoSiblingsIsTwo() {
        rig.export(
                service,
                thrown(sql(trace, 2, 1), "java.io.IOException", "closed", STACK),
                thrown(sql(trace, 3, 1), "java.io.IOException", "closed", STACK),
                url(trace, 1, 0, "/pay"));

        rig.assertRows("top", service, "errors", "2");
    }

    @Test
    void gosErrorsKeepTheirMessage() {
        rig.export(
                service,
                thrown(
                        url(trace, 1, 0, "/a"),
                        "*errors.errorString",
                        "card declined",
                        "goroutine 7 [running]:\nmain.pay()\n\t/app/pay.go:12 +0x1d"),
                thrown(url(trace + 1, 1, 0, "/a"), "*errors.errorString", "no such user 17", ""),
                thrown(url(trace + 2, 1, 0, "/a"), "*errors.errorString", "out of stock", ""));

        assertThat(rig.rows("problem", service, "message", Map.of("kind", "error")))
                .containsExactly("card declined", "no such user 17", "out of stock");
    }

    @Test
    void unrelatedErrorsOfOneLoggerAreSeparateProblems() {
        log(
                line(0, "Payment 17 was declined for 'ann'"),
                line(0, "Payment 18 was declined for 'bob'"),
                line(0, "The stock service is away"));

        rig.assertRows("problem", service, "name count", "shop.Orders 1", "shop.Orders 2");
    }

    private static Span.Builder thrown(Span.Builder span, String type, String message, String stack) {
        return span.addEvents(Span.Event.newBuilder()
                .setName("exception")
                .addAllAttributes(attributes(
                        "exception.type", type, "exception.message", message, "exception.stacktrace", stack)));
    }

    private static LogRecord line(long trace, String text, Object... attributes) {
        LogRecord.Builder line = LogRecord.newBuilder()
                .setTimeUnixNano(NANOS)
                .setSeverityText("ERROR")
                .setBody(AnyValue.newBuilder().setStringValue(text))
                .addAllAttributes(attributes(attributes));
        return (trace == 0 ? line : line.setTraceId(traceId(trace)).setSpanId(id(2))).build();
    }

    private void log(LogRecord... lines) {
        rig.export(
                OtlpSignal.LOGS,
                LogsData.newBuilder()
                        .addResourceLogs(ResourceLogs.newBuilder()
                                .setResource(resource(service))
                                .addScopeLogs(ScopeLogs.newBuilder()
                                        .setScope(InstrumentationScope.newBuilder()
                                                .setName("shop.Orders"))
                                        .addAllLogRecords(List.of(lines))))
                        .build());
    }
}
