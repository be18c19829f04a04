package io.catamount.otlp.internal.spans;

import static io.catamount.testkit.OtlpRequests.attributes;
import static io.catamount.testkit.OtlpRequests.hex;
import static io.catamount.testkit.OtlpRequests.id;
import static io.catamount.testkit.OtlpRequests.span;
import static io.catamount.testkit.OtlpRequests.sql;
import static io.catamount.testkit.OtlpRequests.traceId;
import static io.catamount.testkit.OtlpRequests.url;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CLIENT;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CONSUMER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_PRODUCER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.otlp.internal.OtlpRig;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What counts as a request, and as how many. Each test has a service of its own. */
class RequestCountingTest {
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

    @Test
    void springsOwnKeysGiveTheRouteAndTheFailures() {
        rig.export(
                service,
                IntStream.range(0, 10)
                        .mapToObj(i -> span(
                                trace + i,
                                1,
                                0,
                                SPAN_KIND_SERVER,
                                "method",
                                "GET",
                                "uri",
                                "/orders/{id}",
                                "status",
                                i < 4 ? "500" : "200",
                                "outcome",
                                i < 4 ? "SERVER_ERROR" : "SUCCESS",
                                "exception",
                                "none"))
                        .toArray(Span.Builder[]::new));

        assertThat(rig.rows("transaction", service, "name count failures", Map.of("type", "URL")))
                .containsExactly("/orders/{id} 10 4");
    }

    @Test
    void aStatusThatIsADoubleFails() {
        rig.export(
                service,
                span(trace, 1, 0, SPAN_KIND_SERVER, "http.request.method", "GET", "http.response.status_code", 500.0));

        rig.assertRows("top", service, "count failures", "1 1");
    }

    @Test
    void aServerSpanInsideAnotherIsOneRequest() {
        for (int i = 0; i < 10; i++) {
            rig.export(service, sql(trace + i, 3, 2), url(trace + i, 2, 1, "/pay"), url(trace + i, 1, 0, "/pay"));
        }

        rig.assertRows("top", service, "count", "10");
        rig.assertRows("matrix", service, "name count sql/count", "/pay 10 10");
    }

    @Test
    void spansThatComeAgainInAnotherBatchCountAndShowOnce() throws IOException {
        rig.export(
                service,
                IntStream.range(0, 10)
                        .mapToObj(i -> url(trace + i, 1, 0, "/pay"))
                        .toArray(Span.Builder[]::new));
        rig.restartAfter(Duration.ofSeconds(5));
        rig.export(
                service,
                IntStream.range(0, 11)
                        .mapToObj(i -> url(trace + i, 1, 0, "/pay"))
                        .toArray(Span.Builder[]::new));

        rig.assertRows("transaction", service, "count", "11");
        assertThat(rig.trace(hex(trace)).trees()).hasSize(1);
    }

    @Test
    void probesKeepTheirRowsAndHideNoFailure() {
        rig.export(
                service,
                IntStream.range(0, 250)
                        .mapToObj(i -> i < 10
                                ? url(trace + i, 1, 0, "/pay")
                                        .setStatus(Status.newBuilder().setCode(Status.StatusCode.STATUS_CODE_ERROR))
                                : i % 2 == 0
                                        ? url(trace + i, 1, 0, "/actuator/health/**")
                                        : url(trace + i, 1, 0, "/")
                                                .addAllAttributes(attributes("user_agent.original", "kube-probe/1.31")))
                        .toArray(Span.Builder[]::new));

        rig.assertRows("top", service, "count failures", "10 10");
        assertThat(rig.rows("transaction", service, "name count", Map.of("type", "URL")))
                .containsExactly("/ 120", "/actuator/health/** 120", "/pay 10");
    }

    @Test
    void aSampledSpanStandsForThoseLeftOut() {
        for (int i = 0; i < 10; i++) {
            rig.export(
                    service,
                    url(trace + i, 1, 0, "/pay")
                            .setTraceState("ot=th:0")
                            .setStatus(Status.newBuilder().setCode(Status.StatusCode.STATUS_CODE_ERROR)),
                    url(trace + 10 + i, 1, 0, "/pay").setTraceState("ot=th:fd70a"),
                    sql(trace + 10 + i, 2, 1).setTraceState("ot=th:fd70a"));
        }

        rig.assertRows("top", service, "count failures estimated", "1010 10 true");
        rig.assertRows("matrix", service, "count sql/count estimated", "1010 1000 true");
        rig.assertRows("problem", service, "count estimated", "10 ");
    }

    @Test
    void twoStatementsOnOneTableAreNoRepeat() {
        rig.export(
                service,
                url(trace, 1, 0, "/two"),
                statement(trace, 2, "select a from item"),
                statement(trace, 3, "select b from item"),
                url(trace + 1, 1, 0, "/same"),
                statement(trace + 1, 2, "select a from item where id = 1"),
                statement(trace + 1, 3, "select a from item where id = 2"));

        rig.assertRows("matrix", service, "name repeatedSql/times", "/same 2", "/two ");
    }

    private static Span.Builder statement(long trace, long id, String text) {
        return sql(trace, id, 1).addAllAttributes(attributes("db.statement", text));
    }

    @Test
    void eachConsumerHasAnEdgeOfOneMessageWithItsWait() {
        Span.Link send = Span.Link.newBuilder()
                .setTraceId(traceId(trace))
                .setSpanId(id(1))
                .build();
        rig.export(
                service + "-early",
                message(trace + 1, 111, 0, SPAN_KIND_CLIENT, "receive").addLinks(send));
        rig.export(service, message(trace, 1, 0, SPAN_KIND_PRODUCER, "send"));
        rig.export(
                service + "-both",
                message(trace + 2, 201, 0, SPAN_KIND_CLIENT, "receive").addLinks(send),
                message(trace + 2, 311, 201, SPAN_KIND_CONSUMER, "process").addLinks(send));

        String fields = "kind caller callee count queueWait/count queueWait/maxMs";
        rig.assertRows("dependency", service, fields, "queue " + service + " paid 1  ");
        rig.assertRows("dependency", service + "-early", fields, "consumer paid " + service + "-early 1 1 110.0");
        rig.assertRows("dependency", service + "-both", fields, "consumer paid " + service + "-both 1 1 300.0");
        rig.assertRows("transaction", service + "-both", "type count", "MQ 1", "MQ.receive 1");
        rig.assertRows("top", service + "-both", "count", "1");
    }

    private static Span.Builder message(long trace, long id, long parent, Span.SpanKind kind, String operation) {
        return span(
                trace,
                id,
                parent,
                kind,
                "messaging.system",
                "kafka",
                "messaging.destination.name",
                "paid",
                "messaging.operation.type",
                operation);
    }
}
