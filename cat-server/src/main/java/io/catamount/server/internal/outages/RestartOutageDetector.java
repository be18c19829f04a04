package io.catamount.server.internal.outages;

import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.datadir.DataDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records the outage between two runs of a server that is in no cluster.
 *
 * <p>A marker file exists while the server runs, and its time is kept fresh. Finding one at the start means that the last
 * run ended, uncleanly, soon after that time.
 */
public final class RestartOutageDetector {
    private static final Logger LOG = LoggerFactory.getLogger(RestartOutageDetector.class);
    public static final String COLLECTION = "last-run";
    public static final String STOPPED_AT = "stopped";

    private final Path marker;
    private final Store store;
    private final OutageHistory outages;
    private final Clock clock;

    /** Records how the last run ended, and marks this one as running. */
    public RestartOutageDetector(Path marker, Store store, OutageHistory outages, Clock clock) throws IOException {
        this.marker = marker;
        this.store = store;
        this.outages = outages;
        this.clock = clock;
        long now = clock.millis();
        String stopped = Files.exists(unsavedStop())
                ? Long.toString(Files.getLastModifiedTime(unsavedStop()).toMillis())
                : store.list(COLLECTION).get(STOPPED_AT);
        if (Files.exists(marker)) {
            long lastAlive = Files.getLastModifiedTime(marker).toMillis();
            outages.add(OutageHistory.Kind.UNCLEAN_STOP, lastAlive, now);
            LOG.warn(
                    "The last run did not stop cleanly. Reports from around {} will say so.",
                    Instant.ofEpochMilli(lastAlive));
        } else if (stopped != null && now - Long.parseLong(stopped) > IntakeOutageDetector.GRACE_MILLIS) {
            outages.add(OutageHistory.Kind.STOPPED, Long.parseLong(stopped), now);
        }
        outages.save();
        DataDirectory.writeDurably(marker, "");
        Files.deleteIfExists(unsavedStop());
        stillWriting();
    }

    /** Call every few seconds while the log can write. */
    public synchronized void stillWriting() throws IOException {
        Files.setLastModifiedTime(marker, FileTime.fromMillis(clock.millis()));
    }

    /** Call once all that was received is in the log. */
    public synchronized void stoppedCleanly() throws IOException {
        try {
            outages.save();
            store.put(COLLECTION, STOPPED_AT, Long.toString(clock.millis()));
        } catch (StoreException e) {
            // A rename works even on a full disk. Without it the next start would count from the stop before this one.
            stillWriting();
            Files.move(marker, unsavedStop(), StandardCopyOption.ATOMIC_MOVE);
            throw e;
        } finally {
            Files.deleteIfExists(marker);
        }
    }

    private Path unsavedStop() {
        return marker.resolveSibling("STOPPED");
    }
}
