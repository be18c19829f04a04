package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.partition.ArrivalSignal;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.log.partition.PartitionedLog;
import io.catamount.consumer.internal.task.PeriodicTasks;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.otlp.internal.intake.OtlpShard;
import io.catamount.otlp.internal.intake.RequestBuffers;
import io.catamount.otlp.internal.shards.ShardMap;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The shards of OTLP whose partitions this server owns. Only the {@link GroupReader}'s thread changes them; any may look. */
public final class OwnedShards {
    /** A server that has few shards now may be given more, and an intake's share of the heap is fixed when it starts. */
    private static final int LEAST_HEAP_SHARES = 6;

    /** Starts an intake. The tasks and the hook end when its partition is given up. */
    public interface IntakeFactory {
        OtlpIntake start(
                OtlpShard shard,
                MessageLog log,
                MessageConsumer intoLog,
                Store fencedStore,
                PeriodicTasks tasks,
                ShutdownHook hook)
                throws IOException;
    }

    private record Running(
            OtlpIntake intake, long fence, PartitionIntake intoLog, FencedStore store, ShutdownHook hook) {}

    final ShardMap map;

    private final KafkaIntake kafka;
    private final String topicId;
    private final Store store;
    private final IntakeFactory intakes;
    private final TaskSupervisor supervisor;
    private final RequestBuffers buffers = new RequestBuffers();
    private final Map<Integer, Running> running = new ConcurrentHashMap<>();
    private volatile long lastHeldBackMillis;

    public OwnedShards(
            ShardMap map,
            KafkaIntake kafka,
            String topicId,
            Store store,
            IntakeFactory intakes,
            TaskSupervisor supervisor) {
        this.map = map;
        this.kafka = kafka;
        this.topicId = topicId;
        this.store = store;
        this.intakes = intakes;
        this.supervisor = supervisor;
    }

    /** Starts the shards of these partitions that are not running yet. */
    void open(Collection<PartitionLog> owned, ArrivalSignal arrivals) throws IOException {
        List<PartitionLog> logs = owned.stream()
                .filter(log -> map.partitions().contains(log.number()))
                .toList();
        int heapShares = Math.max(
                logs.size(), Math.min(LEAST_HEAP_SHARES, map.partitions().size()));
        for (PartitionLog log : logs) {
            if (!running.containsKey(log.number())) {
                running.put(log.number(), start(log, heapShares, arrivals));
            }
        }
    }

    private Running start(PartitionLog log, int heapShares, ArrivalSignal arrivals) throws IOException {
        int partition = log.number();
        FencedStore fenced = new FencedStore(store, "otlp-owner-" + partition);
        PartitionIntake intoLog = new PartitionIntake(kafka, log, topicId);
        OtlpShard shard = new OtlpShard(
                partition,
                trace -> map.partitionOfTrace(trace.traceIdHigh(), trace.traceIdLow()) == partition,
                heapShares,
                buffers,
                intoLog::takeOver,
                () -> lastHeldBackMillis);
        ShutdownHook hook = new ShutdownHook();
        PeriodicTasks tasks = new PeriodicTasks(supervisor);
        hook.addDisposable(tasks, ShutdownOrder.PERIODIC_TASKS);
        hook.addDisposable(intoLog::close, ShutdownOrder.LOG);
        try {
            OtlpIntake intake = intakes.start(
                    shard, new PartitionedLog(List.of(log), intoLog, arrivals), intoLog, fenced, tasks, hook);
            return new Running(intake, log.fence(), intoLog, fenced, hook);
        } catch (IOException | RuntimeException e) {
            hook.destroyAll().forEach(e::addSuppressed);
            throw e;
        }
    }

    /** Stops the partition's shard, if it has one. */
    void close(int partition) throws IOException {
        Running ending = running.remove(partition);
        List<Throwable> failures = ending == null ? List.of() : ending.hook.destroyAll();
        if (!failures.isEmpty()) {
            throw new IOException(failures.get(0).getMessage(), failures.get(0));
        }
    }

    /** From now on no shard takes a request. */
    void stop() {
        running.values().forEach(shard -> shard.intake.stop());
    }

    Optional<OtlpIntake> intakeOf(int partition) {
        return Optional.ofNullable(running.get(partition)).map(Running::intake);
    }

    /** The partitions whose shards take requests, each with a number that is higher for a later owner. */
    Map<Integer, Long> openFences() {
        return running.entrySet().stream()
                .filter(shard -> shard.getValue().intake.isOpen())
                .collect(Collectors.toMap(Map.Entry::getKey, shard -> shard.getValue().fence));
    }

    boolean isFenced() {
        return running.values().stream().anyMatch(shard -> shard.store.isLost() || shard.intoLog.isOvertaken());
    }

    /** The first offset of the partition that its next owner would replay to its shard. */
    long firstNeededOffset(int partition) {
        if (!map.partitions().contains(partition)) {
            return Long.MAX_VALUE;
        }
        return intakeOf(partition)
                .map(intake -> intake.firstNeeded()
                        .map(position -> position.nextOffset(partition))
                        .orElse(Long.MAX_VALUE))
                .orElse(0L);
    }

    /** Some shard of the cluster takes nothing at this time, so spans wait longer for their other halves. */
    void noteHeldBack(long nowMillis) {
        lastHeldBackMillis = nowMillis;
    }
}
