package io.catamount.testkit.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Sends {@link ShopTraffic} to a port on loopback from a thread of its own. Any thread may watch or end it. */
public final class Load {
    public static final int CONNECTIONS = ShopTraffic.Shape.STANDARD.connections();

    /** As a rate: as fast as the server reads. */
    public static final long UNLIMITED = 0;

    private static final int BUFFERED_BYTES = 256 << 10;
    private static final int TREES_AT_A_TIME = 100;
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private record Connection(Link link, FrameBuffer frames) {
        void flush() throws IOException {
            frames.drainTo(link);
        }
    }

    private final ShopTraffic traffic;
    private final long treesPerSecond;
    private final long maxTrees;
    private final List<Connection> connections = new ArrayList<>();
    private final CompletableFuture<Long> done = new CompletableFuture<>();
    private volatile long sent;
    private volatile boolean stopping;

    private Load(ShopTraffic traffic, long treesPerSecond, long maxTrees) {
        this.traffic = traffic;
        this.treesPerSecond = treesPerSecond;
        this.maxTrees = maxTrees;
    }

    public static Load start(int port, ShopTraffic traffic, long treesPerSecond, long maxTrees) {
        return start(() -> Link.nt1(port), traffic, treesPerSecond, maxTrees);
    }

    public static Load start(Link.Connector connector, ShopTraffic traffic, long treesPerSecond, long maxTrees) {
        Load load = new Load(traffic, treesPerSecond, maxTrees);
        Thread thread = new Thread(() -> load.run(connector), "load");
        thread.setDaemon(true);
        thread.start();
        return load;
    }

    /** The trees made so far. The last of them may not have been written yet. */
    public long sent() {
        return sent;
    }

    /** Completes with the number of trees once all are written and the connections closed; fails if one broke. */
    public CompletableFuture<Long> done() {
        return done;
    }

    /** Makes no more trees. */
    public CompletableFuture<Long> stop() {
        stopping = true;
        return done;
    }

    private void run(Link.Connector connector) {
        try {
            try {
                for (int i = 0; i < traffic.shape.connections(); i++) {
                    connections.add(new Connection(
                            connector.connect(), new FrameBuffer(BUFFERED_BYTES / traffic.shape.connections())));
                }
                send();
            } finally {
                for (Connection connection : connections) {
                    connection.link.close();
                }
            }
            done.complete(sent);
        } catch (IOException e) {
            done.completeExceptionally(new UncheckedIOException(e));
        } catch (RuntimeException e) {
            done.completeExceptionally(e);
        }
    }

    private void send() throws IOException {
        long startNanos = System.nanoTime();
        while (!stopping && sent < maxTrees) {
            long elapsedMicros = (System.nanoTime() - startNanos) / 1_000;
            long due = treesPerSecond == UNLIMITED ? maxTrees : elapsedMicros * treesPerSecond / 1_000_000;
            if (sent < due) {
                writeTrees(Math.min(Math.min(due, maxTrees), sent + TREES_AT_A_TIME));
            }
            if (sent >= due) {
                flush();
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
        flush();
    }

    private void writeTrees(long upTo) throws IOException {
        long nowMillis = System.currentTimeMillis();
        long first = sent;
        sent = upTo;
        for (long tree = first; tree < upTo; tree++) {
            int host = (int) (tree % traffic.shape.hosts());
            Connection connection = connections.get(host * connections.size() / traffic.shape.hosts());
            traffic.writeTree(host, nowMillis, connection.frames);
            if (connection.frames.isFull()) {
                connection.flush();
            }
        }
    }

    private void flush() throws IOException {
        for (Connection connection : connections) {
            connection.flush();
        }
    }
}
