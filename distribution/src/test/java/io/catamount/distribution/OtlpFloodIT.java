package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** More attributes, links and environments than any limit allows, on a small heap. */
class OtlpFloodIT extends PackagedProduct {
    private static final int ROUNDS = LONG ? 40 : 2;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private ServerProcess server;
    private long traces;

    @Test
    void eachFloodIsCountedExactlyAndSparesAQuietService() throws Exception {
        server = startWithHeap("128m", "--max-domains=1000");
        Api api = server.api();
        post(OtlpRequests.traces("quiet", request()));

        for (int round = 0; round < ROUNDS; round++) {
            post(OtlpRequests.traces(
                    "keys",
                    requests(
                            100,
                            span -> IntStream.range(0, 600)
                                    .forEach(key ->
                                            span.addAllAttributes(OtlpRequests.attributes(traces + "." + key, key))))));
            post(OtlpRequests.traces(
                    "values",
                    requests(
                            20,
                            span -> span.addAllAttributes(
                                    OtlpRequests.attributes("body", (traces + " ").repeat(25_000))))));
            post(OtlpRequests.traces(
                    "links",
                    requests(
                            20,
                            span -> IntStream.range(0, 3_000)
                                    .forEach(link -> span.addLinks(Span.Link.newBuilder()
                                            .setTraceId(OtlpRequests.traceId(link == 0 ? 1 : traces << 20 | link))
                                            .setSpanId(OtlpRequests.id(1)))))));
            TracesData.Builder environments = TracesData.newBuilder();
            for (int i = 0; i < 1_000; i++) {
                environments.mergeFrom(OtlpRequests.traces(
                        OtlpRequests.resource("preview", "deployment.environment.name", traces + "x".repeat(200)),
                        request()));
            }
            post(environments.build());
        }
        post(OtlpRequests.traces("quiet", request()));

        assertThat(api.awaitSettled(traces).path("counted").asLong()).isEqualTo(traces);
        Map.of("quiet", 2, "keys", 100 * ROUNDS, "values", 20 * ROUNDS, "links", 20 * ROUNDS)
                .forEach((domain, count) -> assertThat(total(report(api, "transaction", domain)))
                        .as(domain)
                        .isEqualTo((long) count));
        assertThat(Api.reasons(report(api, "transaction", "quiet"))).isEmpty();
        assertThat(total(report(api, "transaction", "(other)"))).isEqualTo(1_000L * ROUNDS - 996);
        assertThat(firstSpanOf(api, "keys")
                        .at("/attributes/catamount.dropped_attributes")
                        .asInt())
                .isEqualTo(602 - 512);
        assertThat(firstSpanOf(api, "values").at("/attributes/body").asText().length())
                .isBetween(60_000, 66_000);
        assertThat(firstSpanOf(api, "links").path("links")).hasSize(2_048);
        assertThat(api.trace(OtlpRequests.hex(1)).json().findValue("linkedFrom"))
                .hasSize(20 * ROUNDS);
    }

    private static JsonNode firstSpanOf(Api api, String domain) {
        return api.trace(api.get("/api/v1/traces?limit=1&domain=" + domain)
                        .at("/traces/0/id")
                        .asText())
                .json()
                .at("/trees/0/spans/0");
    }

    private Span.Builder request() {
        return OtlpRequests.url(++traces, 1, 0, "/pay")
                .setStartTimeUnixNano(now * 1_000_000)
                .setEndTimeUnixNano((now + 5) * 1_000_000);
    }

    private Span.Builder[] requests(int count, Consumer<Span.Builder> filler) {
        Span.Builder[] spans = new Span.Builder[count];
        for (int i = 0; i < count; i++) {
            spans[i] = request();
            filler.accept(spans[i]);
        }
        return spans;
    }

    private void post(TracesData spans) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.httpPort() + "/v1/traces"))
                .header("Content-Type", "application/x-protobuf")
                .POST(HttpRequest.BodyPublishers.ofByteArray(spans.toByteArray()))
                .build();
        HttpResponse<String> reply = Await.until(
                () -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                        .join(),
                answer -> answer.statusCode() != 503);
        assertThat(reply.statusCode() + reply.body()).isEqualTo("200");
    }
}
