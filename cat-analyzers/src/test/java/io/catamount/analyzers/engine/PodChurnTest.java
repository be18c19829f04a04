package io.catamount.analyzers.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.report.ReportResult;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Pods that are renamed every three minutes, for a week with {@code --long}. It prints each day's heap and query times. */
class PodChurnTest {
    private static final boolean LONG = Boolean.getBoolean("catamount.long");
    private static final Duration LIFE = Duration.ofMinutes(LONG ? 3 : 360);
    private static final int PODS = 4;
    private static final int NAMES = 20;

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void theHeapStaysLevelAndEveryCallIsCounted(@TempDir Path directory) throws Exception {
        Duration week = Duration.ofDays(8);
        try (Rig rig = new Rig(directory)) {
            rig.analyzers = BuiltInAnalyzers.all(received -> SlowThresholds.DEFAULT);
            rig.retention =
                    new RetentionPolicy(Duration.ofHours(1), Duration.ofDays(1), week, 1L << 30, Duration.ofSeconds(1));
            rig.start();
            List<Long> heaps = new ArrayList<>();
            long lives = 0;
            for (int day = 1; day <= (LONG ? 7 : 3); day++) {
                for (; lives < day * Duration.ofDays(1).dividedBy(LIFE); lives++) {
                    live(rig, lives);
                }
                System.gc();
                heaps.add(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
                System.out.printf(
                        "Day %d: heap %d MB, an hour %d ms, a day %d ms, the week %d ms%n",
                        day,
                        heaps.get(day - 1) >> 20,
                        millisOf(rig, Duration.ofHours(1)),
                        millisOf(rig, Duration.ofDays(1)),
                        millisOf(rig, week));
            }
            assertThat(Rig.count(namesOver(rig, week))).isEqualTo(lives * PODS * NAMES);
            assertThat(heaps.get(heaps.size() - 1)).isLessThan(heaps.get(1) + (24 << 20));
        }
    }

    private static void live(Rig rig, long life) throws IOException {
        rig.send(IntStream.range(0, PODS * NAMES)
                .mapToObj(call -> rig.tree(
                        "shop",
                        "pod-" + life + "-" + call % PODS,
                        Rig.call("URL", "/page" + call / PODS, rig.clock.millis())))
                .toList());
        rig.checkpoint();
        rig.clock.advance(LIFE);
        rig.consumer.tick();
        if (life % 4 == 3) {
            rig.consumer.compact();
            rig.keeper.sweep();
            rig.reads.clear();
        }
    }

    private static ReportResult namesOver(Rig rig, Duration range) {
        return rig.transactions(
                "shop", rig.clock.millis() - range.toMillis(), rig.clock.millis(), Map.of("type", "URL"));
    }

    private static long millisOf(Rig rig, Duration range) {
        long start = System.nanoTime();
        namesOver(rig, range);
        return (System.nanoTime() - start) / 1_000_000;
    }
}
