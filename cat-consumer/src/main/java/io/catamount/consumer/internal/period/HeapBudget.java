package io.catamount.consumer.internal.period;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that all analyzers' blocks and unsaved changes may take together. Safe for any thread. */
public final class HeapBudget {
    private final long forOne = Runtime.getRuntime().maxMemory() / 12;
    private final long forAll = Runtime.getRuntime().maxMemory() / 6;
    private final AtomicLong usedBytes = new AtomicLong();
    private final int analyzers;

    /** Making parts takes as much heap again as the changes, so not all analyzers may do it at once. */
    public final Semaphore checkpoints =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    public final InFlightBlocks blocks = new InFlightBlocks(Runtime.getRuntime().maxMemory() / 12);

    public HeapBudget(int analyzers) {
        this.analyzers = Math.max(1, analyzers);
    }

    void add(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    /** Whether an analyzer that holds so much should save it now. */
    boolean isTooMuch(long ownBytes) {
        return ownBytes > forOne || (usedBytes.get() > forAll && ownBytes > forAll / analyzers);
    }
}
