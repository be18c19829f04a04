package io.catamount.demo;

import io.catamount.client.Catamount;
import io.catamount.client.CatamountBuilder;
import io.catamount.client.internal.bridge.SimulatedProcess;
import java.util.Map;

/** One process of a service, with a client of its own. A real one would just call {@link Catamount#start}. */
final class DemoHost {
    private static final long SLOW_NANOS = 50_000_000;
    private static final long SAMPLE_NANOS = 200_000_000;

    final String domain;
    final String version;
    final String address;
    final SimulatedJvm jvm;
    final Catamount cat;

    private Runnable heartbeat = () -> {};
    private long unsampledNanos;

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

    /** No sampler can see simulated time, so work reports its own stack: always if it is long, and otherwise now and then. */
    void sample(long nanos) {
        unsampledNanos += nanos < SLOW_NANOS ? nanos : 0;
        if (nanos >= SLOW_NANOS || unsampledNanos >= SAMPLE_NANOS) {
            // Above the handler are the frames of the services that called this one.
            StackTraceElement[] stack = StackWalker.getInstance()
                    .walk(frames -> frames.map(StackWalker.StackFrame::toStackTraceElement)
                            .dropWhile(frame -> frame.getClassName().matches(".*\\.(DemoHost|Simulation)"))
                            .takeWhile(frame -> !frame.getMethodName().equals("handle"))
                            .toArray(StackTraceElement[]::new));
            SimulatedProcess.sample(cat, stack, nanos >= SLOW_NANOS ? nanos : SAMPLE_NANOS, nanos >= SLOW_NANOS);
            unsampledNanos -= nanos >= SLOW_NANOS ? 0 : SAMPLE_NANOS;
        }
    }

    void sendHeartbeat() {
        heartbeat.run();
    }
}
