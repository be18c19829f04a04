package io.catamount.demo;

import io.catamount.client.CatamountBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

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

    DemoService start(String domain, int count) {
        return start("production", domain, count, Duration.ZERO);
    }

    /** Unless the interval is zero, each deploy replaces all its pods with those of the next version. */
    DemoService start(String environment, String domain, int count, Duration betweenDeploys) {
        Deployment deployment = new Deployment(environment, domain, ++subnet, count, betweenDeploys);
        deployment.deploy();
        return new DemoService(simulation, deployment.pods);
    }

    /** A pod of the next version joins the others at this time. */
    DemoService startWithCanary(String domain, int count, Duration sinceOrigin) {
        Deployment deployment = new Deployment("production", domain, ++subnet, count, Duration.ZERO);
        deployment.deploy();
        simulation.after(sinceOrigin.minus(simulation.sinceOrigin()), () -> deployment.addPod(count + 1));
        return new DemoService(simulation, deployment.pods);
    }

    private final class Deployment {
        final List<DemoHost> pods = new ArrayList<>();
        private final String environment;
        private final String domain;
        private final int network;
        private final int count;
        private final Duration betweenDeploys;
        private int deploys;

        Deployment(String environment, String domain, int network, int count, Duration betweenDeploys) {
            this.environment = environment;
            this.domain = domain;
            this.network = network;
            this.count = count;
            this.betweenDeploys = betweenDeploys;
        }

        void deploy() {
            pods.forEach(old -> old.cat.close());
            all.removeAll(pods);
            pods.clear();
            IntStream.rangeClosed(1, count).forEach(place -> addPod(deploys * count + place));
            deploys++;
            if (!betweenDeploys.isZero()) {
                simulation.after(betweenDeploys, this::deploy);
            }
        }

        /** The addresses are only names in reports. Nothing connects to them. */
        void addPod(int number) {
            String version = "1." + deploys + ".0";
            CatamountBuilder client = settings.get().environment(environment).namespace("shop");
            DemoHost pod = new DemoHost(
                    simulation,
                    client,
                    domain,
                    version,
                    domain + "-" + number,
                    "10.0." + network + "." + (10 + number % 240));
            pods.add(pod);
            all.add(pod);
        }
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
