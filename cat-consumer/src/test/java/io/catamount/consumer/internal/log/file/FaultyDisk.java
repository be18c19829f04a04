package io.catamount.consumer.internal.log.file;

import io.catamount.consumer.internal.log.segment.AppendFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Real files whose writes or forces fail on demand, in the ways that real disks do. */
final class FaultyDisk implements AppendFile.Opener {
    private volatile boolean full;
    private volatile boolean forcesFail;

    /** Writes get halfway. */
    void fill() {
        full = true;
    }

    /** A force fails, and what it should have saved is gone. */
    void failForces() {
        forcesFail = true;
    }

    void mend() {
        full = false;
        forcesFail = false;
    }

    @Override
    public AppendFile create(Path path) throws IOException {
        AppendFile file = AppendFile.create(path);
        return new AppendFile() {
            private long forcedBytes;

            @Override
            public void write(ByteBuffer bytes, long position) throws IOException {
                if (full) {
                    file.write(bytes.limit(bytes.limit() / 2), position);
                    throw new IOException("No space left on device");
                }
                file.write(bytes, position);
            }

            @Override
            public void force() throws IOException {
                if (forcesFail) {
                    file.truncate(forcedBytes);
                    throw new IOException("Input/output error");
                }
                file.force();
                forcedBytes = Files.size(path);
            }

            @Override
            public void truncate(long size) throws IOException {
                file.truncate(size);
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }
}
