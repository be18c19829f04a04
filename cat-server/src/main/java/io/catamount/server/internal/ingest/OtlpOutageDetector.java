package io.catamount.server.internal.ingest;

import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.outages.RestartOutageDetector;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records the outage between one {@link OtlpIntake} and the next: a restart, or a move of its shard. The store holds
 * the last time at which one was open.
 */
final class OtlpOutageDetector {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpOutageDetector.class);
    private static final String OPEN_AT = "otlp-open";
    private static final long HEARTBEAT_MILLIS = 2_000;

    private final OtlpIntake intake;
    private final String key;
    private final Store store;
    private final OutageHistory outages;
    private @Nullable Long previousOpenMillis;
    private long savedMillis;

    OtlpOutageDetector(OtlpIntake intake, int partition, Store store, OutageHistory outages) {
        key = partition == 0 ? OPEN_AT : OPEN_AT + "-" + partition;
        this.intake = intake;
        this.store = store;
        this.outages = outages;
        intake.onDomain(outages::sendsOtlp);
        Map<String, String> lastRun = store.list(RestartOutageDetector.COLLECTION);
        // A server of 0.1.0 left only the time of its stop.
        String open = lastRun.getOrDefault(key, partition == 0 ? lastRun.get(RestartOutageDetector.STOPPED_AT) : null);
        previousOpenMillis = open == null ? null : Long.valueOf(open);
    }

    /** Call it a few times a second. */
    void tick() {
        intake.lastOpenMillis().ifPresent(millis -> save(millis, HEARTBEAT_MILLIS));
    }

    /** Call it once the intake has stopped. */
    void close() {
        try {
            intake.lastOpenMillis().ifPresent(millis -> save(millis, 0));
        } catch (StoreException e) {
            LOG.debug("The next outage of OTLP will count from the last heartbeat", e);
        }
    }

    private synchronized void save(long openMillis, long spacingMillis) {
        Long previous = previousOpenMillis;
        if (previous != null && intake.openedMillis() - previous > OutageHistory.EXPORTER_PATIENCE_MILLIS) {
            outages.add(OutageHistory.Kind.OTLP, previous, intake.openedMillis());
        }
        previousOpenMillis = null;
        if (Math.abs(openMillis - savedMillis) >= spacingMillis) {
            outages.save();
            store.put(RestartOutageDetector.COLLECTION, key, Long.toString(openMillis));
            savedMillis = openMillis;
        }
    }
}
