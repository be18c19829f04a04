package io.catamount.server.internal.ingest;

import io.catamount.server.internal.outages.OutageHistory;

/** Records an outage once exporters have been held or refused for as long as they may retry. Safe for any thread. */
final class OtlpDelays {
    private final OutageHistory outages;
    private long firstMillis;
    private long lastMillis = Long.MIN_VALUE / 2;

    OtlpDelays(OutageHistory outages) {
        this.outages = outages;
    }

    /** Notes a request that was not taken in this time. */
    synchronized void add(long fromMillis, long toMillis) {
        // No exporter pauses for longer than its patience, so one that was refused before such a gap has got through.
        boolean sameRun = fromMillis - lastMillis <= OutageHistory.EXPORTER_PATIENCE_MILLIS && toMillis >= firstMillis;
        firstMillis = sameRun ? Math.min(firstMillis, fromMillis) : fromMillis;
        lastMillis = toMillis;
        if (lastMillis - firstMillis >= OutageHistory.EXPORTER_PATIENCE_MILLIS) {
            outages.add(OutageHistory.Kind.OTLP, firstMillis, lastMillis);
        }
    }
}
