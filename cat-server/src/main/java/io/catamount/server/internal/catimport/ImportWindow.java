package io.catamount.server.internal.catimport;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.store.Resolution;
import java.time.Duration;

/** The hours that can be imported now. Safe for any thread. */
public record ImportWindow(RetentionPolicy policy, RetentionClock time, RetentionWatermarks watermarks, Clock clock) {
    long fromMillis() {
        return oldestHour(Resolution.HOUR, policy.reports());
    }

    /** Earlier hours are kept without their minutes. */
    long minutesFromMillis() {
        return oldestHour(Resolution.MINUTE, policy.minutes());
    }

    long toMillis() {
        return ImportedHour.firstUnfinished(clock.millis());
    }

    private long oldestHour(Resolution resolution, Duration retention) {
        return Math.max(
                Resolution.HOUR.floor(time.cutoffMillis(retention)),
                Resolution.HOUR.ceil(Math.max(0, watermarks.of(resolution))));
    }
}
