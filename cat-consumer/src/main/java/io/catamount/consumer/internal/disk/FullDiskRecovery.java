package io.catamount.consumer.internal.disk;

import io.catamount.consumer.internal.retention.DiskSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the room that a start needs. It runs before the store opens, and so cannot know what the analyzers have saved. */
public final class FullDiskRecovery {
    /** For the store's journal, a new segment, and the native libraries if they are unpacked on the same disk. */
    public static final int START_BYTES = 4 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(FullDiskRecovery.class);

    /** Removing files frees nothing while a snapshot holds them, and must then not go on until all are gone. */
    private static final long MAX_REMOVED_BYTES = 128 << 20;

    private FullDiskRecovery() {}

    /** Removes as little as it can of a log that is not open: indexes, which are rebuilt, and then the oldest traces. */
    public static void makeRoom(Path log) throws IOException {
        if (Files.isDirectory(log)) {
            makeRoom(log, () -> DiskSpace.of(log).freeBytes() < START_BYTES / 2 && !takesAWrite(log));
        }
    }

    static void makeRoom(Path log, BooleanSupplier full) throws IOException {
        List<Path> expendable = new ArrayList<>(oldestFirst(log, "idx"));
        expendable.addAll(oldestFirst(log.resolve("kept"), "(idx|log)"));
        // The newest segments hold the running totals, and what is not in the store yet.
        List<Path> segments = oldestFirst(log, "log");
        expendable.addAll(segments.subList(0, Math.max(0, segments.size() - 1) / 2));
        long removedBytes = 0;
        for (Path file : expendable) {
            if (removedBytes >= MAX_REMOVED_BYTES || !full.getAsBoolean()) {
                return;
            }
            LOG.warn("The disk is full: removing {}", file);
            removedBytes += Files.size(file);
            Files.delete(file);
        }
    }

    /** Some users may write to a disk that says it has nothing free, as root may on ext4. */
    private static boolean takesAWrite(Path directory) {
        Path probe = directory.resolve("probe");
        try {
            try {
                fill(probe, START_BYTES / 2);
            } finally {
                Files.deleteIfExists(probe);
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Writes a file that takes its whole size, even on a disk that compresses. */
    public static void fill(Path file, int bytes) throws IOException {
        byte[] noise = new byte[bytes];
        ThreadLocalRandom.current().nextBytes(noise);
        Files.write(file, noise);
    }

    private static List<Path> oldestFirst(Path directory, String suffix) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.getFileName().toString().matches("\\d{20}\\." + suffix))
                    .sorted()
                    .toList();
        }
    }
}
