package io.catamount.consumer.internal.table;

import com.github.luben.zstd.ZstdException;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.zstd.PooledZstd;
import io.catamount.consumer.store.ReportPart;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The bytes of a {@link ReportPart}, around those of {@link NodeCodec}. Numbers are varints.
 *
 * <pre>
 * part = version crc32c(8) sources(8) optional length zstd(node)      the checksum covers all after it
 * </pre>
 */
public final class PartCodec {
    private static final int VERSION = 2;

    /**
     * What a part holds.
     *
     * @param sources in a day's roll-up, the {@link PartsFingerprint} of the parts that it was made from
     * @param optional the optional dimensions that it has a level for. Version 1 has none, and lacks the field
     */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    record Content(long sources, List<String> optional, byte[] node) {}

    private PartCodec() {}

    /** The arguments are those of a {@link Content}. */
    static byte[] encode(long sources, List<String> optional, ByteSink node) {
        ByteSink header = new ByteSink();
        header.writeVarint(VERSION);
        int checksumAt = header.size();
        header.writeLong(0);
        header.writeLong(sources);
        header.writeString(String.join(",", optional));
        header.writeVarint(node.size());
        byte[] part = PooledZstd.compress(node.array(), node.size(), header.size());
        System.arraycopy(header.array(), 0, part, 0, header.size());
        ByteBuffer.wrap(part).putLong(checksumAt, checksum(part, checksumAt + Long.BYTES));
        return part;
    }

    public static boolean isSound(ReportPart part) {
        try {
            decode(part);
            return true;
        } catch (MalformedException e) {
            return false;
        }
    }

    /** Throws {@link MalformedException} if the part is damaged. */
    static Content decode(ReportPart part) {
        ByteSource header = new ByteSource(part.bytes());
        long version = header.readVarint();
        if (version > VERSION) {
            throw new UncheckedIOException(new NewerFormatException(part.key(), version, VERSION));
        }
        long checksum = header.readLong();
        if (checksum != checksum(part.bytes(), header.position())) {
            throw new MalformedException("the checksum does not hold");
        }
        long sources = header.readLong();
        String optional = version == 1 ? "" : header.readString();
        byte[] plain = new byte[header.readBelow(Integer.MAX_VALUE)];
        try {
            PooledZstd.decompress(part.bytes(), header.position(), header.remaining(), plain);
        } catch (ZstdException e) {
            throw new MalformedException(e.toString());
        }
        return new Content(sources, optional.isEmpty() ? List.of() : List.of(optional.split(",")), plain);
    }

    private static long checksum(byte[] bytes, int from) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, bytes.length - from);
        return crc.getValue();
    }
}
