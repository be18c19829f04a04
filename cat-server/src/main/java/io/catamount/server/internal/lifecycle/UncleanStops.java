package io.catamount.server.internal.lifecycle;

import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.CaveatSource;
import io.catamount.consumer.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers when the server was killed. CAT's protocol has no acknowledgement, so what was in flight then is gone
 * without a trace, and the reports of those minutes must say that they may be short.
 *
 * <p>A marker file exists while the server runs, and its time is kept fresh. Finding one at the start means that the last
 * run ended, uncleanly, soon after that time.
 */
public final class UncleanStops implements CaveatSource {
    private static final Logger LOG = LoggerFactory.getLogger(UncleanStops.class);
    private static final String COLLECTION = "unclean-stops";

    /** Clients hold small messages for up to half a minute, so a lost tree can be dated before the stop. */
    private static final long MARGIN_MILLIS = 60_000;

    /** From shortly before the stop until the next start. */
    public record Stop(long fromMillis, long toMillis) {}

    private final Path marker;
    private final Clock clock;
    private final List<Stop> stops = new ArrayList<>();

    /** Records the last run's end if it was unclean, forgets stops before {@code oldestMillis}, and marks this run. */
    public UncleanStops(Path marker, Store store, long oldestMillis, Clock clock) throws IOException {
        this.marker = marker;
        this.clock = clock;
        if (Files.exists(marker)) {
            long lastAlive = Files.getLastModifiedTime(marker).toMillis();
            long end = Math.max(clock.millis(), lastAlive);
            store.put(COLLECTION, (lastAlive - MARGIN_MILLIS) + " " + end, "");
            LOG.warn(
                    "The last run did not stop cleanly. Reports from around {} will say so.",
                    Instant.ofEpochMilli(lastAlive));
        } else {
            DataDirectory.writeDurably(marker, "");
        }
        stillRunning();
        for (String key : store.list(COLLECTION).keySet()) {
            int split = key.indexOf(' ');
            Stop stop = new Stop(Long.parseLong(key.substring(0, split)), Long.parseLong(key.substring(split + 1)));
            if (stop.toMillis < oldestMillis) {
                store.delete(COLLECTION, key);
            } else {
                stops.add(stop);
            }
        }
        stops.sort(Comparator.comparingLong(Stop::fromMillis));
    }

    /** Says that all received until about now is safe in the log. */
    public void stillRunning() throws IOException {
        Files.setLastModifiedTime(marker, FileTime.fromMillis(clock.millis()));
    }

    /** Call once all that was received is in the log. */
    public void stoppedCleanly() throws IOException {
        Files.deleteIfExists(marker);
    }

    /** Oldest first. */
    public List<Stop> all() {
        return List.copyOf(stops);
    }

    @Override
    public List<Caveat> caveats(String domain, long fromMillis, long toMillis) {
        List<Stop> touching = stops.stream()
                .filter(stop -> stop.fromMillis < toMillis && stop.toMillis >= fromMillis)
                .toList();
        if (touching.isEmpty()) {
            return List.of();
        }
        return List.of(new Caveat(
                Caveat.Reason.UNCLEAN_STOP,
                "The server stopped uncleanly " + (touching.size() == 1 ? "once" : touching.size() + " times")
                        + " between " + Instant.ofEpochMilli(touching.get(0).fromMillis) + " and "
                        + Instant.ofEpochMilli(touching.get(touching.size() - 1).toMillis)
                        + ". Trees that CAT clients sent in its last second, or while it was down, may be missing."));
    }
}
