package io.catamount.common.histogram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.catamount.common.bytes.ByteSource;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketCountsTest {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void theTruePercentileAndTheEstimateLieWithinTheBoundsWhateverTheLayouts(long seed) {
        Random random = new Random(seed);
        double[] values = random.doubles(3_000)
                .map(share -> 2_000 * share * share)
                .sorted()
                .toArray();
        BucketCounts all = new BucketCounts();
        for (double value : values) {
            double width = 1 + 2 * random.nextInt(4);
            BucketCounts one = new BucketCounts();
            one.add(Math.floor(value / width) * width, Math.floor(value / width) * width + width, 1);
            all.merge(BucketCounts.readFrom(new ByteSource(one.toBytes())));
        }

        assertThat(all.count()).isEqualTo(values.length);
        for (int rank : new int[] {500_000, 950_000, 999_000}) {
            assertThat(values[(int) ((long) values.length * rank / 1_000_000) - 1])
                    .isBetween(all.lowest(rank), all.highest(rank));
            assertThat(all.percentile(rank, Double.NaN, Double.NaN)).isBetween(all.lowest(rank), all.highest(rank));
        }
    }

    @Test
    void anOpenBucketGivesItsFiniteBoundUnlessTheMaximumIsKnown() {
        BucketCounts counts = new BucketCounts();
        counts.add(-INFINITY, 10, 50);
        counts.add(10, INFINITY, 50);

        assertThat(counts.percentile(250_000, Double.NaN, Double.NaN)).isCloseTo(5, within(1e-6));
        assertThat(counts.percentile(750_000, Double.NaN, Double.NaN)).isEqualTo(10);
        assertThat(counts.percentile(750_000, 1, 30)).isCloseTo(20, within(1e-6));
    }

    @Test
    void aLaterTotalMayHaveWiderBucketsButNoLowerCounts() {
        BucketCounts fine = new BucketCounts();
        fine.add(1, 2, 3);
        fine.add(2, 4, 4);
        BucketCounts wide = new BucketCounts();
        wide.add(1, 4, 9);

        assertThat(wide.since(fine).count()).isEqualTo(2);
        assertThat(fine.since(wide)).isNull();
    }
}
