package io.catamount.consumer.internal.log.partition;

import io.catamount.common.block.Block;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogIntake;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.TreeTotals;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The partitions that one server of a cluster owns, as one log. Blocks reach them by way of Kafka. */
public final class PartitionedLog implements MessageLog {
    private final List<PartitionLog> partitions;
    private final LogIntake intake;
    private final ArrivalSignal arrivals;

    /** The partitions must be telling these arrivals of their entries. */
    public PartitionedLog(Collection<PartitionLog> partitions, LogIntake intake, ArrivalSignal arrivals) {
        this.partitions = List.copyOf(partitions);
        this.intake = intake;
        this.arrivals = arrivals;
    }

    @Override
    public CompletableFuture<Void> append(Block block) {
        return intake.append(block);
    }

    @Override
    public boolean hasRequest(long fingerprint) {
        return intake.hasRequest(fingerprint)
                || partitions.stream().anyMatch(partition -> partition.hasRequest(fingerprint));
    }

    @Override
    public boolean hasRoom() {
        return intake.hasRoom();
    }

    @Override
    public Optional<String> problem() {
        return intake.problem();
    }

    @Override
    public TreeTotals totals() {
        return partitions.stream().map(PartitionLog::totals).reduce(TreeTotals.EMPTY, TreeTotals::plus);
    }

    @Override
    public LogPosition end() {
        Map<Integer, LogPosition.Mark> marks = new HashMap<>();
        partitions.forEach(partition -> marks.putAll(partition.end().partitions()));
        return new LogPosition(marks);
    }

    /** Writes to the shared store must not grow with traffic, and a takeover's replay keeps no server from answering. */
    @Override
    public long longestReplayTrees() {
        return Long.MAX_VALUE;
    }

    @Override
    public boolean isBehind() {
        return partitions.stream().anyMatch(PartitionLog::isBehind);
    }

    @Override
    public Map<Integer, String> leaseNames(String reader) {
        return partitions.stream()
                .collect(Collectors.toMap(
                        partition -> partition.number, partition -> PartitionLog.leaseName(reader, partition.number)));
    }

    @Override
    public LogCursor openCursor(LogPosition from) {
        return new RoundRobinCursor(
                partitions.stream().map(partition -> partition.openCursor(from)).toList());
    }

    private final class RoundRobinCursor implements LogCursor {
        private final List<LogCursor> cursors;
        private final AtomicBoolean woken = new AtomicBoolean();
        private int turn;

        RoundRobinCursor(List<LogCursor> cursors) {
            this.cursors = cursors;
        }

        @Override
        public @Nullable LogEntry poll(Duration wait) throws IOException, InterruptedException {
            long deadline = System.nanoTime() + wait.toNanos();
            while (true) {
                long seen = arrivals.count();
                for (int left = cursors.size(); left > 0; left--) {
                    turn = (turn + 1) % cursors.size();
                    LogEntry entry = cursors.get(turn).poll(Duration.ZERO);
                    if (entry != null) {
                        return entry;
                    }
                }
                if (woken.getAndSet(false) || !arrivals.awaitMoreThan(seen, deadline)) {
                    return null;
                }
            }
        }

        @Override
        public void wake() {
            woken.set(true);
            arrivals.run();
        }

        @Override
        public void release(LogPosition position) {
            // A partition keeps what the store's checkpoints do not cover, whether or not it has readers.
        }

        @Override
        public void close() {
            cursors.forEach(LogCursor::close);
        }
    }
}
