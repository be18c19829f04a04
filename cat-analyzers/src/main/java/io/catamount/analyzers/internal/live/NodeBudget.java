package io.catamount.analyzers.internal.live;

/**
 * The heap that nodes may take, charged as if each had a call in every second. Three quarters go to whoever asks first.
 * The rest is for domains that have less than an equal share.
 */
final class NodeBudget {
    private static final int MAX_QUEUED_CALLS = 16_000;
    private static final int NODE_BYTES = 600;
    private static final int BUCKET_BYTES = 84;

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

    static int bytesOf(String type, String name) {
        return NODE_BYTES + BUCKET_BYTES * LiveView.RESOURCE_SECONDS + 2 * (type.length() + name.length());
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
