package io.catamount.consumer.internal.retention;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what is too old, and keeps the data under the disk cap. Call {@link #sweep} about once a second.
 *
 * <p>At the cap, ordinary traces go first, oldest first. Notable traces may take a quarter of the cap, and reports half;
 * past that their oldest go too, minutes before hours. The last two hours of reports stay, unless they alone would break the
 * cap: new slices are then kept narrow, and only the latest minutes are kept.
 *
 * <p>The cap is never more than the room on the disk. Traces follow that at once. Reports follow the size of the disk, but the
 * room that others leave only once it has been short for a day: whoever fills the disk may well empty it again.
 */
public final class RetentionEnforcer {
    private static final Logger LOG = LoggerFactory.getLogger(RetentionEnforcer.class);

    /** Room is made well before the cap, so that intake seldom has to wait for it. */
    private static final double TARGET_SHARE = 0.8;

    private static final double WRITABLE_SHARE = 0.9;

    /** Above this share of the cap, reports are cut down without waiting for merges. */
    private static final double URGENT_SHARE = 0.7;

    /** What alerts need at the least. */
    private static final Duration LAST_MINUTES = Duration.ofMinutes(10);

    private static final long SWELLING_NANOS = TimeUnit.MINUTES.toNanos(10);

    private static final long SHORTAGE_NANOS = TimeUnit.DAYS.toNanos(1);

    /** What retention needs of the analyzers that read the log. */
    public interface Analyzers {
        /** Asks for a checkpoint, which releases segments of the log. It does not wait. */
        void checkpointSoon();

        /** Has the reports that are stored from now on keep few keys, or all again. */
        void narrowReports(boolean narrow);

        /** The ids of the traces that one hour of a domain's reports link to. */
        Set<String> linkedTraces(String domain, long hourMillis);
    }

    private final FileMessageLog log;
    private final Supplier<DiskSpace> disk;
    private final Store store;
    private final RetentionWatermarks watermarks;
    private final Analyzers analyzers;
    private final RetentionPolicy policy;
    private final Clock clock;
    private final RetentionClock time;
    private long storeBytes;
    private long lastSmallNanos;
    private long largestDiskBytes;
    private long dayBeganNanos;
    private long highestCapToday;
    private long highestCapYesterday = Long.MAX_VALUE;
    private volatile @Nullable String notice;
    private volatile boolean narrow;

    public RetentionEnforcer(
            FileMessageLog log,
            Store store,
            RetentionWatermarks watermarks,
            Analyzers analyzers,
            RetentionPolicy policy,
            Supplier<DiskSpace> disk,
            RetentionClock time,
            Clock clock) {
        this.log = log;
        this.store = store;
        this.watermarks = watermarks;
        this.analyzers = analyzers;
        this.policy = policy;
        this.clock = clock;
        this.time = time;
        this.disk = disk;
        this.lastSmallNanos = clock.nanos();
        this.dayBeganNanos = lastSmallNanos;
    }

    public synchronized void sweep() throws IOException {
        log.expireBefore(time.cutoffMillis(policy.traces()));
        DiskSpace space = disk.get();
        storeBytes = store.diskBytes();
        long cap = space.cap(policy.diskCapBytes(), log.diskBytes() + storeBytes);
        trimTraces(cap);
        if (policy.expireReports(watermarks, time)) {
            storeBytes = store.diskBytes();
        }
        // On a pool such as ZFS, the size shrinks with what others take.
        largestDiskBytes = Math.max(largestDiskBytes, space.totalBytes());
        long reportCap = Math.min(largestDiskBytes, lastingCap(cap));
        notice = cap < reportCap && storeBytes > cap / 2 && storeBytes <= reportCap / 2
                ? "The disk has room for only " + (cap >> 20)
                        + " MB, and reports take over half of that. If it stays so for a day, the oldest are removed."
                : null;
        trimReports(reportCap);
    }

    private void trimReports(long cap) {
        boolean urgent = (double) storeBytes > (double) cap * URGENT_SHARE;
        boolean dropped = (reportsAreTooLarge(cap) || urgent)
                && (dropOldestHour(Resolution.MINUTE) || dropOldestHour(Resolution.HOUR));
        narrow = (urgent && !dropped) || (narrow && storeBytes > cap / 3);
        analyzers.narrowReports(narrow);
        if (urgent && !dropped) {
            watermarks.expire(Resolution.MINUTE, Resolution.MINUTE.floor(time.cutoffMillis(LAST_MINUTES)));
        }
    }

    /** Warns of reports that will go unless somebody makes room. */
    public Optional<String> notice() {
        return narrow
                ? Optional.of(
                        "The latest reports alone nearly fill the disk cap, so they keep few rows and few minutes. Raise disk-cap.")
                : Optional.ofNullable(notice);
    }

    /** The highest cap of the last day or two. */
    private long lastingCap(long cap) {
        if (clock.nanos() - dayBeganNanos >= SHORTAGE_NANOS) {
            dayBeganNanos = clock.nanos();
            highestCapYesterday = highestCapToday;
            highestCapToday = 0;
        }
        highestCapToday = Math.max(highestCapToday, cap);
        return Math.min(policy.diskCapBytes(), Math.max(highestCapToday, highestCapYesterday));
    }

    /** Parts that wait to be merged, and the journal, swell the store for a while. History must not pay for that. */
    private boolean reportsAreTooLarge(long cap) {
        if (storeBytes <= cap / 2) {
            lastSmallNanos = clock.nanos();
        }
        return storeBytes > cap / 2 && clock.nanos() - lastSmallNanos >= SWELLING_NANOS;
    }

    private void trimTraces(long cap) throws IOException {
        log.resizeSegments(policy.segmentBytes(cap));
        if (log.unreleasedBytes() > cap / 3) {
            analyzers.checkpointSoon();
        }
        while (true) {
            long writable = (long) ((double) cap * WRITABLE_SHARE) - storeBytes;
            log.limitDiskBytes(writable);
            if (log.diskBytes() + storeBytes <= (long) ((double) cap * TARGET_SHARE)) {
                return;
            }
            boolean removed = log.keptBytes() > cap / 4
                    ? log.dropOldestKept()
                    : log.thinOldest(new NotableTrees(analyzers, policy.slowTrace()));
            // On a full disk reports may take more than their half, and notable traces then give way to intake.
            if (!removed && !(cap < policy.diskCapBytes() && log.diskBytes() > writable && log.dropOldestKept())) {
                // What remains is held by analyzers that have not saved it.
                analyzers.checkpointSoon();
                return;
            }
            // Thinning takes a while, in which checkpoints go on.
            storeBytes = store.diskBytes();
        }
    }

    private boolean dropOldestHour(Resolution resolution) {
        long latest = Resolution.HOUR.floor(time.cutoffMillis(Duration.ofHours(1)));
        long before = Resolution.HOUR.floor(store.oldest(resolution).orElse(latest)) + Resolution.HOUR.millis();
        if (before > latest) {
            return false;
        }
        LOG.warn(
                "Reports take over half of the disk cap: removing those by the {} before {}",
                resolution.name().toLowerCase(Locale.ROOT),
                Instant.ofEpochMilli(before));
        return watermarks.expire(resolution, before);
    }
}
