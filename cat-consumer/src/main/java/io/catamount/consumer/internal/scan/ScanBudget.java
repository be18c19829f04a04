package io.catamount.consumer.internal.scan;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** How long a scan may take, and whether its caller has gone. */
public record ScanBudget(long millis, BooleanSupplier cancelled) {
    public static ScanBudget of(Duration time) {
        return new ScanBudget(time.toMillis(), () -> false);
    }
}
