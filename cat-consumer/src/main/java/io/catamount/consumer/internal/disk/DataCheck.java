package io.catamount.consumer.internal.disk;

import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.internal.log.BlockQuery;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.index.SavedIndex;
import io.catamount.consumer.internal.log.segment.LogRecord;
import io.catamount.consumer.internal.log.segment.Segment;
import io.catamount.consumer.internal.log.segment.SegmentDirectory;
import io.catamount.consumer.internal.log.segment.SegmentReader;
import io.catamount.consumer.internal.table.PartCodec;
import io.catamount.consumer.store.ReportPart;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks a log's files and a report's parts, and changes nothing. A server may be writing meanwhile. */
public final class DataCheck {
    private final Consumer<String> faults;
    private long blocks;
    private long trees;

    /** What was sound. */
    public record Totals(long segments, long blocks, long trees) {}

    private DataCheck(Consumer<String> faults) {
        this.faults = faults;
    }

    public static boolean isSound(ReportPart part) {
        return PartCodec.isSound(part);
    }

    /** Throws if a later release wrote to the log. */
    public static void checkLogFormat(Path directory) throws IOException {
        List<SegmentDirectory> unused = segmentsOf(directory);
    }

    private static List<SegmentDirectory> segmentsOf(Path log) throws IOException {
        return List.of(new SegmentDirectory(log.resolve("kept")), new SegmentDirectory(log));
    }

    /** Reads every block and index of a log, and reports each fault as a sentence. */
    public static Totals checkLog(Path directory, Consumer<String> faults) throws IOException {
        DataCheck check = new DataCheck(faults);
        long count = 0;
        for (SegmentDirectory segments : segmentsOf(directory)) {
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
                    lost(segment, expected, reader.position(), record.totals.accepted() - accepted, millis);
                }
                accepted = record.totals.accepted();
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
                    && index.summaries(new BlockQuery(
                                    "", Long.MIN_VALUE, Long.MAX_VALUE, null, null, null, false, 0, false))
                            != null;
        } catch (IOException e) {
            return false;
        }
    }
}
