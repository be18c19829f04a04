package io.catamount.consumer.internal.period;

import io.catamount.common.internal.MemoryPlan;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that the analyzers' blocks and unsaved changes may take together. Safe for any thread. */
public final class HeapBudget {
    final MemoryPlan plan;
    final InFlightBlocks blocks;
    private final AtomicLong unsavedBytes;
    private final int groups;

    public HeapBudget(MemoryPlan plan, int groups) {
        this(plan, Math.max(1, groups), new AtomicLong(), plan.inFlightBlockBytes());
    }

    private HeapBudget(MemoryPlan plan, int groups, AtomicLong unsavedBytes, long blockBytes) {
        this.plan = plan;
        this.groups = groups;
        this.unsavedBytes = unsavedBytes;
        this.blocks = new InFlightBlocks(blockBytes);
    }

    /** A plug-in may hang with its blocks, so those take no room from the other analyzers. Its changes do count. */
    public HeapBudget forPlugin() {
        return new HeapBudget(plan, groups, unsavedBytes, Long.MAX_VALUE);
    }

    void add(long bytes) {
        unsavedBytes.addAndGet(bytes);
    }

    /** Whether a group with so many bytes of unsaved changes should checkpoint now. */
    boolean needsCheckpoint(long ownBytes) {
        return unsavedBytes.get() > plan.unsavedBytes() && ownBytes > plan.unsavedBytes() / groups / 2;
    }
}
