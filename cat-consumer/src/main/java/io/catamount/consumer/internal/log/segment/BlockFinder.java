package io.catamount.consumer.internal.log.segment;

import io.catamount.common.bytes.ByteSource;
import io.catamount.consumer.internal.log.BlockQuery;
import io.catamount.consumer.internal.log.BlockVisitor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.log.UnreadableBlock;
import io.catamount.consumer.internal.log.index.BlockSummary;
import io.catamount.consumer.internal.log.index.KeyProbe;
import io.catamount.consumer.internal.log.index.KeyTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds stored blocks through the segments' indexes, newest first, while segments come and go. Safe for any thread. */
public final class BlockFinder {
    private static final Logger LOG = LoggerFactory.getLogger(BlockFinder.class);

    private final SegmentTier whole;
    private final SegmentTier kept;

    /** A segment may move from the first tier to the second. */
    public BlockFinder(SegmentTier whole, SegmentTier kept) {
        this.whole = whole;
        this.kept = kept;
    }

    private interface Step {
        /** Whether to go on to older segments. */
        boolean take(long firstOffset, SegmentTier.Indexed segment) throws IOException;
    }

    public void locate(TreeKeys keys, BlockVisitor visitor) throws IOException {
        List<KeyProbe> probes =
                Stream.of(KeyTable.values()).map(table -> table.probe(keys)).toList();
        walk(Long.MAX_VALUE, visitor, (firstOffset, segment) -> {
            NavigableSet<Integer> positions = new TreeSet<>();
            for (KeyProbe probe : probes) {
                segment.ask(index -> {
                    index.findCandidates(probe, positions);
                    return positions;
                });
            }
            return show(segment, positions, visitor);
        });
    }

    public void search(BlockQuery query, long lastOffset, BlockVisitor visitor) throws IOException {
        BlockSummary.Filter sieve = new BlockSummary.Filter(query);
        walk(lastOffset, visitor, (firstOffset, segment) -> {
            ByteBuffer summaries = segment.ask(index -> index.summaries(query));
            return show(segment, sift(summaries, sieve, lastOffset), visitor)
                    && visitor.passed(firstOffset, summaries.limit());
        });
    }

    @SuppressWarnings("ByteBufferBackingArray") // It starts where its array does.
    private static NavigableSet<Integer> sift(ByteBuffer summaries, BlockSummary.Filter sieve, long lastOffset) {
        NavigableSet<Integer> positions = new TreeSet<>();
        ByteSource source = new ByteSource(summaries.array(), 0, summaries.limit());
        while (source.remaining() > 0 && source.readVarint() <= lastOffset) {
            int position = source.readBelow(Integer.MAX_VALUE);
            if (sieve.passes(summaries.array(), source.skipSized(), source.position())) {
                positions.add(position);
            }
        }
        return positions;
    }

    private void walk(long lastOffset, BlockVisitor visitor, Step step) throws IOException {
        // Whole segments come first throughout: one that is thinned meanwhile has its kept twin before it goes.
        NavigableSet<Long> firstOffsets = new TreeSet<>(whole.firstOffsets());
        firstOffsets.addAll(kept.firstOffsets());
        for (long firstOffset : firstOffsets.headSet(lastOffset, true).descendingSet()) {
            if (!takeEither(firstOffset, visitor, step)) {
                return;
            }
        }
    }

    private boolean takeEither(long firstOffset, BlockVisitor visitor, Step step) throws IOException {
        for (SegmentTier tier : List.of(whole, kept)) {
            SegmentTier.Indexed segment = tier.startingAt(firstOffset);
            try {
                if (segment != null) {
                    return step.take(firstOffset, segment);
                }
            } catch (NoSuchFileException e) {
                LOG.debug("{} expired during a lookup", e.getFile());
            } catch (IOException e) {
                return visitor.visit(new UnreadableBlock(e));
            }
        }
        return true;
    }

    private static boolean show(SegmentTier.Indexed segment, NavigableSet<Integer> positions, BlockVisitor visitor)
            throws IOException {
        if (positions.isEmpty()) {
            return true;
        }
        try (SegmentTier.Records reader = segment.open()) {
            for (int position : positions.descendingSet()) {
                if (!visitor.visit(new Candidate(segment, reader, position))) {
                    return false;
                }
            }
            return true;
        }
    }

    private record Candidate(SegmentTier.Indexed segment, SegmentTier.Records reader, int position)
            implements StoredBlock {
        @Override
        public Object key() {
            return List.of(segment, position);
        }

        @Override
        public LogEntry read() throws IOException {
            return reader.at(position).entry();
        }

        @Override
        public StoredBlock detached() throws IOException {
            return new Detached(key(), reader.at(position));
        }
    }

    private record Detached(Object key, LogRecord record) implements StoredBlock {
        @Override
        public LogEntry read() throws IOException {
            return record.entry();
        }
    }
}
