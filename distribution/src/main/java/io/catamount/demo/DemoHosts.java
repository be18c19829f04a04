package io.catamount.demo;

import io.catamount.client.CatamountBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Every host of the shop. For the simulation's thread. */
final class DemoHosts implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Simulation simulation;
    private final Supplier<CatamountBuilder> settings;
    private final List<DemoHost> all = new ArrayList<>();
    private int subnet;

    DemoHosts(Simulation simulation, Supplier<CatamountBuilder> settings) {
        this.simulation = simulation;
        this.settings = settings;
    }

    /** The addresses are only names in reports. Nothing connects to them. */
    DemoService start(String domain, int count) {
        subnet++;
        List<DemoHost> hosts = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            String address = "10.0." + subnet + "." + (10 + number);
            hosts.add(new DemoHost(simulation, settings.get(), domain, domain + "-" + number, address));
        }
        all.addAll(hosts);
        return new DemoService(simulation, hosts);
    }

    void sendHeartbeat() {
        all.forEach(DemoHost::sendHeartbeat);
    }

    /** Whether the server has acknowledged all that was recorded. */
    boolean flush() {
        // All send before any waits, so that they share the server's write to disk.
        all.forEach(host -> host.cat.flush(Duration.ZERO));
        return all.stream().allMatch(host -> host.cat.flush(PATIENCE));
    }

    @Override
    public void close() {
        // Side by side, as each waits for its threads to end.
        CompletableFuture.allOf(all.stream()
                        .map(host -> CompletableFuture.runAsync(host.cat::close, task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
