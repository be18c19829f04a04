package io.catamount.demo;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import io.catamount.client.internal.bridge.SimulatedProcess;
import java.util.Map;

/** One process of a service, with a client of its own. A real one would just call {@link Catamount#start}. */
final class DemoHost {
    final String domain;
    final String version;
    final String address;
    final SimulatedJvm jvm;
    final Catamount cat;

    private Runnable heartbeat = () -> {};

    /** Its client has the simulation's time on the thread that creates it, and wall time on its own threads. */
    DemoHost(
            Simulation simulation,
            CatamountBuilder settings,
            String domain,
            String version,
            String name,
            String address) {
        this.version = version;
        this.domain = domain;
        this.address = address;
        this.jvm = new SimulatedJvm(simulation);
        Thread simulator = Thread.currentThread();
        this.cat = SimulatedProcess.start(
                settings.domain(domain).version(version).address(address), new SimulatedProcess() {
                    @Override
                    public String hostName() {
                        return name;
                    }

                    @Override
                    public long epochNanos() {
                        return Thread.currentThread().equals(simulator)
                                ? simulation.epochNanos()
                                : simulation.wallNanos();
                    }

                    @Override
                    public Map<String, Map<String, Double>> readings() {
                        return jvm.read();
                    }

                    @Override
                    public void setHeartbeatTrigger(Runnable sendHeartbeat) {
                        heartbeat = sendHeartbeat;
                    }
                });
        cat.heartbeatGauge("requests.active", jvm::activeRequests);
    }

    void sendHeartbeat() {
        heartbeat.run();
    }
}
