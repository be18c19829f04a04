package io.catamount.consumer.internal.retention;

import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells what is old enough to remove, whatever the wall clock reads. Safe for any thread.
 *
 * <p>A wrong clock cannot be told from a long stop, so data must be old by the wall clock and by <em>uptime</em>: the
 * monotonic time for which this server has run, added up across restarts. The store keeps the wall clock's offset from
 * uptime at each step or stop.
 */
public final class RetentionClock {
    private static final String COLLECTION = "uptime";

    /** Drift and restarts below this are not worth a record. A crash forgets as much uptime, which is the safe side. */
    private static final long PRECISION_MILLIS = 60_000;

    private static final int MAX_OFFSETS = 500;

    private final Store store;
    private final String key;
    private final Clock clock;
    private final long startNanos;
    private final long startUptime;

    /** The oldest first, and never empty. The first also stands for all time before it. */
    private volatile List<Offset> offsets;

    private long saveAtUptime;

    /** From this uptime on, the wall clock was so many milliseconds ahead of it. */
    private record Offset(long sinceUptime, long millis) {
        static Offset parse(String text) {
            int split = text.indexOf(':');
            return new Offset(Long.parseLong(text.substring(0, split)), Long.parseLong(text.substring(split + 1)));
        }
    }

    /** A step of the wall clock, or a stop. */
    public record Step(long fromMillis, long toMillis) {}

    /** Only reads the store. Each server of a cluster has a record of its own. */
    public RetentionClock(Store store, int node, Clock clock) {
        this.store = store;
        this.key = Integer.toString(node);
        this.clock = clock;
        startNanos = clock.nanos();
        String saved = store.list(COLLECTION).get(key);
        if (saved == null) {
            // With no record, the newest report is the only other witness of the time.
            long now = clock.millis();
            long newest = store.domains().values().stream().max(Long::compare).orElse(now);
            offsets = List.of(new Offset(0, Math.min(newest, now)));
            startUptime = 0;
        } else {
            String[] words = saved.split(" ", -1);
            offsets = Stream.of(words).skip(1).map(Offset::parse).toList();
            startUptime = Long.parseLong(words[0]);
        }
        observe();
    }

    private long uptime() {
        return startUptime + TimeUnit.NANOSECONDS.toMillis(clock.nanos() - startNanos);
    }

    /** What is dated before the result is older than {@code age}, even if only one reading in that time was right. */
    public long cutoffMillis(Duration age) {
        return cutoffMillis(clock.millis(), age);
    }

    long cutoffMillis(long nowMillis, Duration age) {
        long then = uptime() - age.toMillis();
        long cutoff = nowMillis - age.toMillis();
        List<Offset> all = offsets;
        for (int i = all.size() - 1; i >= 0; i--) {
            cutoff = Math.min(cutoff, then + all.get(i).millis);
            if (all.get(i).sinceUptime <= then) {
                break;
            }
        }
        return cutoff;
    }

    /** The steps and stops that are on record, oldest first. */
    public List<Step> steps() {
        List<Offset> all = offsets;
        List<Step> steps = new ArrayList<>();
        for (int i = 1; i < all.size(); i++) {
            long at = all.get(i).sinceUptime;
            steps.add(new Step(at + all.get(i - 1).millis, at + all.get(i).millis));
        }
        return steps;
    }

    /** The latest step or stop, if it is no more than so much uptime ago. */
    public Optional<Step> lastStepWithin(Duration age) {
        List<Offset> all = offsets;
        return uptime() - all.get(all.size() - 1).sinceUptime > age.toMillis()
                ? Optional.empty()
                : steps().stream().reduce((earlier, later) -> later);
    }

    /** Call it about once a second, from one thread. If the store throws, the next call saves again. */
    public void tick() {
        observe();
        long uptime = uptime();
        if (uptime >= saveAtUptime) {
            store.put(
                    COLLECTION,
                    key,
                    offsets.stream()
                            .map(offset -> offset.sinceUptime + ":" + offset.millis)
                            .collect(Collectors.joining(" ", uptime + " ", "")));
            saveAtUptime = uptime + PRECISION_MILLIS;
        }
    }

    private void observe() {
        long uptime = uptime();
        long offset = clock.millis() - uptime;
        boolean wasPaused = uptime() - uptime > PRECISION_MILLIS / 2;
        if (wasPaused || Math.abs(offset - offsets.get(offsets.size() - 1).millis) <= PRECISION_MILLIS) {
            return;
        }
        List<Offset> all = new ArrayList<>(offsets);
        all.add(new Offset(uptime, offset));
        if (all.size() > MAX_OFFSETS) {
            Offset oldest = all.remove(0);
            all.set(0, new Offset(oldest.sinceUptime, Math.min(oldest.millis, all.get(0).millis)));
        }
        offsets = List.copyOf(all);
        saveAtUptime = 0;
    }
}
