package io.catamount.otlp.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.histogram.BucketCounts;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class CumulativeSeriesTest {
    private static final long START_NANOS = 1_800_000_000_000_000_000L;
    private static final long MINUTE_NANOS = 60_000_000_000L;
    private static final long SERIES = 7;

    @Test
    void aTotalThatTheFirstReleaseLoggedIsTheBaselineOfTheNext() {
        BlockBuilder old = new BlockBuilder();
        for (long word : new long[] {12_345, SERIES, START_NANOS, START_NANOS + MINUTE_NANOS, 300}) {
            old.totals().writeLong(word);
        }
        old.totals().writeDouble(300);
        CumulativeSeries totals = new CumulativeSeries(1 << 20);
        totals.accept(old.seal(), (START_NANOS + MINUTE_NANOS) / 1_000_000, true);

        DataPoint next = new DataPoint(
                DataPoint.Shape.COUNTER,
                true,
                new TreeMap<>(),
                START_NANOS,
                START_NANOS + 2 * MINUTE_NANOS,
                400,
                400,
                Double.NaN,
                Double.NaN,
                new BucketCounts());

        assertThat(totals.new DeltaCalculator(new BlockBuilder())
                        .deltaOf(next, 999, SERIES)
                        .count())
                .isEqualTo(100);
    }
}
