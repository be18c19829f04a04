package io.catamount.consumer.internal.log.index;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.internal.log.BlockQuery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The index of a sealed segment, in a file. The heap holds only the first hash of each page of rows, so a key costs
 * about one read.
 *
 * <pre>
 * file    = "CATI" version(4) crc32c(4) idInts(4) linkInts(4) summaryBytes(4) summaryCrc32c(4)
 *           firstMillis(8) lastMillis(8) idRow* linkRow* (offset position length summary)*
 * </pre>
 *
 * The first checksum covers all from there to the summaries, which a lookup by id never reads.
 */
public final class SavedIndex implements SegmentIndex {
    private static final int MAGIC = 0x43415449;
    private static final int VERSION = 2;
    private static final int CHECKED_FROM = 12;
    private static final int HEADER_BYTES = 44;
    private static final int PAGE_INTS = 1_024;

    private final Path file;
    private final Rows ids;
    private final Rows links;
    private final int summaryBytes;
    private final int summaryChecksum;
    private final long firstMillis;
    private final long lastMillis;

    /** Takes all of the file that precedes the summaries. */
    private SavedIndex(Path file, ByteBuffer front) {
        this.file = file;
        front.position(CHECKED_FROM);
        ids = new Rows(front, HEADER_BYTES, front.getInt());
        links = new Rows(front, ids.end, front.getInt());
        summaryBytes = front.getInt();
        summaryChecksum = front.getInt();
        firstMillis = front.getLong();
        lastMillis = front.getLong();
    }

    /** Writes the file without forcing it: a bad one is noticed by its checksums and rebuilt. */
    static SavedIndex write(Path file, int[] ids, int[] links, ByteSink summaries, long firstMillis, long lastMillis)
            throws IOException {
        int frontBytes = HEADER_BYTES + (ids.length + links.length) * Integer.BYTES;
        byte[] bytes = new byte[frontBytes + summaries.size()];
        ByteBuffer out = ByteBuffer.wrap(bytes).putInt(MAGIC).putInt(VERSION).putInt(0);
        out.putInt(ids.length).putInt(links.length);
        out.putInt(summaries.size()).putInt(FileBytes.checksum(summaries.array(), 0, summaries.size()));
        out.putLong(firstMillis).putLong(lastMillis).asIntBuffer().put(ids).put(links);
        out.put(frontBytes, summaries.array(), 0, summaries.size());
        out.putInt(8, FileBytes.checksum(bytes, CHECKED_FROM, frontBytes));
        Files.write(file, bytes);
        return new SavedIndex(file, out);
    }

    /** Null if the file is missing, damaged or of another format. */
    public static @Nullable SavedIndex load(Path file) throws IOException {
        if (!Files.exists(file)) {
            return null;
        }
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer header = FileBytes.read(channel, 0, HEADER_BYTES);
            if (header.limit() < HEADER_BYTES || header.getInt() != MAGIC || header.getInt() != VERSION) {
                return null;
            }
            int checksum = header.getInt();
            long frontBytes = HEADER_BYTES + ((long) header.getInt() + header.getInt()) * Integer.BYTES;
            if (frontBytes < HEADER_BYTES || frontBytes > channel.size()) {
                return null;
            }
            ByteBuffer front = FileBytes.read(channel, 0, (int) frontBytes);
            return checksumOf(front, CHECKED_FROM) == checksum ? new SavedIndex(file, front) : null;
        }
    }

    @Override
    public void findCandidates(KeyProbe probe, Set<Integer> positions) throws IOException {
        Rows rows = probe.table == KeyTable.IDS ? ids : links;
        BitSet pages = new BitSet();
        probe.hashes().forEach(hash -> rows.findPages(hash, pages));
        if (pages.isEmpty()) {
            return;
        }
        try (FileChannel channel = FileChannel.open(file)) {
            int[] page = new int[PAGE_INTS];
            for (int number : pages.stream().toArray()) {
                int at = rows.start + number * PAGE_INTS * Integer.BYTES;
                int length = Math.min(PAGE_INTS, (rows.end - at) / Integer.BYTES);
                read(channel, at, length * Integer.BYTES).asIntBuffer().get(page, 0, length);
                probe.scan(page, length, positions);
            }
        }
    }

    @Override
    public ByteBuffer summaries(BlockQuery query) throws IOException {
        if (firstMillis >= query.toMillis() || lastMillis < query.fromMillis()) {
            return ByteBuffer.allocate(0);
        }
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer summaries = read(channel, links.end, summaryBytes);
            if (checksumOf(summaries, 0) != summaryChecksum) {
                throw new IOException(file + " is damaged");
            }
            return summaries;
        }
    }

    private ByteBuffer read(FileChannel channel, int at, int length) throws IOException {
        ByteBuffer bytes = FileBytes.read(channel, at, length);
        if (bytes.limit() < length) {
            throw new IOException(file + " is cut short");
        }
        return bytes;
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each buffer here is a whole array.
    private static int checksumOf(ByteBuffer bytes, int from) {
        return FileBytes.checksum(bytes.array(), from, bytes.limit());
    }

    /** Where one table lies in the file. Its rows are sorted by hash. */
    private static final class Rows {
        final int start;
        final int end;
        private final int[] firstHashes;

        Rows(ByteBuffer file, int start, int ints) {
            this.start = start;
            this.end = start + ints * Integer.BYTES;
            firstHashes = new int[(ints + PAGE_INTS - 1) / PAGE_INTS];
            Arrays.setAll(firstHashes, page -> file.getInt(start + page * PAGE_INTS * Integer.BYTES));
        }

        void findPages(int hash, BitSet pages) {
            int found = Arrays.binarySearch(firstHashes, hash);
            int page = found >= 0 ? found : ~found;
            // A run of one hash may begin at the end of the page before the first that starts with it.
            while (page > 0 && (page == firstHashes.length || firstHashes[page] >= hash)) {
                page--;
            }
            for (; page < firstHashes.length && firstHashes[page] <= hash; page++) {
                pages.set(page);
            }
        }
    }
}
