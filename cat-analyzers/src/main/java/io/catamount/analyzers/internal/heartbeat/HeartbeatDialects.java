package io.catamount.analyzers.internal.heartbeat;

import io.catamount.analyzers.internal.cells.GaugeReadings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Maps each client's names for its heartbeat figures to common ones. */
final class HeartbeatDialects {
    private static final double KIB = 1 << 10;
    private static final double MIB = 1 << 20;

    /** By element and attribute: the group and name that later Java clients send the same figure under. */
    private static final Map<List<String>, List<String>> LATER_NAMES = Map.ofEntries(
            later("os", "system-load-average", "System", "LoadAverage"),
            later("os", "free-physical-memory", "System", "FreePhysicalMemory"),
            later("os", "free-swap-space", "System", "FreeSwapSpaceSize"),
            later("disk-volume", "free", "Disk", " Free"),
            later("gc", "count", "GC", "Count"),
            later("gc", "time", "GC", "Time"),
            later("thread", "count", "FrameworkThread", "ActiveThread"),
            later("thread", "total-started-count", "FrameworkThread", "StartedThread"),
            later("thread", "http-thread-count", "FrameworkThread", "HttpThread"),
            later("thread", "cat-thread-count", "FrameworkThread", "CatThread"),
            later("thread", "pigeon-thread-count", "FrameworkThread", "PigeonThread"),
            later("message", "produced", "CatUsage", "Produced"),
            later("message", "overflowed", "CatUsage", "Overflowed"),
            later("message", "bytes", "CatUsage", "Bytes"));

    private HeartbeatDialects() {}

    private static Map.Entry<List<String>, List<String>> later(
            String element, String attribute, String group, String name) {
        return Map.entry(List.of(element, attribute), List.of(group, name));
    }

    /** All of a heartbeat's readings, by group and name. */
    static Map<List<String>, Double> readings(HeartbeatXml status) {
        Map<List<String>, Double> readings = new LinkedHashMap<>(status.extensions);
        // These two groups are the server's own.
        readings.keySet()
                .removeIf(key -> key.get(0).equals(HeartbeatAnalyzer.COMMON)
                        || key.get(0).equals(HeartbeatAnalyzer.INFO));
        if (Double.isNaN(status.extension("System", "LoadAverage"))) {
            status.fixed.forEach((key, value) -> {
                List<String> later = LATER_NAMES.get(key.subList(0, 2));
                if (later != null) {
                    readings.putIfAbsent(List.of(later.get(0), key.get(2) + later.get(1)), value);
                }
            });
        }
        addCommon(status, readings);
        return readings;
    }

    /** Each name's sources are in the order: Catamount, CAT's fixed elements, Java 3.0.0, and then the other languages. */
    private static void addCommon(HeartbeatXml status, Map<List<String>, Double> readings) {
        common(
                readings,
                "heapUsedBytes",
                status.extension("Heap", "usedBytes"),
                status.fixed("memory", "heap-usage"),
                status.fixed("memory", "heap-total-memory"),
                status.extension("jvm.memory", "jvm.memory.used"),
                status.extension("mem.runtime", "mem.heap.alloc") * KIB,
                Math.rint(status.extension("System", "HeapUsage") * MIB));
        common(readings, "heapMaxBytes", status.extension("Heap", "maxBytes"), status.fixed("memory", "max"));
        common(readings, "gcTotalCount", status.extensionSum("GC", ".totalCount"), status.fixed("gc", "count"));
        common(readings, "gcTotalMillis", status.extensionSum("GC", ".totalMillis"), status.fixed("gc", "time"));
        // Java 3.0.0 sends only what was added since its last heartbeat, which must not pass for a total.
        common(readings, "gcRecentCount", status.extension("jvm.gc", "jvm.gc.count"));
        common(readings, "gcRecentMillis", status.extension("jvm.gc", "jvm.gc.time"));
        common(
                readings,
                "threads",
                status.extension("Threads", "live"),
                status.fixed("thread", "count"),
                status.extension("jvm.thread", "jvm.thread.count"));
        common(
                readings,
                "loadAverage",
                status.extension("System", "loadAverage"),
                status.fixed("os", "system-load-average"),
                status.extension("system.process", "system.load.average"),
                status.extension("cpu", "system.load.average"),
                status.extension("System", "LoadAverage"));
        common(
                readings,
                "cpuShare",
                status.extension("System", "cpuShare"),
                status.extension("system.process", "cpu.system.load.percent") / 100);
        common(
                readings,
                "processCpuShare",
                status.extension("System", "processCpuShare"),
                status.extension("system.process", "cpu.jvm.load.percent") / 100);
        common(
                readings,
                "freeMemoryBytes",
                status.extension("System", "freeMemoryBytes"),
                status.fixed("os", "free-physical-memory"),
                status.extension("system.process", "mem.memfree"),
                status.extension("System", "FreePhysicalMemory"));
    }

    /** Takes the first that the client has. A JVM gives a negative number for what it does not know. */
    private static void common(Map<List<String>, Double> readings, String name, double... candidates) {
        for (double value : candidates) {
            if (value >= 0 && GaugeReadings.isUsable(value)) {
                readings.put(List.of(HeartbeatAnalyzer.COMMON, name), value);
                return;
            }
        }
    }
}
