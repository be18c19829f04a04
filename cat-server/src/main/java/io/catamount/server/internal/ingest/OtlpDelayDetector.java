package io.catamount.server.internal.ingest;

import io.catamount.server.internal.outages.OutageHistory;

/** Records an outage once exporters have been held or refused for as long as they may retry. Safe for any thread. */
final class OtlpDelayDetector {
    private final OutageHistory outages;
    private long firstMillis;
    private long lastMillis = Long.MIN_VALUE / 2;

    OtlpDelayDetector(OutageHistory outages) {
        this.outages = outages;
    }

    /** Records a request that was held or refused during this time. */
    synchronized void add(long fromMillis, long toMillis) {
        // After a gap longer than any exporter's backoff, those that were refused before it have got through.
        boolean sameRun = fromMillis - lastMillis <= OutageHistory.EXPORTER_PATIENCE_MILLIS && toMillis >= firstMillis;
        firstMillis = sameRun ? Math.min(firstMillis, fromMillis) : fromMillis;
        lastMillis = toMillis;
        if (lastMillis - firstMillis >= OutageHistory.EXPORTER_PATIENCE_MILLIS) {
            outages.add(OutageHistory.Kind.OTLP, firstMillis, lastMillis);
        }
    }
}
