package io.catamount.consumer.internal.log.index;

import io.catamount.common.block.Block;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.Join;
import io.catamount.consumer.internal.log.BlockQuery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/** An index in memory, to which one thread adds. Its arrays are only appended to, so readers scan them unlocked. */
public final class OpenIndex implements SegmentIndex {
    /** Bounds the heap that it takes, when every tree has links or an id prefix of its own. */
    private static final int FULL_BYTES = 6 << 20;

    private final int[][] rows = {new int[0], new int[0]};
    private final int[] lengths = new int[rows.length];
    private final ByteSink summaries = new ByteSink();
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;

    public synchronized boolean isFull() {
        return (lengths[0] + lengths[1]) * Integer.BYTES + summaries.size() >= FULL_BYTES;
    }

    public void add(Block block, long offset, int position) {
        if (block.receivedTrees() == 0) {
            // Joins are no traces, but a diagnosis needs the waits in queues.
            if (hasQueueWaits(block)) {
                BlockSummarizer summary = new BlockSummarizer(block);
                append(offset, position, summary.toBytes(), summary.firstMillis(), summary.lastMillis());
            }
            return;
        }
        BlockIndex index = BlockIndex.of(block);
        append(KeyTable.IDS, index.idRows(), position);
        append(KeyTable.LINKS, index.linkRows(), position);
        append(offset, position, index.summary(), index.firstMillis(), index.lastMillis());
    }

    private static boolean hasQueueWaits(Block block) {
        return block.join() == Join.JOIN_PEERS
                && IntStream.range(0, block.spanCount())
                        .anyMatch(span -> block.spans().label(span).type().equals(Tags.QUEUE_WAIT_TYPE));
    }

    /** What an unreadable record held is unknown, so every search that comes this way must meet it. */
    public void addDamage(long offset, int position, long aboutMillis) {
        append(offset, position, new byte[0], aboutMillis, aboutMillis);
    }

    private synchronized void append(KeyTable table, int[] more, int position) {
        int number = numberOf(table);
        int length = lengths[number] + more.length;
        if (length > rows[number].length) {
            rows[number] = Arrays.copyOf(rows[number], length + length / 2);
        }
        System.arraycopy(more, 0, rows[number], lengths[number], more.length);
        for (int end = lengths[number] + table.width; end <= length; end += table.width) {
            rows[number][end - 1] = position;
        }
        lengths[number] = length;
    }

    private synchronized void append(long offset, int position, byte[] summary, long first, long last) {
        summaries.writeVarint(offset);
        summaries.writeVarint(position);
        summaries.writeSized(summary, 0, summary.length);
        firstMillis = Math.min(firstMillis, first);
        lastMillis = Math.max(lastMillis, last);
    }

    @Override
    public void findCandidates(KeyProbe probe, Set<Integer> positions) {
        int[] table;
        int length;
        synchronized (this) {
            table = rows[numberOf(probe.table)];
            length = lengths[numberOf(probe.table)];
        }
        probe.scan(table, length, positions);
    }

    @Override
    public synchronized ByteBuffer summaries(BlockQuery query) {
        boolean overlaps = firstMillis < query.toMillis() && lastMillis >= query.fromMillis();
        return ByteBuffer.wrap(summaries.array(), 0, overlaps ? summaries.size() : 0);
    }

    /** Only the thread that adds may save, and it need not keep readers out. */
    public SavedIndex save(Path file) throws IOException {
        return SavedIndex.write(file, sorted(KeyTable.IDS), sorted(KeyTable.LINKS), summaries, firstMillis, lastMillis);
    }

    private int[] sorted(KeyTable table) {
        int[] unsorted = rows[numberOf(table)];
        int width = table.width;
        long[] order = new long[lengths[numberOf(table)] / width];
        Arrays.setAll(order, row -> ((long) unsorted[row * width] << 32) | row);
        Arrays.sort(order);
        int[] sorted = new int[order.length * width];
        for (int row = 0; row < order.length; row++) {
            System.arraycopy(unsorted, (int) order[row] * width, sorted, row * width, width);
        }
        return sorted;
    }

    private static int numberOf(KeyTable table) {
        return table == KeyTable.IDS ? 0 : 1;
    }
}
