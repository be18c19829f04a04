package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.MINUTE;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static io.catamount.analyzers.engine.Rig.call;
import static io.catamount.analyzers.engine.Rig.count;
import static io.catamount.analyzers.engine.Rig.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.message.MessageTree;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.Resolution;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    @TempDir
    Path directory;

    @Test
    void tracesGoFirstThenMinutesThenHoursAndTheAnswerSaysSo() throws Exception {
        try (Rig rig = new Rig(directory).start()) {
            rig.send(rig.urls("/a", 5));
            rig.restart();
            rig.checkpoint();
            Supplier<ReportResult> minute =
                    () -> rig.transactions("shop", TEN_O_CLOCK + 30 * MINUTE, TEN_O_CLOCK + 31 * MINUTE, Map.of());

            sweepAfter(rig, Duration.ofHours(23));
            assertThat(rig.log.find("shop-0", 1)).hasSize(1);

            sweepAfter(rig, Duration.ofHours(2));
            assertThat(rig.log.find("shop-0", 1)).isEmpty();
            assertThat(count(minute.get())).isEqualTo(5);
            assertThat(minute.get().caveats()).isEmpty();

            sweepAfter(rig, Duration.ofDays(1));
            assertThat(count(minute.get())).isEqualTo(5);
            assertThat(minute.get().toMillis()).isEqualTo(TEN_O_CLOCK + HOUR);
            assertThat(reasons(minute.get())).containsExactly(Caveat.Reason.WIDENED);

            sweepAfter(rig, Duration.ofDays(3));
            rig.restart();
            assertThat(count(minute.get())).isZero();
            assertThat(reasons(minute.get())).contains(Caveat.Reason.EXPIRED);
            assertThat(rig.consumer.reports().domains()).isEmpty();
        }
    }

    @Test
    void atTheCapFailedSlowAndLinkedTracesOutliveOrdinaryOnes() throws Exception {
        long cap = 8 << 20;
        try (Rig rig = new Rig(directory)) {
            Duration day = Duration.ofDays(1);
            rig.retention = new RetentionPolicy(day, day, day, cap, Duration.ofSeconds(1));
            rig.start();
            long now = rig.clock.millis();
            MessageTree ordinary = rig.urls("/a", 1).get(0);
            MessageTree failed = rig.tree(
                    "shop",
                    "h",
                    call("URL", "/a", now)
                            .child(call("SQL", "q", now).status("x").build()));
            MessageTree slow = rig.tree("shop", "h", call("URL", "/a", now).durationMicros(1_000_000));
            MessageTree linked = rig.urls("/rare", 1).get(0);
            // This one takes over the links to the failed and the slow one.
            MessageTree worse = rig.tree(
                    "shop",
                    "h",
                    call("URL", "/a", now)
                            .durationMicros(2_000_000)
                            .child(call("SQL", "q", now).status("x").build()));
            rig.send(List.of(ordinary, failed, slow, linked, worse));
            Random random = new Random(1);
            for (int round = 0; round < 30; round++) {
                rig.send(Stream.generate(() ->
                                rig.tree("shop", "h", call("URL", "/a", now).data(noise(random))))
                        .limit(100)
                        .toList());
                rig.checkpoint();
                rig.keeper.sweep();
                assertThat(rig.log.diskBytes() + rig.store.diskBytes()).isLessThan(cap);
            }
            assertThat(rig.log.find(ordinary.id(), 1)).isEmpty();
            for (MessageTree notable : List.of(failed, slow, linked)) {
                assertThat(rig.log.find(notable.id(), 1)).as(notable.id()).hasSize(1);
            }
            assertThat(count(rig.urlRows())).isEqualTo(3_005);
        }
    }

    @Test
    void oldReportsGoOnlyOnceTheStoreHasStayedOverHalfOfTheCap() throws Exception {
        try (Rig rig = new Rig(directory)) {
            Duration day = Duration.ofDays(1);
            rig.retention = new RetentionPolicy(day, day, day, 3 << 20, day);
            rig.start().send(List.of(rig.tree("shop", "h", call("URL", "/a", TEN_O_CLOCK - 5 * HOUR))));
            rig.checkpoint();
            rig.store.put("ballast", "key", "x".repeat((int) ((3 << 20) * 0.6 - rig.store.diskBytes())));

            sweepAfter(rig, Duration.ofMinutes(9));
            assertThat(rig.store.oldest(Resolution.MINUTE)).hasValue(TEN_O_CLOCK - 5 * HOUR);
            sweepAfter(rig, Duration.ofMinutes(1));
            assertThat(rig.store.oldest(Resolution.MINUTE).orElseThrow()).isGreaterThan(TEN_O_CLOCK);
            assertThat(rig.store.oldest(Resolution.HOUR)).hasValue(TEN_O_CLOCK - 5 * HOUR);
        }
    }

    @Test
    void theLatestReportsAloneKeepToTheCapAndTheirTotalsStayExact() throws Exception {
        try (Rig rig = new Rig(directory)) {
            long cap = 12 << 20;
            Duration day = Duration.ofDays(1);
            rig.retention = new RetentionPolicy(day, day, day, cap, day);
            rig.start();
            Random random = new Random(1);
            long began = rig.clock.millis();
            for (int minute = 0; minute < 25; minute++) {
                rig.send(Stream.generate(() ->
                                rig.tree("shop", "h", call("URL", noise(random).substring(0, 900), rig.clock.millis())))
                        .limit(300)
                        .toList());
                rig.checkpoint();
                rig.consumer.compact();
                sweepAfter(rig, Duration.ofMinutes(1));
                assertThat(rig.store.diskBytes() + rig.log.diskBytes())
                        .as("minute %d", minute)
                        .isLessThan(cap);
            }

            assertThat(rig.keeper.notice()).get().asString().contains("Raise disk-cap");
            assertThat(count(rig.urlRows())).isEqualTo(25 * 300);
            assertThat(reasons(rig.urlRows())).contains(Caveat.Reason.CAPPED);
            ReportResult latest = rig.transactions("shop", began + 20 * MINUTE, began + 25 * MINUTE, Map.of());
            assertThat(count(latest)).isEqualTo(5 * 300);
            assertThat(latest.caveats()).isEmpty();
            ReportResult widened = rig.transactions("shop", began, began + 25 * MINUTE, Map.of());
            assertThat(count(widened)).isEqualTo(25 * 300);
            assertThat(reasons(widened)).containsExactly(Caveat.Reason.WIDENED);
        }
    }

    private static void sweepAfter(Rig rig, Duration time) throws IOException {
        rig.clock.advance(time);
        rig.keeper.sweep();
    }

    private static String noise(Random random) {
        byte[] bytes = new byte[4_000];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    @Test
    void aLeapOfTheClockRemovesNothingBeforeItsTime() throws Exception {
        try (Rig rig = new Rig(directory).start()) {
            rig.send(rig.urls("/", 1));
            rig.checkpoint();
            rig.clock.set(rig.clock.millis() + Duration.ofDays(365).toMillis());
            sweepAfter(rig, Duration.ofDays(4));
            assertThat(rig.store.oldest(Resolution.HOUR)).isPresent();

            sweepAfter(rig, Duration.ofDays(2));
            assertThat(rig.store.oldest(Resolution.HOUR)).isEmpty();
        }
    }
}
