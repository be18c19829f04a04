package io.catamount.consumer.internal.log;

import io.catamount.common.bytes.MalformedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads every block and index of a log's folder, and changes nothing. A server may be writing to it meanwhile. */
public final class LogCheck {
    private final Consumer<String> faults;
    private long blocks;
    private long trees;

    /** What was sound. */
    public record Totals(long segments, long blocks, long trees) {}

    private LogCheck(Consumer<String> faults) {
        this.faults = faults;
    }

    /** Each fault is told as a sentence. */
    public static Totals run(Path directory, Consumer<String> faults) throws IOException {
        LogCheck check = new LogCheck(faults);
        long count = 0;
        for (SegmentDirectory segments :
                List.of(new SegmentDirectory(directory.resolve("kept")), new SegmentDirectory(directory))) {
            for (Segment segment = segments.oldest(); segment != null; segment = segments.after(segment)) {
                try {
                    // The newest may end in a write that is under way, or that a crash cut short before it was
                    // acknowledged.
                    check.read(segment, segments.directory.equals(directory) && segments.after(segment) == null);
                    check.readIndex(segment);
                    count++;
                } catch (NoSuchFileException expiredMeanwhile) {
                    // Then there is nothing to check.
                }
            }
        }
        return new Totals(count, check.blocks, check.trees);
    }

    private void read(Segment segment, boolean mayBeUnfinished) throws IOException {
        try (SegmentReader reader = new SegmentReader(segment.path)) {
            long accepted = segment.treesBefore;
            long millis = segment.createdMillis;
            int expected = reader.position();
            for (LogRecord record;
                    (record = reader.next(segment.durableBytes())) != null;
                    expected = reader.position()) {
                try {
                    LogEntry entry = record.entry();
                    entry.block().spans();
                    if (record.position > expected) {
                        lost(segment, expected, record.position, entry.treesBefore() - accepted, millis);
                    }
                    blocks++;
                    trees += entry.block().receivedTrees();
                } catch (IOException | MalformedException e) {
                    lost(segment, expected, reader.position(), record.ledger.accepted() - accepted, millis);
                }
                accepted = record.ledger.accepted();
                millis = record.receivedMillis;
            }
            if (expected < segment.durableBytes() && !mayBeUnfinished) {
                lost(segment, expected, segment.durableBytes(), 0, millis);
            }
        }
    }

    private void lost(Segment segment, long from, long to, long lostTrees, long afterMillis) {
        faults.accept(segment.path + " is damaged from byte " + from + " to " + to + ". "
                + (lostTrees > 0 ? lostTrees + " traces" : "Any traces there") + ", received soon after "
                + Instant.ofEpochMilli(afterMillis) + ", are lost.");
    }

    private void readIndex(Segment segment) throws IOException {
        if (Files.exists(segment.indexPath) && !isSound(SavedIndex.load(segment.indexPath))) {
            faults.accept(segment.indexPath
                    + " is damaged. Nothing is lost: the server rebuilds an index that it finds damaged or missing.");
        }
    }

    private static boolean isSound(@Nullable SavedIndex index) {
        try {
            return index != null
                    && index.summaries(new BlockQuery("", Long.MIN_VALUE, Long.MAX_VALUE, null, null, null, false, 0))
                            != null;
        } catch (IOException e) {
            return false;
        }
    }
}
