package io.catamount.distribution.bench;

import com.github.luben.zstd.ZstdCompressCtx;
import io.catamount.testkit.load.Load;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The least that any durable server must do: receive the bytes, compress them as the log does, and force them to disk. */
final class Floor {
    private static final int SECONDS = 8;
    private static final int PIECE_BYTES = 256 << 10;
    private static final long FORCE_NANOS = TimeUnit.MILLISECONDS.toNanos(50L * Load.CONNECTIONS);

    private Floor() {}

    static double microsPerTree(Generator generator, long rate, Path scratch) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, Load.CONNECTIONS, InetAddress.getLoopbackAddress())) {
            List<CompletableFuture<Long>> cpuNanos = IntStream.range(0, Load.CONNECTIONS)
                    .mapToObj(connection -> CompletableFuture.supplyAsync(
                            () -> store(listener, scratch.resolve("floor" + connection)),
                            task -> new Thread(task, "floor").start()))
                    .toList();
            long trees = generator
                    .send(listener.getLocalPort(), rate, SECONDS, Benchmark.MAX_TREES)
                    .trees();
            return (double) cpuNanos.stream().mapToLong(CompletableFuture::join).sum() / 1_000 / (double) trees;
        }
    }

    /** Returns this thread's CPU time, in the kernel too. */
    private static long store(ServerSocket listener, Path file) {
        byte[] piece = new byte[PIECE_BYTES];
        byte[] packed = new byte[2 * PIECE_BYTES];
        try (Socket connection = listener.accept();
                ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(1);
                FileChannel out = FileChannel.open(
                        file,
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE)) {
            long forcedNanos = System.nanoTime();
            for (int size; (size = connection.getInputStream().readNBytes(piece, 0, piece.length)) > 0; ) {
                out.write(ByteBuffer.wrap(packed, 0, zstd.compressByteArray(packed, 0, packed.length, piece, 0, size)));
                if (System.nanoTime() - forcedNanos > FORCE_NANOS) {
                    out.force(false);
                    forcedNanos = System.nanoTime();
                }
            }
            return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
