package io.catamount.common.window;

import static io.catamount.common.window.MetricEvent.OCCUPIED_PASS;
import static io.catamount.common.window.MetricEvent.PASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.Clock;
import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArrayMetricTest {
    private static final long START = 1_800_000_000_000L;
    private static final int THREADS = 4;

    private final ManualClock clock = new ManualClock(START);

    @Test
    void aTimeFallsInTheBucketThatStartsAtAMultipleOfTheLength() {
        LeapArray<Object> ring = new LeapArray<>(5, 200, Object::new);
        WindowWrap<Object> bucket = ring.currentWindow(888);

        assertThat(bucket.startMillis()).isEqualTo(800);
        assertThat(ring.currentWindow(999)).isSameAs(bucket);
        assertThat(ring.valueAt(1_800)).isNull();
        assertThat(ring.currentWindow(1_800).value()).isNotSameAs(bucket.value());
        assertThat(bucket.startMillis()).isEqualTo(800);
        assertThat(ring.valueAt(800)).isNull();
    }

    @Test
    void aWriterThatWasHeldUpForAWholeTurnStillCounts() {
        ArrayMetric metric = new ArrayMetric(2, 1_000, clock);
        pass(1_000);
        metric.add(PASS, 1);

        metric.bucketAt(START).add(PASS, 1);

        assertThat(metric.sum(PASS)).isEqualTo(2);
    }

    @Test
    void noCountIsLostWhileThreadsRaceToReplaceBuckets() {
        ArrayMetric metric = new ArrayMetric(1, 1, 4_000, clock);
        for (int i = 0; i < 4_000; i++) {
            metric.add(PASS, 1_000_000);
            pass(1);
        }

        race(thread -> {
            for (int i = 0; i < 200_000; i++) {
                metric.add(PASS, 1);
                if (i % 250 == 0) {
                    pass(1);
                }
            }
        });

        MetricBucket total = new MetricBucket();
        metric.collect(START + 4_000, START + 8_000, total);
        assertThat(total.get(PASS)).isEqualTo(THREADS * 200_000);
    }

    @Test
    void aTotalCanOutgrowAnInt() {
        MetricBucket bucket = new MetricBucket();
        for (MetricEvent event : MetricEvent.values()) {
            bucket.add(event, Integer.MAX_VALUE);
            bucket.add(event, Integer.MAX_VALUE);
            assertThat(bucket.get(event)).isEqualTo(2L * Integer.MAX_VALUE);
        }
    }

    @Test
    void theShortestDurationSurvivesARace() {
        MetricBucket[] buckets =
                IntStream.range(0, 100_000).mapToObj(i -> new MetricBucket()).toArray(MetricBucket[]::new);

        race(thread -> {
            for (MetricBucket bucket : buckets) {
                bucket.addCompleted(1, 7 + thread, 7 + thread);
            }
        });

        assertThat(buckets).allMatch(bucket -> bucket.minRtMicros() == 7 && bucket.get(MetricEvent.SUCCESS) == THREADS);
    }

    @Test
    void aBucketExpiresWhenItIsExactlyAnIntervalOld() {
        ArrayMetric metric = new ArrayMetric(2, 1_000, 60, clock);
        metric.add(PASS, 1);

        pass(999);
        assertThat(metric.sum(PASS)).isEqualTo(1);
        pass(1);
        assertThat(metric.sum(PASS)).isZero();
    }

    @Test
    void aShortStepBackIsWaitedOut() {
        Clock windows = WindowClock.of(clock);
        windows.millis();

        clock.set(START - 700);
        assertThat(windows.millis()).isEqualTo(START);
        pass(800);
        assertThat(windows.millis()).isEqualTo(START + 100);
    }

    @Test
    void afterALongStepBackTheWindowStillSlidesAndLaterRejoinsTheWall() {
        ArrayMetric metric = new ArrayMetric(10, 1_000, clock);
        assertThat(metric.tryPass(5, 5)).isTrue();

        clock.set(START - 3_600_000);
        assertThat(metric.tryPass(1, 5)).isFalse();
        pass(1_000);
        assertThat(metric.tryPass(5, 5)).isTrue();

        clock.set(START + 2_000);
        assertThat(metric.clock().millis()).isEqualTo(START + 2_000);
    }

    @Test
    void racingCallersNeverOvershootALimit() {
        ArrayMetric metric = new ArrayMetric(10, 1_000, clock);
        for (int round = 0; round < 20; round++) {
            AtomicLong admitted = new AtomicLong();
            race(thread -> {
                for (int i = 0; i < 2_000; i++) {
                    admitted.addAndGet(metric.tryPass(1, 5_000) ? 1 : 0);
                }
            });
            assertThat(admitted).hasValue(5_000);
            pass(1_000);
        }
    }

    @Test
    void fineBucketsKeepALimitFromPassingTwiceInHalfASecond() {
        ArrayMetric coarse = new ArrayMetric(2, 1_000, clock);
        ArrayMetric fine = new ArrayMetric(20, 1_000, clock);
        pass(499);
        assertThat(coarse.tryPass(100, 100) && fine.tryPass(100, 100)).isTrue();

        pass(501);

        assertThat(coarse.tryPass(100, 100)).isTrue();
        assertThat(fine.tryPass(1, 100)).isFalse();
    }

    @Test
    void borrowedPassesWaitForTheirBucketAndThenCountInIt() {
        ArrayMetric metric = new ArrayMetric(10, 1_000, clock);
        assertThat(metric.tryBorrow(10, 10, 500)).isZero();
        assertThat(metric.tryBorrow(4, 10, 500)).isEqualTo(ArrayMetric.REFUSED);

        pass(730);
        assertThat(metric.tryBorrow(4, 10, 500)).isEqualTo(270);
        assertThat(metric.tryBorrow(7, 10, 500)).isEqualTo(ArrayMetric.REFUSED);
        assertThat(metric.waiting(clock.millis())).isEqualTo(4);
        assertThat(metric.sum(OCCUPIED_PASS)).isEqualTo(4);

        pass(270);
        assertThat(metric.waiting(clock.millis())).isZero();
        assertThat(metric.sum(PASS)).isEqualTo(4);
    }

    @Test
    void noWindowEverHoldsMoreThanTheLimitHoweverCallsBorrow() {
        Random random = new Random(4);
        ArrayMetric metric = new ArrayMetric(10, 1_000, clock);
        List<Long> buckets = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) {
            pass(random.nextInt(40));
            long wait = metric.tryBorrow(1, 20, random.nextInt(1_500));
            if (wait != ArrayMetric.REFUSED) {
                buckets.add((clock.millis() + wait) / 100);
            }
        }
        buckets.sort(null);

        assertThat(buckets).hasSizeGreaterThan(1_500);
        assertThat(IntStream.range(20, buckets.size())).allMatch(i -> buckets.get(i) - buckets.get(i - 20) >= 10);
    }

    @Test
    void impossibleShapesAndBookingsAreRefusedByName() {
        assertThatThrownBy(() -> new ArrayMetric(3, 1_000, clock)).hasMessageContaining("3 equal buckets");
        assertThatThrownBy(() -> new ArrayMetric(2, 0, clock)).hasMessageContaining("of 0 ms");
        assertThatThrownBy(() -> new ArrayMetric(2, 1_000, clock).book(START + 5_000, 1))
                .hasMessageContaining("5000 ms ahead");
    }

    private void pass(long millis) {
        clock.advance(Duration.ofMillis(millis));
    }

    private static void race(IntConsumer work) {
        IntStream.range(0, THREADS)
                .mapToObj(thread ->
                        CompletableFuture.runAsync(() -> work.accept(thread), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
