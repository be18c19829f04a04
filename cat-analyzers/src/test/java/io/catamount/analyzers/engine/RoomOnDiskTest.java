package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static io.catamount.analyzers.engine.Rig.call;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.store.Resolution;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retention when the disk has less room than the cap. */
class RoomOnDiskTest {
    private static final long OLDEST = TEN_O_CLOCK - 5 * HOUR;

    @TempDir
    Path directory;

    private Rig withHistory() throws IOException {
        Rig rig = new Rig(directory);
        Duration month = Duration.ofDays(30);
        rig.retention = new RetentionPolicy(month, month, month, 1L << 30, month);
        rig.start().send(List.of(rig.tree("shop", "h", call("URL", "/a", OLDEST))));
        rig.checkpoint();
        rig.store.put("ballast", "key", "x".repeat(1 << 20));
        return rig;
    }

    @Test
    void aNeighbourThatFillsTheDiskCostsReportsOnlyAfterADayOfWarning() throws Exception {
        try (Rig rig = withHistory()) {
            for (int spike = 0; spike < 3; spike++) {
                rig.disk = () -> new DiskSpace(0, 1L << 40);
                sweepForHours(rig, 23);
                assertThat(rig.keeper.notice()).get().asString().contains("the oldest are removed");
                rig.disk = () -> new DiskSpace(1L << 39, 1L << 40);
                sweepForHours(rig, 1);
                assertThat(rig.keeper.notice()).isEmpty();
            }
            assertThat(rig.store.oldest(Resolution.MINUTE)).hasValue(OLDEST);

            rig.disk = () -> new DiskSpace(0, 1L << 40);
            sweepForHours(rig, 49);
            assertThat(rig.store.oldest(Resolution.MINUTE).orElse(Long.MAX_VALUE))
                    .isGreaterThan(OLDEST);
        }
    }

    @Test
    void reportsTakeNoMoreThanHalfOfASmallDisk() throws Exception {
        try (Rig rig = withHistory()) {
            rig.disk = () -> new DiskSpace(1 << 19, 2 << 20);
            sweepForHours(rig, 1);

            assertThat(rig.store.oldest(Resolution.MINUTE).orElseThrow()).isGreaterThan(OLDEST);
            assertThat(rig.store.oldest(Resolution.HOUR)).hasValue(OLDEST);
        }
    }

    @Test
    void tracesMakeRoomAtOnceWhenANeighbourFillsTheDisk() throws Exception {
        try (Rig rig = new Rig(directory).start()) {
            rig.send(rig.urls("/a", 5));
            rig.restart();
            rig.checkpoint();
            rig.keeper.sweep();
            assertThat(rig.log.expiredBeforeMillis()).isEmpty();

            rig.disk = () -> new DiskSpace(0, 1L << 40);
            rig.keeper.sweep();
            assertThat(rig.log.expiredBeforeMillis()).isPresent();
            assertThat(Rig.count(rig.urlRows())).isEqualTo(5);
        }
    }

    private static void sweepForHours(Rig rig, int hours) throws IOException {
        for (int hour = 0; hour < hours; hour++) {
            rig.clock.advance(Duration.ofHours(1));
            rig.keeper.sweep();
        }
    }
}
