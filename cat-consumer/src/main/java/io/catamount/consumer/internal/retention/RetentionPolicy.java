package io.catamount.consumer.internal.retention;

import io.catamount.consumer.store.Resolution;
import java.time.Duration;

/**
 * How long things are kept, and in how much disk.
 *
 * @param minutes for reports by the minute
 * @param reports for reports by the hour; also how late a tree may be
 * @param slowTrace a trace whose root took this long outlives ordinary ones when the disk cap is reached
 */
public record RetentionPolicy(
        Duration traces, Duration minutes, Duration reports, long diskCapBytes, Duration slowTrace) {
    public static final long LEAST_DISK_CAP_BYTES = 16 << 20;

    /** Longer than reports can be kept, and so as far as a query for all time has to go. */
    public static final long LONGEST_MILLIS = Duration.ofDays(3_660).toMillis();

    public static RetentionPolicy standard(long diskCapBytes) {
        return new RetentionPolicy(
                Duration.ofDays(7), Duration.ofDays(14), Duration.ofDays(90), diskCapBytes, Duration.ofSeconds(1));
    }

    /** False if nothing was old enough. */
    public boolean expireReports(RetentionWatermarks watermarks, RetentionClock time) {
        boolean removed = watermarks.expire(Resolution.MINUTE, Resolution.HOUR.floor(time.cutoffMillis(minutes)));
        return watermarks.expire(Resolution.HOUR, Resolution.HOUR.floor(time.cutoffMillis(reports))) || removed;
    }

    /** Small enough beside the cap that removing one segment is a small step. */
    public long segmentBytes() {
        return segmentBytes(diskCapBytes);
    }

    /** The same on a disk that has only this much room. */
    public long segmentBytes(long roomBytes) {
        return Math.min(64 << 20, Math.min(diskCapBytes, Math.max(roomBytes, LEAST_DISK_CAP_BYTES)) / 20);
    }
}
