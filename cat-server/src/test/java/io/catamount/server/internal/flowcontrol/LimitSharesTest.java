package io.catamount.server.internal.flowcontrol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LimitSharesTest {
    @Test
    void theyAddUpToTheLimitStarveNobodyAndAreWithinACallOfTheirDue() {
        Random random = new Random(8);
        for (int round = 0; round < 2_000; round++) {
            double[] demands = random.doubles(1 + random.nextInt(40))
                    .map(draw -> draw < 0.3 ? 0 : 1_000 * draw)
                    .toArray();
            long limit = 1L + random.nextInt(round % 2 == 0 ? 50 : 100_000);
            double total = Arrays.stream(demands).sum();

            long[] shares = LimitShares.split(limit, demands);

            assertThat(Arrays.stream(shares).sum()).isEqualTo(Math.max(limit, demands.length));
            for (int i = 0; i < shares.length; i++) {
                double weight = total == 0 ? 1.0 / shares.length : 0.1 / shares.length + 0.9 * demands[i] / total;
                assertThat((double) shares[i])
                        .isPositive()
                        .isCloseTo(1 + weight * (double) Math.max(0, limit - shares.length), within(1.0));
            }
        }
    }

    @Test
    void aLimitOfNoneStaysNone() {
        assertThat(LimitShares.split(0, new double[] {5, 0})).containsExactly(0, 0);
    }
}
