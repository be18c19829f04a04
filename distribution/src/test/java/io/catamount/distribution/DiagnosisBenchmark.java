package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.distribution.bench.V1Link;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Times a scan and a diagnosis, for {@code bench.sh diagnosis}. It fails if an answer is wrong, and never for a speed. */
class DiagnosisBenchmark extends PackagedProduct {
    private static final int SERVICES = 200;
    private static final int TREES_EACH_TRACE = 5;
    private static final int SPANS_EACH_TREE = 5;
    private static final int TRACES = 400_000;
    private static final int LIVE_TREES_A_SECOND = 10_000;
    private static final int FAULTY = 137;
    private static final long MINUTE = 60_000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final StringBuilder results = new StringBuilder();
    private long faultMillis;
    private long traces;
    private long spansOfZone;

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void measure() throws IOException {
        ServerProcess server = startForBenchmark();
        try (server;
                V1Link live = new V1Link(server.port())) {
            Api api = server.api();
            long end = System.currentTimeMillis() / MINUTE * MINUTE;
            faultMillis = end - 5 * MINUTE;
            try (V1Link link = new V1Link(server.port())) {
                LongStream.range(0, TRACES)
                        .forEach(trace -> send(link, end - 75 * MINUTE + trace * 75 * MINUTE / TRACES));
            }
            api.awaitSettled((long) TRACES * TREES_EACH_TRACE);

            String scan =
                    "/api/v1/explore?spans=all&seconds=100&where.zone=zone-1&from=" + (end - 75 * MINUTE) + "&by=";
            time(
                    "A filter and a group-by over ten million spans",
                    server,
                    8,
                    scan + "tenant.id",
                    answer -> assertThat(answer.at("/total/count").asLong()).isEqualTo(spansOfZone));
            time(
                    "The same, by a key with 400,000 values",
                    server,
                    3,
                    scan + "request.id",
                    answer -> assertThat(answer.at("/total/count").asLong()).isEqualTo(spansOfZone));

            // The steps above can take minutes, and a gap that long would rightly be diagnosed as stopped traffic.
            for (long millis = end; millis < System.currentTimeMillis(); millis += 75 * MINUTE / TRACES) {
                send(live, millis);
            }
            AtomicBoolean going = new AtomicBoolean(true);
            long history = counted(api);
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> sendLive(live, going));
            Await.until(() -> counted(api) > history + 30 * LIVE_TREES_A_SECOND);
            time(
                    "A diagnosis of 200 services, with 10,000 trees a second coming in",
                    server,
                    12,
                    "/api/v1/diagnosis",
                    answer -> assertThat(answer.path("causes").findValuesAsText("domain"))
                            .containsExactly("service-" + FAULTY));
            going.set(false);
            load.join();
        }
        Files.writeString(Path.of("target", "diagnosis-benchmark.txt"), results);
    }

    private void time(String what, ServerProcess server, int rounds, String question, Consumer<JsonNode> check) {
        List<String> times = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            Duration cpu = server.handle().info().totalCpuDuration().orElseThrow();
            long start = System.nanoTime();
            check.accept(server.api().get(question));
            times.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " ("
                    + server.handle()
                            .info()
                            .totalCpuDuration()
                            .orElseThrow()
                            .minus(cpu)
                            .toMillis() + ")");
        }
        results.append(what + ", in ms (and the whole server's CPU): " + String.join(", ", times) + "\n");
    }

    private void sendLive(V1Link link, AtomicBoolean going) {
        for (long start = System.currentTimeMillis(), sent = 0; going.get(); sent += TREES_EACH_TRACE) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(
                    start + sent * 1_000 / LIVE_TREES_A_SECOND - System.currentTimeMillis()));
            send(link, System.currentTimeMillis());
        }
    }

    /** One service from each of five layers, and mostly the same ones together. */
    private void send(V1Link link, long millis) {
        traces++;
        int width = SERVICES / TREES_EACH_TRACE;
        int lane = (int) (Math.pow(random.nextDouble(), 2) * width);
        String tenant = "tenant-" + random.nextInt(500);
        long calleeMicros = 0;
        for (int layer = TREES_EACH_TRACE - 1; layer >= 0; layer--) {
            int service = layer * width + (lane + random.nextInt(2)) % width;
            int pod = random.nextInt(10);
            Span.Builder request = Span.builder(
                            SpanKind.TRANSACTION, "URL", "/route-" + (char) ('a' + random.nextInt(8)), millis)
                    .attributes(Map.of("tenant.id", tenant, "request.id", "r" + traces, "url.scheme", "https"));
            long micros = 0;
            for (int child = 1; child < SPANS_EACH_TREE; child++) {
                boolean isCall = child == 1 && calleeMicros > 0;
                long took = micros(1) + (isCall ? calleeMicros : 0);
                request.child(Span.builder(
                                SpanKind.TRANSACTION,
                                isCall ? "Call" : "SQL",
                                "step-" + (char) ('a' + child),
                                millis + micros / 1_000)
                        .durationMicros(took)
                        .attributes(Map.of("tenant.id", tenant, "server.port", 5432))
                        .detail(
                                isCall
                                        ? SpanDetail.newBuilder()
                                                .setW3CSpanId(layer + 1)
                                                .build()
                                        : null)
                        .build());
                micros += took;
            }
            calleeMicros = micros + micros(service == FAULTY && millis >= faultMillis ? 40 : 3);
            spansOfZone += pod % 3 == 1 ? SPANS_EACH_TREE : 0;
            link.add(MessageTree.builder(
                            new Origin("service-" + service, "pod-" + service + "-" + pod, ""),
                            request.durationMicros(calleeMicros).build())
                    .w3cIds(new W3cIds(1, traces, 100 + layer, layer))
                    .resource(Map.of("zone", "zone-" + pod % 3, "service.version", "1.0"))
                    .build());
        }
    }

    private long micros(double medianMillis) {
        return (long) (1_000 * medianMillis * Math.exp(0.5 * random.nextGaussian()));
    }
}
