package io.catamount.demo;

import java.time.Duration;

/** When the rows of the stock table are locked. The period does not divide a day, so this hour was quiet yesterday. */
final class StockLockIncident {
    static final Duration LENGTH = Duration.ofMinutes(20);
    static final Duration PERIOD = Duration.ofMinutes(140);
    static final Duration AGE_AT_ORIGIN = Duration.ofMinutes(10);

    private StockLockIncident() {}

    static boolean isOn(Duration sinceOrigin) {
        return Math.floorMod(sinceOrigin.plus(AGE_AT_ORIGIN).toMillis(), PERIOD.toMillis()) < LENGTH.toMillis();
    }
}
