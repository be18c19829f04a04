package io.catamount.client.internal.heartbeat;

import io.catamount.client.internal.flow.MachineLoad;
import java.io.File;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.OperatingSystemMXBean;
import java.lang.management.ThreadMXBean;
import java.util.LinkedHashMap;
import java.util.Map;

/** The metrics of the JVM and its container, by group. One that the JVM does not have is left out. */
public final class JvmMetrics {
    private final Map<String, Map<String, Double>> groups = new LinkedHashMap<>();

    private JvmMetrics() {}

    static Map<String, Map<String, Double>> read() {
        JvmMetrics readings = new JvmMetrics();
        readings.readMemory();
        readings.readThreads();
        readings.readSystem();
        return readings.groups;
    }

    private void readMemory() {
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        put("Heap", "usedBytes", heap.getUsed());
        put("Heap", "committedBytes", heap.getCommitted());
        put("Heap", "maxBytes", heap.getMax());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage usage = pool.getUsage();
            put("MemoryPools", pool.getName() + ".usedBytes", usage == null ? -1 : usage.getUsed());
        }
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
            put("MemoryPools", pool.getName() + ".usedBytes", pool.getMemoryUsed());
        }
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            put("GC", collector.getName() + ".totalCount", collector.getCollectionCount());
            put("GC", collector.getName() + ".totalMillis", collector.getCollectionTime());
        }
    }

    private void readThreads() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long[] deadlocked = threads.findDeadlockedThreads();
        put("Threads", "live", threads.getThreadCount());
        put("Threads", "daemon", threads.getDaemonThreadCount());
        put("Threads", "totalStarted", threads.getTotalStartedThreadCount());
        put("Threads", "deadlocked", deadlocked == null ? 0 : deadlocked.length);
    }

    /** In a container the JVM gives the container's limits and use, from Java 8u272 on. */
    @SuppressWarnings("deprecation") // The newer names are not in Java 8.
    private void readSystem() {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        put("System", "processors", system.getAvailableProcessors());
        putFraction("System", "loadAverage", system.getSystemLoadAverage());
        if (system instanceof com.sun.management.OperatingSystemMXBean) {
            com.sun.management.OperatingSystemMXBean more = (com.sun.management.OperatingSystemMXBean) system;
            putFraction("System", "cpuShare", more.getSystemCpuLoad());
            putFraction("System", "processCpuShare", more.getProcessCpuLoad());
            put("System", "memoryBytes", more.getTotalPhysicalMemorySize());
            put("System", "freeMemoryBytes", more.getFreePhysicalMemorySize());
        }
        File workingDirectory = new File(".");
        put("Disk", "totalBytes", workingDirectory.getTotalSpace());
        put("Disk", "freeBytes", workingDirectory.getUsableSpace());
    }

    private void put(String group, String name, long value) {
        putFraction(group, name, (double) value);
    }

    private void putFraction(String group, String name, double value) {
        if (value >= 0) {
            groups.computeIfAbsent(group, key -> new LinkedHashMap<>()).put(name, value);
        }
    }

    /** The processors' use is that since the last reading. */
    @SuppressWarnings("deprecation")
    public // The newer name is not in Java 8.
    static void readLoad(MachineLoad into) {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        double cpuShare = system instanceof com.sun.management.OperatingSystemMXBean
                ? ((com.sun.management.OperatingSystemMXBean) system).getSystemCpuLoad()
                : -1;
        into.set(cpuShare, system.getSystemLoadAverage());
    }
}
