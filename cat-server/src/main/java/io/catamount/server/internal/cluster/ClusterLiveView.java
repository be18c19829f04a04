package io.catamount.server.internal.cluster;

import io.catamount.analyzers.internal.live.LiveAnswer;
import io.catamount.analyzers.internal.live.LiveQuery;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.analyzers.internal.live.LiveSum;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.common.block.Block;
import io.catamount.common.lifecycle.Disposable;
import io.catamount.common.schema.Join;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.task.TaskSupervisor;
import io.catamount.consumer.report.Caveat;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The cluster's live view. Each server counts what it receives itself, once Kafka has it, so partitions can move without
 * anything being shown twice. An answer adds up those of all servers.
 */
public final class ClusterLiveView implements LiveSource, Disposable {
    /** A server is asked for more rows than are shown, as its busiest need not be the cluster's. */
    private static final int SPARE_ROWS = 3;

    private static final int MAX_BATCH = 10_000;

    private static final PeerCall<LiveQuery, LiveAnswer> RESOURCES =
            PeerCall.quick("live", LiveQuery.class, LiveAnswer.class);
    private static final PeerCall<LiveQuery, LiveAnswer> TREE =
            PeerCall.quick("live-tree", LiveQuery.class, LiveAnswer.class);

    private record Arrival(Block block, long receivedMillis, ResentBlockFilter.Sent sent, boolean askOthers) {}

    private final PeerClient peers;
    private final LiveView own;
    private final ResentBlockFilter resent;
    private final Consumer<Block> alsoTo;
    private final Clock clock;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicLong missedTrees = new AtomicLong();
    private final long maxBytes;
    private final TaskSupervisor.Task task;
    private final Thread thread;
    private final Queue<Arrival> batch = new ArrayDeque<>();
    private Map<ResentBlockFilter.Sent, Long> sequencesElsewhere = Map.of();
    private Set<Long> incarnations = Set.of();
    private volatile long lastDepartureMillis;

    /** {@code alsoTo} is shown each block too, on the same thread. */
    public ClusterLiveView(
            PeerClient peers,
            LiveView own,
            Consumer<Block> alsoTo,
            long maxBytes,
            TaskSupervisor supervisor,
            Clock clock) {
        this.maxBytes = maxBytes;
        this.peers = peers;
        this.own = own;
        resent = new ResentBlockFilter(peers);
        this.alsoTo = alsoTo;
        this.clock = clock;
        peers.serve(RESOURCES, own::resources);
        peers.serve(TREE, own::tree);
        task = supervisor.task("live");
        thread = supervisor.threads("live").newThread(this::run);
        thread.start();
    }

    /** Never waits. A block that does not fit the queue is reported as a gap. */
    public void accept(Block block, long receivedMillis, long kafkaOffset) {
        if (block.join() != Join.JOIN_NONE) {
            return;
        }
        ResentBlockFilter.Sent sent = new ResentBlockFilter.Sent(block.producer(), block.sequence(), kafkaOffset);
        ResentBlockFilter.Verdict verdict = resent.note(sent);
        if (verdict == ResentBlockFilter.Verdict.REPEAT) {
            return;
        }
        if (waitingBytes.get() > maxBytes) {
            missedTrees.addAndGet(block.receivedTrees());
        } else {
            waitingBytes.addAndGet(block.heapBytes());
            arrivals.add(new Arrival(block, receivedMillis, sent, verdict == ResentBlockFilter.Verdict.ASK_OTHERS));
        }
    }

    private void run() {
        while (!Thread.currentThread().isInterrupted()) {
            task.attempt(this::step);
        }
        task.close();
    }

    private void step() throws InterruptedException {
        if (batch.isEmpty()) {
            takeBatch();
        }
        Arrival next = batch.poll();
        if (next == null) {
            own.idle();
        } else {
            count(next);
        }
        if (missedTrees.get() > 0) {
            own.missed(missedTrees.getAndSet(0));
        }
    }

    /** When a server stops, thousands of its clients come at once, and one question covers them all. */
    private void takeBatch() throws InterruptedException {
        Arrival first = arrivals.poll(1, TimeUnit.SECONDS);
        if (first != null) {
            batch.add(first);
            arrivals.drainTo(batch, MAX_BATCH);
            sequencesElsewhere = resent.askOthers(
                    batch.stream().filter(Arrival::askOthers).map(Arrival::sent).toList());
        }
    }

    private void count(Arrival arrival) {
        waitingBytes.addAndGet(-arrival.block.heapBytes());
        if (!resent.isNew(arrival.sent, sequencesElsewhere.getOrDefault(arrival.sent, 0L))) {
            return;
        }
        try {
            own.accept(arrival.block, arrival.receivedMillis);
            alsoTo.accept(arrival.block);
        } catch (RuntimeException | Error e) {
            missedTrees.addAndGet(arrival.block.treeCount());
            throw e;
        }
    }

    /** Call it every second, on one thread. A departed server's counts are lost, which is noted as a gap. */
    public void watchDepartures() {
        Set<Long> now = peers.membership().others().stream()
                .map(ClusterMember::incarnation)
                .collect(Collectors.toSet());
        if (!now.containsAll(incarnations)) {
            lastDepartureMillis = clock.millis();
        }
        incarnations = now;
    }

    @Override
    public LiveAnswer resources(LiveQuery query) {
        return gather(RESOURCES, query);
    }

    @Override
    public LiveAnswer tree(LiveQuery query) {
        return gather(TREE, query);
    }

    private LiveAnswer gather(PeerCall<LiveQuery, LiveAnswer> call, LiveQuery query) {
        PeerClient.Replies<LiveAnswer> replies = peers.askAll(
                call,
                new LiveQuery(query.domain(), query.type(), query.name(), query.seconds(), query.limit() * SPARE_ROWS));
        LiveAnswer sum = LiveSum.of(replies.all(), query.limit());
        return replies.silent().isEmpty() && lastDepartureMillis < sum.fromMillis()
                ? sum
                : sum.with(new LiveAnswer.Reason(
                        Caveat.Reason.UNREACHABLE.label(),
                        true,
                        "A server does not answer or has just left, so the calls that it received are missing."));
    }

    @Override
    public void destroy() {
        thread.interrupt();
    }
}
