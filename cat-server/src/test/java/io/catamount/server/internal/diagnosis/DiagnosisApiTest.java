package io.catamount.server.internal.diagnosis;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Await;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosisApiTest {
    @Test
    void aQueueThatBacksUpIsFoundThoughItsConsumerOnlyLinksToTheSends(@TempDir Path data) {
        try (TestServer server = new TestServer(data, NOW)) {
            List<Span.Builder> sends = new ArrayList<>();
            List<Span.Builder> handlings = new ArrayList<>();
            for (int message = 1; message <= 200; message++) {
                long sent = NOW - (message <= 100 ? 30 : 5) * MINUTE + message * 100L;
                sends.add(message(message, Span.SpanKind.SPAN_KIND_PRODUCER, "send", sent));
                handlings.add(message(
                                1_000 + message,
                                Span.SpanKind.SPAN_KIND_CONSUMER,
                                "process",
                                sent + 10 + (message <= 100 ? 100 : 30_000))
                        .addLinks(Span.Link.newBuilder()
                                .setTraceId(Otlp.traceId(message))
                                .setSpanId(Otlp.id(1))));
            }
            Otlp.export(server, "shop", sends.toArray(Span.Builder[]::new));
            Otlp.export(server, "worker", handlings.toArray(Span.Builder[]::new));

            JsonNode causes =
                    Await.until(() -> server.api().get("/api/v1/diagnosis").path("causes"), found -> !found.isEmpty());

            assertThat(causes.findValuesAsText("domain")).containsExactly("worker");
            assertThat(causes.at("/0/summary").asText())
                    .isEqualTo("Messages for worker wait in orders for 30000 ms, up from 100 ms.");
            assertThat(server.api().trace(causes.at("/0/badTraceId").asText()).status())
                    .isEqualTo(200);
            assertThat(server.api()
                            .get("/api/v1/traces?domain=worker&limit=1000")
                            .path("traces"))
                    .hasSize(200);
        }
    }

    @Test
    void aShortOutageIsFoundInASampledSourceThatCountsAsBusy(@TempDir Path data) {
        try (TestServer server = new TestServer(data, NOW)) {
            Span.Builder[] requests = new Span.Builder[74 * 30];
            for (int request = 0; request < requests.length; request++) {
                long millis = NOW - 75 * MINUTE + request * 2_000L;
                requests[request] = Otlp.span(
                                request + 1,
                                1,
                                0,
                                Span.SpanKind.SPAN_KIND_SERVER,
                                "http.route",
                                "/pay",
                                "catamount.sample",
                                "0.001",
                                "http.response.status_code",
                                request / 30 == 66 ? "500" : "200")
                        .setStartTimeUnixNano(millis * 1_000_000)
                        .setEndTimeUnixNano((millis + 10) * 1_000_000)
                        .setStatus(Status.newBuilder()
                                .setCode(
                                        request / 30 == 66
                                                ? Status.StatusCode.STATUS_CODE_ERROR
                                                : Status.StatusCode.STATUS_CODE_UNSET));
            }
            Otlp.export(server, "shop", requests);

            assertThat(server.api()
                            .get("/api/v1/diagnosis")
                            .at("/causes/0/summary")
                            .asText())
                    .contains("shop fails with 500");
        }
    }

    private static Span.Builder message(long trace, Span.SpanKind kind, String operation, long millis) {
        return Otlp.span(
                        trace,
                        1,
                        0,
                        kind,
                        "messaging.system",
                        "kafka",
                        "messaging.destination.name",
                        "orders",
                        "messaging.operation.type",
                        operation)
                .setStartTimeUnixNano(millis * 1_000_000)
                .setEndTimeUnixNano((millis + 10) * 1_000_000);
    }
}
