package io.catamount.consumer.internal.trace;

import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.MessageTree;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** A real log in a folder, with small segments, and the traces in it. */
final class StoredTraces implements AutoCloseable {
    static final NameRules RULES =
            new NameRules(NameRules.DEFAULT.builtIn(), List.of(new NamePattern("Cache", "user:*")));

    final ManualClock clock = new ManualClock(Blocks.TEN_O_CLOCK);
    FileMessageLog log;
    TraceReader traces;
    private final Path directory;
    private final long segmentBytes;

    StoredTraces(Path directory, long segmentBytes) throws IOException {
        this.directory = directory;
        this.segmentBytes = segmentBytes;
        open();
    }

    void open() throws IOException {
        log = FileMessageLog.open(directory, segmentBytes, MemoryPlan.ofThisJvm(), clock);
        traces = new TraceReader(new LogTraces(List.of(log), received -> RULES), received -> RULES);
    }

    void restart() throws IOException {
        log.close();
        open();
    }

    void store(MessageTree... trees) {
        store(List.of(trees), () -> trees.length);
    }

    void store(List<MessageTree> trees, IntSupplier blockSizes) {
        List<CompletableFuture<Void>> stored = new ArrayList<>();
        for (int from = 0; from < trees.size(); ) {
            int to = Math.min(trees.size(), from + blockSizes.getAsInt());
            stored.add(log.append(Blocks.of(trees.subList(from, to))));
            from = to;
        }
        stored.forEach(CompletableFuture::join);
    }

    Trace trace(String id) throws IOException {
        return traces.read(id, trace -> trace).orElseThrow();
    }

    List<Path> files(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    static void flipByte(Path file, long at) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) at] ^= 0x55;
        Files.write(file, bytes);
    }

    @Override
    public void close() throws IOException {
        log.close();
    }
}
