package io.catamount.demo;

import java.util.Map;

/** The figures of a JVM that does not exist. They follow its load: requests make garbage, and slow ones hold threads. */
final class SimulatedJvm {
    private static final double MB = 1 << 20;
    private static final double HEAP_MB = 1_024;
    private static final double LIVE_MB = 180;
    private static final double EDEN_MB = 420;
    private static final int PROCESSORS = 2;

    private final Simulation simulation;
    private long readNanos;
    private long requests;
    private long busyNanos;
    private double activeRequests;
    private double allocatedMb;
    private double gcMillis;

    SimulatedJvm(Simulation simulation) {
        this.simulation = simulation;
        this.readNanos = simulation.epochNanos();
        this.allocatedMb = simulation.random.nextDouble(EDEN_MB);
    }

    void served(long nanos) {
        requests++;
        busyNanos += nanos;
    }

    /** The mean between the last two readings. */
    double activeRequests() {
        return activeRequests;
    }

    Map<String, Map<String, Double>> read() {
        double seconds = Math.max(1, (double) (simulation.epochNanos() - readNanos) / 1e9);
        double perSecond = (double) requests / seconds;
        activeRequests = (double) busyNanos / 1e9 / seconds;
        readNanos = simulation.epochNanos();
        requests = 0;
        busyNanos = 0;

        double earlierCollections = Math.floor(allocatedMb / EDEN_MB);
        allocatedMb += seconds * (0.2 + 0.6 * perSecond);
        double collections = Math.floor(allocatedMb / EDEN_MB);
        gcMillis += Math.rint((collections - earlierCollections) * simulation.around(14, 0.3));
        double cpu = simulation.around(0.02 + 0.11 * perSecond, 0.1);
        return Map.of(
                "Heap",
                        Map.of(
                                "usedBytes",
                                Math.rint((LIVE_MB + allocatedMb % EDEN_MB) * MB),
                                "maxBytes",
                                HEAP_MB * MB),
                "GC",
                        Map.of(
                                "G1 Young Generation.totalCount",
                                collections,
                                "G1 Young Generation.totalMillis",
                                gcMillis),
                "Threads", Map.of("live", Math.rint(simulation.around(34 + 4 * perSecond + 60 * activeRequests, 0.02))),
                "System",
                        Map.of("processCpuShare", cpu, "loadAverage", simulation.around(0.1 + PROCESSORS * cpu, 0.15)));
    }
}
