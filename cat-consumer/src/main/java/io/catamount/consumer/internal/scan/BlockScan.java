package io.catamount.consumer.internal.scan;

import io.catamount.common.block.Block;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.log.BlockQuery;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.TraceLog;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server's share of a scan. The job's own thread goes through the indexes, and hands each block to a reader that is idle. */
public final class BlockScan implements AutoCloseable {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final List<TraceLog> logs;
    private final LongFunction<NameRules> rules;
    private final int threads;
    private final BooleanSupplier intakeHasRoom;
    private final BooleanSupplier isSpent;
    private final ExecutorService workers;
    private final Visibility visibility = Visibility.current();
    private final AtomicInteger damagedBlocks = new AtomicInteger();
    private volatile @Nullable String unreachable;
    private volatile @Nullable Throwable failure;
    private volatile boolean passedOldest;
    private boolean finished = true;

    BlockScan(
            List<TraceLog> logs,
            LongFunction<NameRules> rules,
            int threads,
            BooleanSupplier intakeHasRoom,
            BooleanSupplier isSpent) {
        this.logs = logs;
        this.rules = rules;
        this.threads = threads;
        this.intakeHasRoom = intakeHasRoom;
        this.isSpent = isSpent;
        workers = Executors.newFixedThreadPool(threads, new NamedThreads("scan"));
    }

    /** As many readers as can work side by side. */
    public <R extends BlockReader> List<R> newReaders(Supplier<R> reader) {
        return Stream.generate(reader).limit(threads).toList();
    }

    public int threads() {
        return threads;
    }

    /**
     * Shows each block to one of the readers, if it may have a tree of the domain that began in the range.
     *
     * @param oldestReceivedMillis blocks that were received before this are passed over
     */
    public void read(
            String domain,
            long fromMillis,
            long toMillis,
            long oldestReceivedMillis,
            List<? extends BlockReader> readers) {
        read(
                new BlockQuery(domain, fromMillis, toMillis, null, null, null, false, 0, true),
                oldestReceivedMillis,
                readers);
    }

    /** The same for only the blocks that may have stack samples. A host or kind that is null stands for any. */
    public void readProfiles(
            String domain,
            long fromMillis,
            long toMillis,
            @Nullable String host,
            StackProfile.@Nullable Kind kind,
            long oldestReceivedMillis,
            List<? extends BlockReader> readers) {
        read(
                new BlockQuery(
                        domain,
                        fromMillis,
                        toMillis,
                        host,
                        StackProfile.TYPE,
                        kind == null ? null : kind.label(),
                        false,
                        0,
                        false),
                oldestReceivedMillis,
                readers);
    }

    private void read(BlockQuery query, long oldestReceivedMillis, List<? extends BlockReader> readers) {
        for (TraceLog log : logs) {
            BlockingQueue<BlockReader> idle = new ArrayBlockingQueue<>(readers.size(), false, readers);
            passedOldest = false;
            try {
                log.scan(query, stored -> handOver(stored, idle, oldestReceivedMillis));
            } catch (IOException e) {
                note(e);
            } finally {
                readers.forEach(reader -> take(idle));
            }
            if (failure != null) {
                throw new IllegalStateException("a scan of the traces failed", failure);
            }
        }
    }

    private boolean handOver(StoredBlock stored, BlockingQueue<BlockReader> idle, long oldestReceivedMillis) {
        finished &= !isSpent.getAsBoolean();
        if (!finished || passedOldest || failure != null) {
            return false;
        }
        if (!intakeHasRoom.getAsBoolean()) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        try {
            StoredBlock detached = stored.detached();
            BlockReader reader = take(idle);
            workers.execute(() -> {
                try {
                    show(detached, reader, oldestReceivedMillis);
                } finally {
                    idle.add(reader);
                }
            });
        } catch (IOException e) {
            note(e);
        }
        return true;
    }

    private void show(StoredBlock stored, BlockReader reader, long oldestReceivedMillis) {
        try {
            LogEntry entry = stored.read();
            if (entry.receivedMillis() < oldestReceivedMillis) {
                passedOldest = true;
            } else if (entry.block().treeCount() > 0) {
                Block visible = visibility.partOf(entry.block());
                if (visible != null) {
                    reader.read(visible, rules.apply(entry.receivedMillis()));
                }
            }
        } catch (IOException | MalformedException e) {
            note(e);
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    private static BlockReader take(BlockingQueue<BlockReader> idle) {
        try {
            return idle.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("a scan of the traces was interrupted", e);
        }
    }

    private void note(Exception unread) {
        if (unread instanceof UnreachableException) {
            unreachable = String.valueOf(unread.getMessage());
        } else {
            damagedBlocks.incrementAndGet();
        }
    }

    boolean isFinished() {
        return finished;
    }

    List<Caveat> caveats() {
        List<Caveat> caveats = new ArrayList<>();
        String why = unreachable;
        if (why != null) {
            caveats.add(new Caveat(Caveat.Reason.UNREACHABLE, why));
        }
        if (damagedBlocks.get() > 0) {
            caveats.add(
                    new Caveat(Caveat.Reason.DAMAGED_LOG, "Some blocks of the log are damaged, and were left out."));
        }
        return caveats;
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }
}
