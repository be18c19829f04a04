package io.catamount.analyzers.internal.business;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a metric's values are. */
enum MetricKind {
    COUNTER(1),
    GAUGE(2),
    /** In milliseconds. */
    TIMER(4),
    /** Amounts, such as the prices of orders. */
    SUM(8),
    /** A total that can fall, and that adds up over instances. */
    UPDOWN(16);

    private final int bit;

    MetricKind(int bit) {
        this.bit = bit;
    }

    /** Stands for this kind in a stored set of kinds. */
    int bit() {
        return bit;
    }

    /** The API's word for a set of kinds. */
    static @Nullable String describe(int bits) {
        if (bits == (GAUGE.bit | UPDOWN.bit)) {
            // Format 1 has up-down counters as gauges.
            return "gauge";
        }
        for (MetricKind kind : values()) {
            if (kind.bit == bits) {
                return kind.name().toLowerCase(Locale.ROOT);
            }
        }
        return bits == 0 ? null : "mixed";
    }
}
