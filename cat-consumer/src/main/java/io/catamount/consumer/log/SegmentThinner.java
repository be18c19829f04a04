package io.catamount.consumer.log;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import java.io.IOException;

/** Copies the trees worth keeping out of a segment that is about to go. */
final class SegmentThinner {
    private SegmentThinner() {}

    /** The copy is dated by the end of its source, which is what its age is judged by. */
    static void copy(Segment source, long endMillis, TreeFilter filter, Segments into) throws IOException {
        Segment target = new Segment(into.directory, source.firstOffset, endMillis, 0);
        try (LogRecord.Encoder encoder = new LogRecord.Encoder();
                SegmentReader reader = new SegmentReader(source.path);
                SegmentWriter writer =
                        SegmentWriter.create(target, Ledger.EMPTY, new Producers(), AppendFile::create, encoder)) {
            BlockBuilder builder = new BlockBuilder();
            for (LogRecord record; (record = reader.next(source.durableBytes())) != null; ) {
                Block block = record.block();
                for (int tree : filter.select(block).stream().toArray()) {
                    builder.add(block.tree(tree));
                    if (builder.isFull()) {
                        writer.write(record.offset, endMillis, Ledger.EMPTY, builder.seal());
                        writer.force();
                    }
                }
            }
            writer.write(source.firstOffset, endMillis, Ledger.EMPTY, builder.seal());
            writer.force();
            writer.saveIndex();
        } catch (IOException | RuntimeException e) {
            target.delete();
            throw new IOException(e.getMessage(), e);
        }
        into.add(target);
    }
}
