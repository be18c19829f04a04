package io.catamount.distribution.bench;

import static io.catamount.distribution.bench.Benchmark.print;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same spans into the packaged server and then into Zipkin's. It fails if either loses one. */
@Command(name = "otlp", showDefaultValues = true, description = "Measures what a span costs, beside Zipkin's server.")
final class OtlpBenchmark implements Callable<Integer> {
    private static final int IN_FLIGHT = 32;

    @Option(names = "--rate", description = "Spans a second, at most. The default is as many as each server takes.")
    int rate = Integer.MAX_VALUE;

    @Option(names = "--seconds", description = "The length of each run.")
    int seconds = 60;

    @Option(names = "--warm-up-seconds", description = "Load before each run.")
    int warmUpSeconds = 90;

    @Option(names = "--java-opts", description = "Catamount's JAVA_OPTS. Zipkin gets a heap of 2 GB.")
    String javaOptions = "-Xmx512m";

    @Option(names = "--alone", description = "Leave Zipkin out.")
    boolean alone;

    private final Path scratch = Path.of(System.getProperty("catamount.scratch"));
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private record Target(
            String name,
            ProcessHandle process,
            URI uri,
            Function<SpanLoad.Export, byte[]> encoding,
            LongSupplier counted) {}

    @Override
    public Integer call() throws Exception {
        print(
                "%10s %11s %9s %12s %11s %11s %8s",
                "server", "spans", "spans/s", "spans/CPU-s", "CPU-us/span", "disk B/span", "peak MB");
        double ours = measureCatamount();
        if (!alone) {
            print("%nCatamount takes %.1f times Zipkin's spans for each CPU-second.", measureZipkin() / ours);
        }
        return 0;
    }

    private double measureCatamount() throws Exception {
        Path data = scratch.resolve("data");
        try (ServerProcess server = ServerProcess.start(new Installation(scratch.resolve("home")), data, javaOptions)) {
            URI uri = URI.create("http://127.0.0.1:" + server.httpPort() + "/v1/traces");
            return measure(
                    new Target("Catamount", server.handle(), uri, SpanLoad::asOtlp, () -> countedBy(server)), data);
        }
    }

    private static long countedBy(ServerProcess server) {
        server.api().awaitSettled(0);
        long now = System.currentTimeMillis();
        long hour = Duration.ofHours(1).toMillis();
        return server.api().call("/api/v1/domains").json().findValuesAsText("name").stream()
                .filter(domain -> domain.matches("(front|back)-.*"))
                .mapToLong(domain -> server.api()
                        .report("transaction", domain, now - hour, now + hour)
                        .at("/total/count")
                        .asLong())
                .sum();
    }

    private double measureZipkin() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process zipkin = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Xmx2g",
                        "-jar",
                        scratch.resolve("zipkin-server-exec.jar").toString(),
                        "--armeria.ports[0].ip=127.0.0.1",
                        "--armeria.ports[0].port=" + port,
                        "--armeria.ports[0].protocols[0]=http")
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("zipkin.log").toFile())
                .start();
        try {
            URI base = URI.create("http://127.0.0.1:" + port);
            LongSupplier counted = () -> countedByZipkin(base);
            Await.until(() -> counted.getAsLong() == 0);
            return measure(
                    new Target("Zipkin", zipkin.toHandle(), base.resolve("/api/v2/spans"), SpanLoad::asZipkin, counted),
                    Files.createDirectory(scratch.resolve("none")));
        } finally {
            zipkin.destroyForcibly().waitFor();
        }
    }

    private static long countedByZipkin(URI base) {
        try (InputStream metrics = base.resolve("/metrics").toURL().openStream()) {
            JsonNode counters = new ObjectMapper().readTree(metrics);
            return counters.path("counter.zipkin_collector.spans.http").asLong()
                    - counters.path("counter.zipkin_collector.spans_dropped.http")
                            .asLong();
        } catch (IOException notUpYet) {
            return -1;
        }
    }

    /** Returns the CPU-microseconds of a span. */
    private double measure(Target target, Path data) throws Exception {
        SpanLoad load = new SpanLoad();
        long warmUp = send(target, load, warmUpSeconds);
        Usage before = Usage.of(target.process, data);
        long spans = send(target, load, seconds);
        Usage used = Usage.of(target.process, data).since(before);
        Await.until(target.counted::getAsLong, counted -> counted == warmUp + spans);
        double micros = used.cpuSeconds() * 1e6 / spans;
        print(
                "%10s %,11d %,9.0f %,12.0f %11.2f %11.1f %8d",
                target.name,
                spans,
                spans / used.wallSeconds(),
                1e6 / micros,
                micros,
                (double) used.diskBytes() / spans,
                used.peakResidentBytes() >> 20);
        return micros;
    }

    private long send(Target target, SpanLoad load, int forSeconds) throws InterruptedException {
        Semaphore free = new Semaphore(IN_FLIGHT);
        long start = System.nanoTime();
        long spans = 0;
        for (; System.nanoTime() - start < TimeUnit.SECONDS.toNanos(forSeconds); spans += SpanLoad.SPANS_IN_A_ROUND) {
            TimeUnit.NANOSECONDS.sleep(start + spans * 1_000_000_000 / rate - System.nanoTime());
            for (SpanLoad.Export export : load.nextRound()) {
                free.acquire();
                post(
                        HttpRequest.newBuilder(target.uri)
                                .header("Content-Type", "application/x-protobuf")
                                .POST(HttpRequest.BodyPublishers.ofByteArray(target.encoding.apply(export)))
                                .build(),
                        free);
            }
        }
        free.acquire(IN_FLIGHT);
        return spans;
    }

    /** Any failure but a busy server shows as spans that were not counted. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void post(HttpRequest request, Semaphore free) {
        http.sendAsync(request, HttpResponse.BodyHandlers.discarding()).whenComplete((reply, failure) -> {
            if (reply != null && reply.statusCode() == 503) {
                post(request, free);
            } else {
                free.release();
            }
        });
    }
}
