package io.catamount.consumer.internal.log.segment;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The calls by which the log writes a segment, and so the place where a test makes a disk fail. */
public interface AppendFile extends Closeable {
    void write(ByteBuffer bytes, long position) throws IOException;

    void force() throws IOException;

    void truncate(long size) throws IOException;

    /** Opens a file for writing, emptying it if it exists. */
    interface Opener {
        AppendFile create(Path path) throws IOException;
    }

    static AppendFile create(Path path) throws IOException {
        return open(path, true);
    }

    /** For a copy of what is durable elsewhere. */
    static AppendFile unforced(Path path) throws IOException {
        return open(path, false);
    }

    private static AppendFile open(Path path, boolean durable) throws IOException {
        FileChannel channel = FileChannel.open(
                path, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
        return new AppendFile() {
            @Override
            public void write(ByteBuffer bytes, long position) throws IOException {
                for (long at = position; bytes.hasRemaining(); ) {
                    at += channel.write(bytes, at);
                }
            }

            @Override
            public void force() throws IOException {
                if (durable) {
                    channel.force(false);
                }
            }

            @Override
            public void truncate(long size) throws IOException {
                channel.truncate(size);
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }
}
