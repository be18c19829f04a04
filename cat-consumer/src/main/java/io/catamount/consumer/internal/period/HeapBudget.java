package io.catamount.consumer.internal.period;

import io.catamount.common.internal.MemoryPlan;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that the analyzers' blocks and unsaved changes may take together. Safe for any thread. */
public final class HeapBudget {
    final MemoryPlan plan;
    private final AtomicLong unsavedBytes = new AtomicLong();
    private final int groups;

    public HeapBudget(MemoryPlan plan, int groups) {
        this.plan = plan;
        this.groups = Math.max(1, groups);
    }

    /** Each group has its own share, as a plug-in may hang with its blocks. */
    long blockBytes() {
        return plan.inFlightBlockBytes() / groups;
    }

    void add(long bytes) {
        unsavedBytes.addAndGet(bytes);
    }

    /** Whether a group with so many bytes of unsaved changes should checkpoint now. */
    boolean needsCheckpoint(long ownBytes) {
        return unsavedBytes.get() > plan.unsavedBytes() && ownBytes > plan.unsavedBytes() / groups / 2;
    }
}
