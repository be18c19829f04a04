package io.catamount.distribution.bench;

import io.catamount.distribution.Folders;
import io.catamount.distribution.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the whole server process has used so far, its collector and compiler included. */
record Usage(double wallSeconds, double cpuSeconds, long diskBytes, long peakResidentBytes) {
    static Usage of(ServerProcess server, Path data) throws IOException {
        return of(server.handle(), data);
    }

    static Usage of(ProcessHandle process, Path data) throws IOException {
        long peakKilobytes = Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
        // The JDK reads this from /proc: user and system time of all threads.
        long cpuNanos = process.info().totalCpuDuration().orElseThrow().toNanos();
        return new Usage(
                (double) System.nanoTime() / 1e9,
                (double) cpuNanos / 1e9,
                Folders.bytesUnder(data),
                peakKilobytes << 10);
    }

    /** The peak stays that of the process's whole life. */
    Usage since(Usage earlier) {
        return new Usage(
                wallSeconds - earlier.wallSeconds,
                cpuSeconds - earlier.cpuSeconds,
                diskBytes - earlier.diskBytes,
                peakResidentBytes);
    }
}
