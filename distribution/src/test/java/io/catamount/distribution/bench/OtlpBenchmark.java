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
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same spans into the packaged server and then into Zipkin's. It fails if ours miscounts one. */
@Command(name = "otlp", showDefaultValues = true, description = "Measures what a span costs, beside Zipkin's server.")
final class OtlpBenchmark implements Callable<Integer> {
    private static final int EXPORTS_IN_FLIGHT = 64;
    private static final int SPANS_IN_AN_EXPORT = 512;

    @Option(
            names = "--batches",
            split = ",",
            defaultValue = "512,8192",
            description =
                    "Spans in a request, in multiples of 512. These are the defaults of an SDK and of a collector.")
    List<Integer> batches;

    @Option(names = "--seconds", description = "The length of each run.")
    int seconds = 60;

    @Option(names = "--warm-up-seconds", description = "Load before the runs, for each size of batch.")
    int warmUpSeconds = 60;

    @Option(names = "--java-opts", description = "Catamount's JAVA_OPTS. Zipkin gets a heap of 4 GB.")
    String javaOptions = "-Xmx512m";

    @Option(names = "--alone", description = "Leave Zipkin out.")
    boolean alone;

    private final Path scratch = Path.of(System.getProperty("catamount.scratch"));
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private boolean exact = true;

    private record Target(
            String name,
            ProcessHandle process,
            URI uri,
            Function<List<SpanLoad.Export>, byte[]> encoding,
            LongSupplier counted) {}

    @Override
    public Integer call() throws Exception {
        print(
                "%10s %6s %11s %9s %12s %11s %11s %8s",
                "server", "batch", "spans", "spans/s", "spans/CPU-s", "CPU-us/span", "disk B/span", "peak MB");
        double[] ours = measureCatamount();
        double[] theirs = alone ? new double[0] : measureZipkin();
        for (int run = 0; run < theirs.length; run++) {
            print(
                    "In batches of %d, Catamount takes %.1f times Zipkin's spans a CPU-second.",
                    batches.get(run), theirs[run] / ours[run]);
        }
        return exact ? 0 : 1;
    }

    private double[] measureCatamount() throws Exception {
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

    private double[] measureZipkin() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process zipkin = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        // With half of this, it can spend the run collecting garbage.
                        "-Xmx4g",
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

    /** Returns the CPU-microseconds of a span, for each size of batch. */
    private double[] measure(Target target, Path data) throws Exception {
        SpanLoad load = new SpanLoad();
        long sent = 0;
        for (int batch : batches) {
            sent += send(target, load, batch, warmUpSeconds);
        }
        double[] micros = new double[batches.size()];
        for (int run = 0; run < micros.length; run++) {
            Usage before = Usage.of(target.process, data);
            long spans = send(target, load, batches.get(run), seconds);
            Usage used = Usage.of(target.process, data).since(before);
            sent += spans;
            micros[run] = used.cpuSeconds() * 1e6 / spans;
            print(
                    "%10s %6d %,11d %,9.0f %,12.0f %11.2f %11.1f %8d",
                    target.name,
                    batches.get(run),
                    spans,
                    spans / used.wallSeconds(),
                    1e6 / micros[run],
                    micros[run],
                    (double) used.diskBytes() / spans,
                    used.peakResidentBytes() >> 20);
        }
        long counted = target.counted.getAsLong();
        print("%10s was sent %,d spans in all, and counted %,d.", target.name, sent, counted);
        exact &= counted == sent || target.name.equals("Zipkin");
        return micros;
    }

    /** As fast as the server takes them. */
    private long send(Target target, SpanLoad load, int batch, int forSeconds) throws InterruptedException {
        int exports = Math.max(1, batch / SPANS_IN_AN_EXPORT);
        int inFlight = Math.max(1, EXPORTS_IN_FLIGHT / exports);
        Semaphore free = new Semaphore(inFlight);
        long spans = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < TimeUnit.SECONDS.toNanos(forSeconds); ) {
            List<SpanLoad.Export> request = load.next(exports);
            spans += request.stream().mapToInt(export -> export.spans().size()).sum();
            free.acquire();
            post(
                    HttpRequest.newBuilder(target.uri)
                            .timeout(Duration.ofSeconds(30))
                            .header("Content-Type", "application/x-protobuf")
                            .POST(HttpRequest.BodyPublishers.ofByteArray(target.encoding.apply(request)))
                            .build(),
                    free);
        }
        free.acquire(inFlight);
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
