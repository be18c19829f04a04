package io.catamount.consumer.internal.table;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.store.ReportPart;
import java.io.UncheckedIOException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a {@link ReportPart}. Numbers are varints.
 *
 * <pre>
 * part = version crc32c(8) length zstd(node)            the checksum covers all after it
 * node = flags [cell] childCount (key node)*        flags: 1 has a cell, 2 capped, 4 lower bound
 * </pre>
 */
final class PartCodec {
    private static final int VERSION = 1;
    private static final int HAS_CELL = 1;
    private static final int CAPPED = 2;
    private static final int LOWER_BOUND = 4;

    private PartCodec() {}

    static <C extends Cell<C>> byte[] encode(ReportNode<C> root) {
        ByteSink plain = new ByteSink();
        write(root, plain);
        byte[] compressed = Zstd.compress(plain.toByteArray(), 1);
        ByteSink body = new ByteSink();
        body.writeVarint(plain.size());
        body.write(compressed, 0, compressed.length);
        ByteSink part = new ByteSink();
        part.writeVarint(VERSION);
        part.writeLong(checksum(body.toByteArray(), 0));
        part.write(body.array(), 0, body.size());
        return part.toByteArray();
    }

    /** Null if the part is damaged. */
    static <C extends Cell<C>> @Nullable ReportNode<C> decode(ReportPart part, ReportShape<C> shape) {
        try {
            return decodeSound(part, shape);
        } catch (MalformedException | ZstdException e) {
            return null;
        }
    }

    private static long checksum(byte[] bytes, int from) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, bytes.length - from);
        return crc.getValue();
    }

    private static <C extends Cell<C>> ReportNode<C> decodeSound(ReportPart part, ReportShape<C> shape) {
        ByteSource header = new ByteSource(part.bytes());
        long version = header.readVarint();
        if (version > VERSION) {
            throw new UncheckedIOException(new NewerFormatException(part.key(), version, VERSION));
        }
        long checksum = header.readLong();
        if (checksum != checksum(part.bytes(), header.position())) {
            throw new MalformedException("the checksum does not hold");
        }
        byte[] plain = new byte[header.readBelow(Integer.MAX_VALUE)];
        Zstd.decompressByteArray(plain, 0, plain.length, part.bytes(), header.position(), header.remaining());
        return read(new ByteSource(plain), shape);
    }

    private static <C extends Cell<C>> void write(ReportNode<C> node, ByteSink sink) {
        C cell = node.cell;
        sink.writeByte(
                (cell != null ? HAS_CELL : 0) | (node.capped ? CAPPED : 0) | (node.lowerBound ? LOWER_BOUND : 0));
        if (cell != null) {
            cell.writeTo(sink);
        }
        sink.writeVarint(node.children().size());
        node.children().forEach((key, child) -> {
            sink.writeString(key);
            write(child, sink);
        });
    }

    private static <C extends Cell<C>> ReportNode<C> read(ByteSource source, ReportShape<C> shape) {
        ReportNode<C> node = new ReportNode<>();
        int flags = source.readByte();
        node.capped = (flags & CAPPED) != 0;
        node.lowerBound = (flags & LOWER_BOUND) != 0;
        if ((flags & HAS_CELL) != 0) {
            node.cell = shape.readCell().apply(source);
        }
        for (long left = source.readVarint(); left > 0; left--) {
            node.put(source.readString(), read(source, shape));
        }
        return node;
    }
}
