package io.catamount.server.internal.traces;

import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.opentelemetry.proto.trace.v1.Span;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpanLinksTest {
    @Test
    void aBatchConsumersTraceLeadsToItsProducersAndBackAlsoAfterARestart(@TempDir Path data) {
        try (TestServer server = new TestServer(data, NOW)) {
            Span.Builder batch =
                    Otlp.span(9, 50, 0, Span.SpanKind.SPAN_KIND_CONSUMER, "messaging.destination.name", "paid");
            for (long trace = 1; trace <= 2; trace++) {
                Otlp.export(
                        server,
                        "shop",
                        Otlp.url(trace, 1, 0, "/pay"),
                        Otlp.span(trace, 2, 1, Span.SpanKind.SPAN_KIND_PRODUCER, "messaging.destination.name", "paid"));
                batch.addLinks(
                        Span.Link.newBuilder().setTraceId(Otlp.traceId(trace)).setSpanId(Otlp.id(2)));
            }
            Otlp.export(server, "mail", batch);
            server.restartAfter(Duration.ZERO);

            assertThat(server.api()
                            .trace(Otlp.hex(9))
                            .json()
                            .at("/trees/0/spans/0/links")
                            .findValuesAsText("traceId"))
                    .containsExactly(Otlp.hex(1), Otlp.hex(2));
            JsonNode spans = server.api().trace(Otlp.hex(2)).json().at("/trees/0/spans");
            assertThat(spans.path(0).has("linkedFrom")).isFalse();
            assertThat(spans.at("/1/linkedFrom").findValuesAsText("traceId")).containsExactly(Otlp.hex(9));
            assertThat(spans.at("/1/linkedFrom/0/domain").asText()).isEqualTo("mail");
        }
    }
}
