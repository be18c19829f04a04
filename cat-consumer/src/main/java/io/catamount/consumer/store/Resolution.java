package io.catamount.consumer.store;

/** How much time one slice of a report covers. Slices start at multiples of it. */
public enum Resolution {
    MINUTE(60_000),
    HOUR(3_600_000),
    /** A day of UTC. */
    DAY(86_400_000);

    private final long millis;

    Resolution(long millis) {
        this.millis = millis;
    }

    public long millis() {
        return millis;
    }

    public long floor(long epochMillis) {
        return epochMillis - Math.floorMod(epochMillis, millis);
    }

    public long ceil(long epochMillis) {
        return floor(epochMillis + millis - 1);
    }
}
