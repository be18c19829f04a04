package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.Resource;

/**
 * The heap that resources and call trees may take. Three quarters go to whoever asks first.
 * The rest is for domains that have less than an equal share.
 */
final class NodeBudget {
    private static final int MAX_QUEUED_CALLS = 16_000;
    private static final int RESOURCE_BYTES = 800 + SecondCounts.bytesPerPlace(LiveView.RESOURCE_SECONDS);

    /** So that the first domains leave room for those that have yet to come. */
    private static final int MIN_SHARES = 8;

    /** The share of the budget that each may fill, so that call trees run out of room before resources do. */
    enum Priority {
        PATH(95),
        RESOURCE(100);

        private final int percent;

        Priority(int percent) {
            this.percent = percent;
        }
    }

    private final long maxBytes;
    private long usedBytes;
    private int domains;
    private int queuedCalls;

    NodeBudget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    static int bytesOf(Resource id) {
        return RESOURCE_BYTES + 2 * (id.type().length() + id.name().length());
    }

    boolean allows(long domainBytes, int bytes, Priority priority) {
        long mark = maxBytes / 100 * priority.percent;
        return usedBytes + bytes <= (domainBytes < share() ? mark : mark / 4 * 3);
    }

    void charge(long bytes) {
        usedBytes += bytes;
    }

    void divideAmong(int count) {
        domains = count;
        queuedCalls = (int) Math.min(MAX_QUEUED_CALLS, share() / 16 / CallQueue.BYTES_PER_CALL);
    }

    /** How many calls each domain may queue. The queues are beside the nodes, and take up to an eighth as much. */
    int queuedCalls() {
        return queuedCalls;
    }

    long share() {
        return maxBytes / Math.max(MIN_SHARES, domains);
    }
}
