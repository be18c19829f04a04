package io.catamount.consumer.log;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.common.message.MessageId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the blocks of one segment that may hold a message id. Safe for any thread.
 *
 * <p>A client's ids share a prefix and count upwards, so one entry for each prefix in a block, with its lowest and
 * highest number, indexes thousands of trees in a few bytes. A match is only a candidate: the block has the last word.
 *
 * <pre>
 * file  = "CATI" version(4) crc32c(4) entry*         entries sorted by hash
 * entry = prefixHash(4) lowest(4) highest(4) recordPosition(4)
 * </pre>
 */
final class IdIndex {
    private static final int MAGIC = 0x43415449;
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 12;
    private static final int FIELDS = 4;
    private static final int ENTRY_BYTES = FIELDS * Integer.BYTES;

    private int[] entries = new int[256 * FIELDS];
    private int size;

    synchronized int size() {
        return size;
    }

    synchronized void add(Block block, int position) {
        Trees trees = block.trees();
        int prefixes = trees.idPrefixCount();
        if ((size + prefixes) * FIELDS > entries.length) {
            entries = Arrays.copyOf(entries, (size + prefixes) * FIELDS * 2);
        }
        for (int prefix = 0; prefix < prefixes; prefix++) {
            int at = (size + prefix) * FIELDS;
            entries[at] = trees.idPrefixByNumber(prefix).hashCode();
            entries[at + 1] = Integer.MAX_VALUE;
            entries[at + 2] = Integer.MIN_VALUE;
            entries[at + 3] = position;
        }
        for (int tree = 0; tree < trees.count(); tree++) {
            int at = (size + trees.idPrefixNumber(tree)) * FIELDS;
            int number = narrow(trees.idNumber(tree));
            entries[at + 1] = Math.min(entries[at + 1], number);
            entries[at + 2] = Math.max(entries[at + 2], number);
        }
        size += prefixes;
    }

    /** The positions of the candidate records, in rising order. */
    synchronized List<Integer> search(MessageId id) {
        List<Integer> positions = new ArrayList<>();
        int hash = id.prefix().hashCode();
        for (int at = 0; at < size * FIELDS; at += FIELDS) {
            if (entries[at] == hash && covers(entries[at + 1], entries[at + 2], id)) {
                positions.add(entries[at + 3]);
            }
        }
        return positions;
    }

    /** Writes the file without forcing it: a bad one is noticed by its checksum and rebuilt. */
    synchronized void save(Path file) throws IOException {
        long[] order = new long[size];
        Arrays.setAll(order, entry -> ((long) entries[entry * FIELDS] << 32) | entry);
        Arrays.sort(order);
        byte[] bytes = new byte[HEADER_BYTES + size * ENTRY_BYTES];
        ByteBuffer out = ByteBuffer.wrap(bytes).putInt(MAGIC).putInt(VERSION).putInt(0);
        for (long ordered : order) {
            for (int field = 0; field < FIELDS; field++) {
                out.putInt(entries[(int) ordered * FIELDS + field]);
            }
        }
        out.putInt(8, LogRecord.checksum(bytes, HEADER_BYTES, bytes.length));
        Files.write(file, bytes);
    }

    static boolean isSound(Path file) throws IOException {
        if (!Files.exists(file)) {
            return false;
        }
        byte[] bytes = Files.readAllBytes(file);
        ByteBuffer header = ByteBuffer.wrap(bytes);
        return bytes.length >= HEADER_BYTES
                && header.getInt() == MAGIC
                && header.getInt() == VERSION
                && header.getInt() == LogRecord.checksum(bytes, HEADER_BYTES, bytes.length);
    }

    /** Like {@link #search(MessageId)}, by binary search in a saved file. */
    static List<Integer> search(Path file, MessageId id) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
            int hash = id.prefix().hashCode();
            int count = (int) ((channel.size() - HEADER_BYTES) / ENTRY_BYTES);
            int low = 0;
            int high = count;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (read(channel, middle, 1).getInt() < hash) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return collect(channel, low, count, id);
        }
    }

    private static List<Integer> collect(FileChannel channel, int first, int count, MessageId id) throws IOException {
        List<Integer> positions = new ArrayList<>();
        int perRead = 256;
        for (int entry = first; entry < count; entry += perRead) {
            for (ByteBuffer page = read(channel, entry, perRead); page.hasRemaining(); ) {
                if (page.getInt() != id.prefix().hashCode()) {
                    return positions;
                }
                boolean covered = covers(page.getInt(), page.getInt(), id);
                int position = page.getInt();
                if (covered) {
                    positions.add(position);
                }
            }
        }
        return positions;
    }

    private static ByteBuffer read(FileChannel channel, int entry, int count) throws IOException {
        return SegmentReader.read(channel, HEADER_BYTES + (long) entry * ENTRY_BYTES, count * ENTRY_BYTES);
    }

    private static boolean covers(int lowest, int highest, MessageId id) {
        int number = narrow(id.number());
        return number >= lowest && number <= highest;
    }

    private static int narrow(long number) {
        return (int) number;
    }
}
