package io.catamount.distribution.bench;

import io.catamount.testkit.load.Load;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.DoubleStream;
import java.util.zip.Deflater;

/** Times zlib at level 1 over a generator's frames. Figures from different machines compare in this unit. */
final class Yardstick {
    /** Its time a tree on the machine where CAT was measured. */
    static final double REFERENCE_MICROS = 4.0;

    /** What a tree cost CAT 3.1.0's whole server there. */
    static final double CAT_IN_YARDSTICKS = 13.7;

    private static final int TREES = 100_000;
    private static final int PIECE_BYTES = 256 << 10;
    private static final int PASSES = 5;

    private final List<byte[]> streams = new ArrayList<>();
    private final long trees;

    /** Records the frames by standing in for the server. */
    Yardstick(Generator generator) throws IOException, InterruptedException, ExecutionException {
        try (ServerSocket sink = new ServerSocket(0, Load.CONNECTIONS, InetAddress.getLoopbackAddress())) {
            List<FutureTask<byte[]>> readers = new ArrayList<>();
            for (int i = 0; i < Load.CONNECTIONS; i++) {
                FutureTask<byte[]> reader = new FutureTask<>(() -> {
                    try (Socket connection = sink.accept()) {
                        return connection.getInputStream().readAllBytes();
                    }
                });
                readers.add(reader);
                new Thread(reader, "yardstick-sink").start();
            }
            trees = generator
                    .send(sink.getLocalPort(), Load.UNLIMITED, 60, TREES)
                    .trees();
            for (FutureTask<byte[]> reader : readers) {
                streams.add(reader.get());
            }
        }
    }

    double wireBytesPerTree() {
        return (double) streams.stream().mapToLong(stream -> stream.length).sum() / (double) trees;
    }

    /** The median of several passes, in this thread's CPU time. */
    double microsPerTree() {
        return DoubleStream.generate(this::timeOnePass).limit(PASSES).sorted().toArray()[PASSES / 2];
    }

    private double timeOnePass() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        byte[] discarded = new byte[PIECE_BYTES];
        long startNanos = threads.getCurrentThreadCpuTime();
        for (byte[] stream : streams) {
            for (int at = 0; at < stream.length; at += PIECE_BYTES) {
                deflater.reset();
                deflater.setInput(stream, at, Math.min(PIECE_BYTES, stream.length - at));
                deflater.finish();
                while (!deflater.finished()) {
                    deflater.deflate(discarded);
                }
            }
        }
        long nanos = threads.getCurrentThreadCpuTime() - startNanos;
        deflater.end();
        return (double) nanos / 1_000 / (double) trees;
    }
}
