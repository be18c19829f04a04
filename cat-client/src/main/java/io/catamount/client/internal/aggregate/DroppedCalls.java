package io.catamount.client.internal.aggregate;

import io.catamount.common.message.Origin;
import io.catamount.common.schema.ClientDrop;
import org.jspecify.annotations.Nullable;

/** Counts dropped calls, and those of them that have not been reported to the server yet. Safe for any thread. */
public final class DroppedCalls {
    private long total;
    private long unreported;
    private long fromMillis = Long.MAX_VALUE;
    private long toMillis = Long.MIN_VALUE;

    public synchronized void add(long calls, long earliestMillis, long latestMillis) {
        total += calls;
        unreported += calls;
        fromMillis = Math.min(fromMillis, earliestMillis);
        toMillis = Math.max(toMillis, latestMillis);
    }

    /** Counts the calls of an undelivered notice as unreported again. */
    public synchronized void restore(ClientDrop notice) {
        add(notice.getCalls(), notice.getFromMillis(), notice.getToMillis());
        total -= notice.getCalls();
    }

    public synchronized long total() {
        return total;
    }

    public synchronized boolean hasUnreported() {
        return unreported > 0;
    }

    /** The notice for the server, or null if there is nothing to tell. */
    public synchronized @Nullable ClientDrop take(Origin origin) {
        if (unreported == 0) {
            return null;
        }
        ClientDrop drop = ClientDrop.newBuilder()
                .setDomain(origin.domain())
                .setHost(origin.host())
                .setCalls(unreported)
                .setFromMillis(fromMillis)
                .setToMillis(toMillis)
                .build();
        unreported = 0;
        fromMillis = Long.MAX_VALUE;
        toMillis = Long.MIN_VALUE;
        return drop;
    }
}
