package io.catamount.distribution.bench;

import static io.catamount.distribution.bench.Benchmark.print;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.distribution.Installation;
import io.catamount.distribution.ServerProcess;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times a change of limits, from the request that saves it until every client decides by it. */
@Command(
        name = "push",
        showDefaultValues = true,
        description = "Times how long a change of limits takes to reach clients.")
final class PushBenchmark implements Callable<Integer> {
    @Option(names = "--clients", description = "Real clients, all in this JVM.")
    int clientCount = 50;

    @Option(names = "--changes", description = "They refuse and admit in turn.")
    int changes = 40;

    @Override
    public Integer call() throws IOException {
        Path scratch = Path.of(System.getProperty("catamount.scratch"));
        try (ServerProcess server =
                ServerProcess.start(new Installation(scratch.resolve("home")), scratch.resolve("data"), "-Xmx512m")) {
            List<Catamount> clients = Stream.generate(() -> Catamount.builder()
                            .domain("shop")
                            .servers("127.0.0.1:" + server.port())
                            .limitsFile("off")
                            .memoryMb(4)
                            .start())
                    .limit(clientCount)
                    .toList();
            Await.until(() -> server.api()
                            .get("/api/v1/limits?domain=shop")
                            .path("instances")
                            .size()
                    == clientCount);
            long[] millis = IntStream.range(0, changes)
                    .mapToLong(change -> timeChange(server, clients, change % 2 == 0))
                    .sorted()
                    .toArray();
            print(
                    "%d changes reached %d clients in %d ms at the median, and %d ms at worst.",
                    changes, clientCount, millis[changes / 2], millis[changes - 1]);
            clients.forEach(Catamount::close);
        }
        return 0;
    }

    private static long timeChange(ServerProcess server, List<Catamount> clients, boolean refuse) {
        long start = System.nanoTime();
        server.api().call("PUT", "/api/v1/limits", """
            {"domain": "shop", "rules": [{"name": "all", "kind": "rate", "limit": %d}]}""".formatted(refuse ? 0 : 1_000_000));
        Await.until(() -> clients.stream().allMatch(cat -> {
            try (Transaction call = cat.guard("URL", "/pay")) {
                return refuse == (call.refusal() != null);
            }
        }));
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
}
