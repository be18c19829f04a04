package io.catamount.client;

import io.catamount.common.block.Block;
import io.catamount.common.mask.Masker;
import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.List;

/** The client without its threads or a connection: the test moves the clock, harvests and delivers. */
final class Rig {
    final ManualClock clock = new ManualClock(1_800_000_000_000L);
    final Ledger ledger = new Ledger();
    final Tracer tracer;
    final Catamount cat;
    final Outbox outbox;
    private final Batcher batcher;
    private final Harvester harvester;

    Rig(int memoryMb) {
        long bytes = (long) memoryMb << 20;
        tracer = new Tracer(new Identity("shop", "box", "192.0.2.7"), bytes, clock);
        tracer.masker = Masker.standard(List.of(), List.of());
        cat = new Catamount(tracer, null);
        outbox = new Outbox(bytes * 3 / 8);
        batcher = new Batcher(tracer, outbox, Duration.ofSeconds(1).toNanos());
        harvester = new Harvester(tracer, batcher);
    }

    void harvest() {
        harvester.harvest(false);
    }

    /** Moves all that has finished to the outbox, as far as it has room. */
    boolean report() {
        harvester.harvest(true);
        boolean complete = batcher.addAggregates();
        batcher.seal();
        return complete;
    }

    Ledger deliver() throws InterruptedException {
        boolean complete = false;
        while (!complete) {
            complete = report();
            while (!outbox.awaitDelivery(System.nanoTime())) {
                Outbox.Batch batch = outbox.awaitNext(Long.MAX_VALUE, () -> true);
                ledger.add(Block.parse(batch.bytes));
                outbox.remove(batch);
            }
        }
        return ledger;
    }

    static long usedBytes(Catamount cat) {
        return cat.tracer.budget.usedBytes();
    }
}
