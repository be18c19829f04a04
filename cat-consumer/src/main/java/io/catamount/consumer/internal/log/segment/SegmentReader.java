package io.catamount.consumer.internal.log.segment;

import io.catamount.consumer.internal.log.index.FileBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Reads a segment's records, stepping over any that are damaged. For one thread. */
public final class SegmentReader implements SegmentTier.Records {
    private static final int SCAN_BYTES = 64 << 10;

    private final Path path;
    private final FileChannel channel;
    private int position = LogRecord.SEGMENT_HEADER_BYTES;

    public SegmentReader(Path path) throws IOException {
        this.path = path;
        this.channel = FileChannel.open(path, StandardOpenOption.READ);
    }

    void checkVersion() throws IOException {
        LogRecord.checkVersion(FileBytes.read(channel, 0, LogRecord.SEGMENT_HEADER_BYTES), path);
    }

    /** Where the last record returned by {@link #next} ends. */
    public int position() {
        return position;
    }

    /** The next sound record that ends within the first {@code limit} bytes, or null. */
    public @Nullable LogRecord next(long limit) throws IOException {
        for (int at = position; at >= 0; at = nextSync(at + 1, limit)) {
            byte[] body = bodyAt(at, limit);
            if (body != null) {
                position = at + LogRecord.HEADER_BYTES + body.length;
                return new LogRecord(at, body);
            }
        }
        return null;
    }

    @Override
    public LogRecord at(int recordPosition) throws IOException {
        byte[] body = bodyAt(recordPosition, channel.size());
        if (body == null) {
            throw new IOException("the block at byte " + recordPosition + " of " + path + " is damaged");
        }
        return new LogRecord(recordPosition, body);
    }

    @SuppressWarnings("ByteBufferBackingArray") // The buffer is a whole array.
    private byte @Nullable [] bodyAt(int at, long limit) throws IOException {
        ByteBuffer header = FileBytes.read(channel, at, LogRecord.HEADER_BYTES);
        int length = LogRecord.bodyLength(header);
        if (length <= 0 || length > limit - at - LogRecord.HEADER_BYTES) {
            return null;
        }
        byte[] body =
                FileBytes.read(channel, at + LogRecord.HEADER_BYTES, length).array();
        return LogRecord.isSound(header, body) ? body : null;
    }

    private int nextSync(int from, long limit) throws IOException {
        for (int start = from; start + LogRecord.HEADER_BYTES <= limit; start += SCAN_BYTES) {
            ByteBuffer bytes = FileBytes.read(channel, start, SCAN_BYTES + Integer.BYTES - 1);
            for (int i = 0; i + Integer.BYTES <= bytes.limit(); i++) {
                if (bytes.getInt(i) == LogRecord.SYNC) {
                    return start + i;
                }
            }
        }
        return -1;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
