package io.catamount.client;

import io.catamount.client.internal.peer.OwnHosts;
import io.catamount.client.internal.report.BlockBatcher;
import io.catamount.client.internal.report.BlockQueue;
import io.catamount.client.internal.report.Reporter;
import io.catamount.client.internal.trace.CallCollector;
import io.catamount.client.internal.trace.ClientIdentity;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.block.Block;
import io.catamount.common.mask.Masker;
import io.catamount.common.schema.LimitRule;
import io.catamount.common.time.Clock;
import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.List;

/** The client without its threads or a connection: the test moves the clock, harvests and delivers. */
public final class ManualClient {
    public final ManualClock clock = new ManualClock(1_800_000_000_000L);
    public final ReceivedBlocks ledger = new ReceivedBlocks();
    public final Tracer tracer;
    public final Catamount cat;
    public final BlockQueue outbox;
    private final BlockBatcher batcher;
    private final CallCollector collector;

    public ManualClient(int memoryMb) {
        this(memoryMb, OwnHosts.PRIVATE);
    }

    public ManualClient(int memoryMb, OwnHosts ownHosts) {
        long bytes = (long) memoryMb << 20;
        tracer = new Tracer(
                new ClientIdentity("shop", "box", "192.0.2.7"),
                bytes,
                clock,
                Masker.standard(List.of(), List.of()),
                ownHosts,
                CallTransaction::new);
        cat = new Catamount(tracer, null);
        outbox = new BlockQueue(bytes * 3 / 8);
        batcher = new BlockBatcher(tracer, outbox, Duration.ofSeconds(1).toNanos());
        collector = new CallCollector(tracer, batcher);
    }

    public void collect() {
        collector.collect(false);
    }

    /** Moves all that has finished to the outbox, as far as it has room. */
    public boolean report() {
        collector.collect(true);
        boolean complete = batcher.addAggregates();
        batcher.seal();
        return complete;
    }

    public ReceivedBlocks deliver() throws InterruptedException {
        boolean complete = false;
        while (!complete) {
            complete = report();
            while (!outbox.awaitDelivery(System.nanoTime())) {
                BlockQueue.Batch batch = outbox.awaitNext(Long.MAX_VALUE, () -> true);
                ledger.add(Block.parse(batch.bytes));
                outbox.remove(batch);
            }
        }
        return ledger;
    }

    /** Starts a whole client, threads and all, on the test's clock. */
    public static Catamount start(CatamountBuilder settings, Clock clock) {
        return settings.start(clock, null);
    }

    public static Reporter reporterOf(Catamount cat) {
        return cat.reporter;
    }

    public static LimitRule ruleOf(Limit limit) {
        return limit.rule;
    }

    public static long usedBytes(Catamount cat) {
        return cat.tracer.budget.usedBytes();
    }
}
