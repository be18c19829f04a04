package io.catamount.common.histogram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistogramTest {
    private static final List<ToLongFunction<Random>> DISTRIBUTIONS = List.of(
            random -> random.nextInt(300),
            random -> random.nextInt(10_000_000),
            random -> (long) Math.exp(9 + 2 * random.nextGaussian()),
            random -> random.nextInt(100) == 0 ? 30_000_000 : 900,
            random -> random.nextLong() >>> (1 + random.nextInt(63)));

    @Test
    void percentilesAreWithinOnePercentOfTheNearestRank() {
        for (int seed = 0; seed < 300; seed++) {
            long[] values = values(new Random(seed), seed);
            Histogram histogram = of(values);
            Arrays.sort(values);

            assertThat(histogram.count()).isEqualTo(values.length);
            for (int perMillion : new int[] {1, 500_000, 950_000, 990_000, 999_000, 999_900, 1_000_000}) {
                long exact = values[(int) (((long) values.length * perMillion + 999_999) / 1_000_000) - 1];
                assertThat(histogram.percentile(perMillion))
                        .as("seed %d, %d per million", seed, perMillion)
                        .isCloseTo(exact, within(exact / 100));
            }
        }
    }

    @Test
    void mergingInAnyOrderAndGroupingEqualsOneHistogram() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            long[] values = values(random, seed);
            List<Histogram> parts = new ArrayList<>();
            for (int from = 0; from < values.length; ) {
                int to = Math.min(values.length, from + random.nextInt(1 << random.nextInt(11)));
                parts.add(of(Arrays.copyOfRange(values, from, to)));
                from = to;
            }
            while (parts.size() > 1) {
                Histogram taken = parts.remove(random.nextInt(parts.size()));
                parts.get(random.nextInt(parts.size())).merge(taken);
            }
            assertThat(bytes(parts.get(0))).as("seed %d", seed).isEqualTo(bytes(of(values)));
        }
    }

    @Test
    void mergedHistogramsStayIndependent() {
        Histogram source = new Histogram();
        source.record(5, 3);
        Histogram target = new Histogram();
        target.merge(source);
        target.record(5, 10);
        source.record(5);

        assertThat(bytes(source)).isEqualTo(bytes(of(5, 5, 5, 5)));
        assertThat(target.count()).isEqualTo(13);
    }

    @Test
    void readsBackWhatItWrote() {
        for (int seed = 0; seed < 50; seed++) {
            Histogram written = of(values(new Random(seed), seed));
            ByteSource source = new ByteSource(bytes(written));
            Histogram read = Histogram.readFrom(source);

            assertThat(source.remaining()).isZero();
            assertThat(read.count()).isEqualTo(written.count());
            for (int perMillion = 0; perMillion <= 1_000_000; perMillion += 50_000) {
                assertThat(read.percentile(perMillion)).isEqualTo(written.percentile(perMillion));
            }
        }
    }

    @Test
    void takesExtremeValuesAndCounts() {
        assertThat(new Histogram().percentile(500_000)).isZero();
        assertThat(of(Long.MIN_VALUE, -1).percentile(1_000_000)).isZero();
        assertThat(of(Long.MAX_VALUE).percentile(1)).isGreaterThan(Long.MAX_VALUE / 100 * 99);

        Histogram huge = new Histogram();
        huge.record(1, 990_000_000_000_000L);
        huge.record(2, 10_000_000_000_000L);
        huge.record(3, 0);
        assertThat(IntStream.of(990_000, 990_001, 1_000_000).mapToObj(huge::percentile))
                .containsExactly(1L, 2L, 2L);
    }

    @Test
    void refusesBytesThatAreNoHistogram() {
        for (byte[] bytes : new byte[][] {{}, {1}, {1, 5, 0}, {-1, -1, 127}, {1, -1, 127, 1}}) {
            assertThatThrownBy(() -> Histogram.readFrom(new ByteSource(bytes))).isInstanceOf(MalformedException.class);
        }
    }

    private static long[] values(Random random, int seed) {
        ToLongFunction<Random> distribution = DISTRIBUTIONS.get(seed % DISTRIBUTIONS.size());
        return LongStream.generate(() -> distribution.applyAsLong(random))
                .limit(1 + random.nextInt(seed % 3 == 0 ? 20 : 12_000))
                .toArray();
    }

    private static Histogram of(long... values) {
        Histogram histogram = new Histogram();
        LongStream.of(values).forEach(histogram::record);
        return histogram;
    }

    private static byte[] bytes(Histogram histogram) {
        ByteSink sink = new ByteSink();
        histogram.writeTo(sink);
        return sink.toByteArray();
    }
}
