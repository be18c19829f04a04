package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import io.catamount.testkit.Await;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Exports traces as three services' agents would, each request to any server, and again until one acknowledges it. A trace is a
 * request to {@code front} with a query that is exported ahead of it, and a call to {@code back}. For one thread.
 */
final class SpanExporter extends OtlpRequests {
    private static final int TRACES_IN_A_BATCH = 20;
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Supplier<List<Integer>> ports;
    private final Random random;
    private long nextTrace;

    /** Exporters of different numbers make different traces. */
    SpanExporter(int number, Supplier<List<Integer>> ports) {
        this.ports = ports;
        random = new Random(number);
        nextTrace = (long) number << 32;
    }

    /** Returns how many traces were acknowledged. */
    int exportBatch() {
        long first = nextTrace;
        nextTrace += TRACES_IN_A_BATCH;
        List<TracesData> requests = new ArrayList<>(List.of(
                batch("front", first, trace -> Stream.of(call(trace, 2, 1), url(trace, 1, 0, "/buy"))),
                batch("back", first, trace -> Stream.of(url(trace, 3, 2, "/stock")))));
        Collections.shuffle(requests, random);
        send("traces", batch("front", first, trace -> Stream.of(sql(trace, 4, 1))));
        requests.forEach(request -> send("traces", request));
        if (random.nextInt(4) == 0) {
            // As after an answer that was lost.
            send("traces", requests.get(0));
        }
        return TRACES_IN_A_BATCH;
    }

    private static TracesData batch(String service, long first, LongFunction<Stream<Span.Builder>> spansOfTrace) {
        long shift = System.currentTimeMillis() * 1_000_000 - NANOS - 20_000_000;
        return traces(
                service,
                LongStream.range(first, first + TRACES_IN_A_BATCH)
                        .mapToObj(spansOfTrace)
                        .flatMap(spans -> spans)
                        .map(span -> span.setStartTimeUnixNano(span.getStartTimeUnixNano() + shift)
                                .setEndTimeUnixNano(span.getEndTimeUnixNano() + shift))
                        .toArray(Span.Builder[]::new));
    }

    void send(String signal, Message request) {
        assertThat(Await.until(() -> post(signal, request), status -> status != 503))
                .isEqualTo(200);
    }

    private int post(String signal, Message request) {
        List<Integer> known = ports.get();
        return CLIENT.sendAsync(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + known.get(random.nextInt(known.size()))
                                        + "/v1/" + signal))
                                .header("Content-Type", "application/x-protobuf")
                                .timeout(Duration.ofSeconds(10))
                                .POST(HttpRequest.BodyPublishers.ofByteArray(request.toByteArray()))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .handle((response, failure) -> failure == null ? response.statusCode() : 503)
                .join();
    }
}
