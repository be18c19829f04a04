package io.catamount.consumer.internal.log.file;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.consumer.internal.log.TreeTotals;
import io.catamount.consumer.internal.log.segment.AppendFile;
import io.catamount.consumer.internal.log.segment.LogRecord;
import io.catamount.consumer.internal.log.segment.ProducerSequences;
import io.catamount.consumer.internal.log.segment.Segment;
import io.catamount.consumer.internal.log.segment.SegmentDirectory;
import io.catamount.consumer.internal.log.segment.SegmentReader;
import io.catamount.consumer.internal.log.segment.SegmentWriter;
import java.io.IOException;

/** Copies the trees worth keeping out of a segment that is about to go. */
public final class SegmentThinner {
    /** The writer holds blocks until they are forced. */
    private static final long FORCE_HEAP_BYTES = 8 << 20;

    private SegmentThinner() {}

    /**
     * The copy is dated by the end of its source, which is what its age is judged by. What is kept of a block stays a
     * block with the same offset, so that a search can go on from where it was. False if the copy has no tree.
     */
    public static boolean copy(Segment source, long endMillis, TreeFilter filter, SegmentDirectory into)
            throws IOException {
        Segment target = new Segment(into.directory, source.firstOffset, endMillis, 0);
        boolean anyKept = false;
        try (LogRecord.Encoder encoder = new LogRecord.Encoder();
                SegmentReader reader = new SegmentReader(source.path);
                SegmentWriter writer = SegmentWriter.create(
                        target, TreeTotals.EMPTY, new ProducerSequences(), AppendFile::create, encoder)) {
            BlockBuilder builder = new BlockBuilder();
            long unforcedBytes = 0;
            for (LogRecord record; (record = reader.next(source.durableBytes())) != null; ) {
                Block block = record.block();
                if (block.receivedTrees() > 0) {
                    filter.select(block).stream().forEach(tree -> builder.add(block.tree(tree)));
                }
                if (!builder.isEmpty()) {
                    Block thinned = builder.seal();
                    writer.write(record.offset, endMillis, TreeTotals.EMPTY, thinned);
                    unforcedBytes += thinned.heapBytes();
                    anyKept = true;
                }
                if (unforcedBytes >= FORCE_HEAP_BYTES) {
                    writer.force();
                    unforcedBytes = 0;
                }
            }
            writer.force();
            writer.saveIndex();
        } catch (IOException | RuntimeException e) {
            target.delete();
            throw new IOException(e.getMessage(), e);
        }
        into.add(target);
        return anyKept;
    }
}
