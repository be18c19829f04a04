package io.catamount.otlp.internal.spans;

import static io.catamount.testkit.OtlpRequests.span;
import static io.catamount.testkit.OtlpRequests.url;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.otlp.internal.OtlpRig;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What spans become. Each test has a service of its own. */
class SpanDecoderTest {
    private static final AtomicLong TRACES = new AtomicLong();
    private static OtlpRig rig;

    private final long trace = TRACES.incrementAndGet();
    private final String service = "service-" + trace;

    @BeforeAll
    static void start(@TempDir Path log) throws IOException {
        rig = new OtlpRig(log);
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SERVER   | http.request.method=GET;http.route=/a/{id};url.path=/a/b        | URL         | /a/{id}
            SERVER   | http.method=GET;http.target=/a/b                                | URL         | span
            SERVER   | rpc.system=grpc;rpc.service=Shop;rpc.method=Buy;http.method=POST | Service     | Shop/Buy
            SERVER   | rpc.system.name=grpc;rpc.method=Shop/Buy                        | Service     | Shop/Buy
            CLIENT   | rpc.system=grpc;rpc.service=Shop;rpc.method=Buy                 | Call        | Shop/Buy
            CLIENT   | http.request.method=GET;url.template=/a/{id}                    | Call        | /a/{id}
            CLIENT   | http.method=PUT;http.url=http://me:pw@stock/a?b                 | Call        | PUT stock
            CLIENT   | db.system=redis;db.operation=GET                                | Cache.redis | GET
            CLIENT   | db.operation=old;db.system.name=redis;db.operation.name=SET     | Cache.redis | SET
            CLIENT   | db.system.name=postgresql;db.query.summary=SELECT item          | SQL         | SELECT item
            CLIENT   | db.system=mysql;db.operation=INSERT;db.sql.table=item           | SQL         | INSERT item
            CLIENT   | db.system=mysql;db.statement=select f('x') from a, b            | SQL         | select f(?) from a, b
            PRODUCER | messaging.system=kafka;messaging.destination=orders             | MQ.send     | orders
            INTERNAL | code.function=run                                               | Internal    | span
            """)
    void oldAndNewConventionsGiveATypeAndAName(String kind, String attributes, String type, String name) {
        rig.export(service, span(trace, 1, 0, Span.SpanKind.valueOf("SPAN_KIND_" + kind), (Object[])
                attributes.split("[;=]")));

        assertThat(rig.rows("transaction", service, "name count sumMs host", Map.of("type", type)))
                .singleElement()
                .asString()
                .startsWith(name + " 1 10");
    }

    @Test
    void aQueueJoinsItsProducerAndConsumerAndANamedPeerNeedsNoCallee() {
        rig.export(
                service,
                span(
                        trace,
                        1,
                        0,
                        Span.SpanKind.SPAN_KIND_CONSUMER,
                        "messaging.system",
                        "kafka",
                        "messaging.destination.name",
                        "in",
                        "messaging.operation.type",
                        "process"),
                span(
                        trace,
                        2,
                        1,
                        Span.SpanKind.SPAN_KIND_PRODUCER,
                        "messaging.system",
                        "kafka",
                        "messaging.destination.name",
                        "out",
                        "messaging.operation",
                        "publish"),
                span(trace, 3, 1, Span.SpanKind.SPAN_KIND_CLIENT, "peer.service", "bank"));

        rig.assertRows(
                "dependency",
                service,
                "kind caller callee",
                "consumer in " + service,
                "queue " + service + " out",
                "service " + service + " bank");
    }

    @Test
    void failuresComeFromTheStatusOrElseFromHttpAndExceptionsAreErrors() {
        Span.Event.Builder exception = Span.Event.newBuilder()
                .setName("exception")
                .addAllAttributes(OtlpRequests.attributes(
                        "exception.type",
                        "IOException",
                        "exception.stacktrace",
                        "IOException: gone\n\tat A.b(A.java:1)"));
        rig.export(
                service,
                url(trace, 1, 0, "/missing")
                        .addAllAttributes(OtlpRequests.attributes("http.response.status_code", 404)),
                url(trace, 2, 0, "/broke").addAllAttributes(OtlpRequests.attributes("http.status_code", 500)),
                url(trace, 3, 0, "/threw")
                        .setStatus(Status.newBuilder().setCode(Status.StatusCode.STATUS_CODE_ERROR))
                        .addEvents(exception),
                OtlpRequests.call(trace, 4, 1)
                        .addAllAttributes(OtlpRequests.attributes("http.response.status_code", 404)));

        rig.assertRows(
                "problem",
                service,
                "kind name",
                "failure /broke",
                "failure /threw",
                "failure GET gateway",
                "error IOException");
        assertThat(rig.rows("problem", service, "message")).contains("IOException: gone", "500");
    }

    @Test
    void aSpanWithNoBelievableEndIsRejected() {
        byte[] request = OtlpRequests.traces(
                        service,
                        url(trace, 1, 0, "/a").clearEndTimeUnixNano(),
                        url(trace, 2, 0, "/a").setEndTimeUnixNano(Long.MAX_VALUE),
                        url(trace, 3, 0, "/a"))
                .toByteArray();

        assertThat(rig.offer(OtlpSignal.TRACES, request).join().reason()).contains("both are in nanoseconds");
        rig.assertRows("transaction", service, "count maxMs", "1 10.0");
    }

    @Test
    void damagedRequestsAreTakenOrRefusedAsMalformedAndHarmNoAnalyzer() {
        byte[] valid = OtlpRequests.traces(
                        "fuzzed", url(trace, 1, 0, "/a"), OtlpRequests.sql(trace, 2, 1), OtlpRequests.call(trace, 3, 1))
                .toByteArray();
        Random random = new Random(11);
        List<CompletableFuture<PartialSuccess>> taken = new ArrayList<>();
        for (int round = 0; round < 300; round++) {
            byte[] damaged = valid.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                taken.add(rig.offer(OtlpSignal.TRACES, damaged));
            } catch (MalformedException e) {
                assertThat(RefusedException.reasonOf(e)).isEqualTo(RefusalReason.MALFORMED);
            }
        }
        taken.forEach(CompletableFuture::join);

        assertThat(taken).hasSizeBetween(1, 299);
        assertThat(rig.settled().analyzers())
                .map(EngineState.Analyzer::setAsideTrees)
                .containsOnly(0L);
    }
}
