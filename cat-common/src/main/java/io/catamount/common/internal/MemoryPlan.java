package io.catamount.common.internal;

/**
 * How a server shares out its heap. Each share is a ceiling for one queue, cache or table. They are seldom all reached at
 * once, so they add up to more than the heap. Immutable.
 */
public final class MemoryPlan {
    private static final long MB = 1 << 20;

    private final long heap;

    public MemoryPlan(long heapBytes) {
        this.heap = heapBytes;
    }

    public static MemoryPlan ofThisJvm() {
        return new MemoryPlan(Runtime.getRuntime().maxMemory());
    }

    /** Frames that have been read in part, on all connections together. */
    public long receiverBytes() {
        return heap / 16;
    }

    /** The body of one OTLP request. */
    public int otlpRequestBytes() {
        return (int) Math.min(heap / 32, 16 * MB);
    }

    /** In a cluster, what the parts of one OTLP request repeat of its resources, scopes and linking spans. */
    public long otlpRepeatedBytes() {
        return 2L * otlpRequestBytes();
    }

    /** OTLP spans that wait to be joined, the ids of recent spans, and the last values of cumulative series. */
    public long otlpStateBytes() {
        return heap / 7;
    }

    /** Blocks that wait to be written to the local log. */
    public long appendQueueBytes() {
        return Math.min(heap / 48, 32 * MB);
    }

    /** Blocks that wait for Kafka's acknowledgement. */
    public long kafkaQueueBytes() {
        return Math.min(heap / 16, 64 * MB);
    }

    /** The log's newest blocks, decoded, over all of the server's partitions. */
    public long tailCacheBytes() {
        return Math.min(heap / 64, 128 * MB);
    }

    /** Blocks that the analyzers have been handed and have not finished. */
    public long inFlightBlockBytes() {
        return heap / 12;
    }

    /** Spans queued for one analyzer. Each may become a new cell before the next checkpoint can start. */
    public long queuedSpans() {
        return heap / 8_192;
    }

    /** What one block may add to a task's unsaved changes before its new keys are folded. */
    public long blockGrowthBytes() {
        return Math.max(heap / 24, 12 * MB);
    }

    /**
     * Unsaved changes, with the parts that they will become, and with those that are being saved. More bring a checkpoint forward. A
     * small heap gives less, as a checkpoint and a merge need some tens of megabytes beside them in any heap.
     */
    public long unsavedBytes() {
        return Math.max(heap / 6, heap / 3 - 40 * MB);
    }

    /** The cells that a checkpoint gathers before it turns them into parts. */
    public long checkpointBytes() {
        return heap / 14;
    }

    /** One minute or hour of one domain's report. */
    public long sliceBytes() {
        return heap / 10;
    }

    /** Sums of stored slices, kept for the next query. */
    public long reportCacheBytes() {
        return heap / 32;
    }

    /** The traces that a diagnosis takes from one of its two ranges. */
    public long traceSampleBytes() {
        return Math.min(heap / 32, 64 * MB);
    }

    /** The answer to one remote read of Prometheus. */
    public long remoteReadBytes() {
        return heap / 8;
    }

    public long liveViewBytes() {
        return heap / 10;
    }

    /** In a cluster, blocks that wait for the live view. */
    public long liveQueueBytes() {
        return heap / 16;
    }

    /** In a cluster, the bodies of other servers' calls. */
    public long peerCallBytes() {
        return heap / 8;
    }

    /** One record of an archived segment. A longer length is taken for damage. */
    public long archivedRecordBytes() {
        return heap / 8;
    }

    /** One item of a backup. A longer length is taken for damage. */
    public int backupItemBytes() {
        return (int) Math.min(heap / 4, Integer.MAX_VALUE);
    }
}
