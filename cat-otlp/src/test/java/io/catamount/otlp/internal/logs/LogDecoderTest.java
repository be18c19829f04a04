package io.catamount.otlp.internal.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.catamount.common.message.SpanKind;
import io.catamount.consumer.trace.Trace;
import io.catamount.otlp.internal.OtlpRig;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogDecoderTest {
    private OtlpRig rig;

    @BeforeEach
    void start(@TempDir Path log) throws IOException {
        rig = new OtlpRig(log);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void errorsInLogsAreProblemsAndLinesShowInTheirTrace() throws IOException {
        rig.export("shop", OtlpRequests.url(1, 1, 0, "/cart"));
        rig.export(
                OtlpSignal.LOGS,
                LogsData.newBuilder()
                        .addResourceLogs(ResourceLogs.newBuilder()
                                .setResource(OtlpRequests.resource("shop"))
                                .addScopeLogs(ScopeLogs.newBuilder()
                                        .setScope(InstrumentationScope.newBuilder()
                                                .setName("shop.Cart"))
                                        .addLogRecords(line(9, "adding")
                                                .setTraceId(OtlpRequests.traceId(1))
                                                .setSpanId(OtlpRequests.id(1)))
                                        .addLogRecords(line(13, "of no trace"))
                                        .addLogRecords(line(0, "out of stock").setSeverityText("Error"))
                                        .addLogRecords(line(21, "cannot pay")
                                                .addAllAttributes(OtlpRequests.attributes(
                                                        "exception.type",
                                                        "IOException",
                                                        "exception.message",
                                                        "gone")))))
                        .build());

        rig.assertRows("problem", "shop", "name message", "shop.Cart out of stock", "IOException cannot pay");
        rig.rows("problem", "shop", "recentTraceId")
                .forEach(id -> assertThatNoException().isThrownBy(() -> rig.trace(id)));
        Trace.Tree line = rig.trace(OtlpRequests.hex(1)).trees().get(1);
        assertThat(line.span(0).kind()).isEqualTo(SpanKind.LOG);
        assertThat(line.span(0).name()).isEqualTo("INFO");
        assertThat(line.span(0).data()).isEqualTo("adding");
        assertThat(line.parent().tree()).isZero();
        assertThat(rig.settled().trees().counted()).isEqualTo(4);
    }

    private static LogRecord.Builder line(int severity, String body) {
        return LogRecord.newBuilder()
                .setObservedTimeUnixNano(OtlpRequests.NANOS + 2_000_000)
                .setSeverityNumberValue(severity)
                .setBody(AnyValue.newBuilder().setStringValue(body));
    }
}
