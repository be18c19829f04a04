package io.catamount.analyzers.engine;

import static io.catamount.analyzers.engine.Rig.HOUR;
import static io.catamount.analyzers.engine.Rig.MINUTE;
import static io.catamount.analyzers.engine.Rig.TEN_O_CLOCK;
import static io.catamount.analyzers.engine.Rig.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Roll-ups and the cache spare a query its reads, and never change its answer. */
class StoredHistoryTest {
    private static final long DAY = 24 * HOUR;
    private static final long TODAY = TEN_O_CLOCK - 10 * HOUR;
    private static final long FIRST_DAY = TODAY - 2 * DAY;

    private Rig rig;

    /** Two calls in each hour of the two days before today. */
    @BeforeEach
    void storeTwoDays(@TempDir Path directory) throws IOException {
        rig = new Rig(directory).start();
        rig.send(IntStream.range(0, 96)
                .mapToObj(i -> rig.tree(
                        "shop",
                        "h" + i % 2,
                        Rig.call("URL", "/n" + i % 5, FIRST_DAY + i * 30L * MINUTE)
                                .durationMicros(1_000L * (i + 1))
                                .status(i % 8 == 0 ? "ERROR" : "0")))
                .toList());
        rig.checkpoint();
    }

    @AfterEach
    void stop() throws Exception {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"type", "name", "host", "name,host"})
    void wholeDaysComeFromTheirRollUpsAndEqualTheirHours(String by) {
        ReportQuery query = bothDays().withRowsFor(List.of(by.split(","))).inDetail();
        ReportResult fromHours = ask(query);
        assertThat(resolutionsRead()).as("no day is rolled up yet").contains(Resolution.HOUR);

        rig.consumer.compact();
        ReportResult fromDays = ask(query);

        assertThat(resolutionsRead()).containsExactly(Resolution.DAY, Resolution.DAY);
        assertThat(fromDays).isEqualTo(fromHours);
        assertThat(fromDays.total())
                .containsEntry("count", 96L)
                .containsEntry("failures", 12L)
                .containsEntry("sumMs", 96 * 97 / 2.0);
    }

    @Test
    void theEndsOfARangeComeFromHoursAndMinutes() {
        rig.consumer.compact();

        assertThat(count(ask(new ReportQuery("shop", FIRST_DAY + 90 * MINUTE, TODAY, Map.of()))))
                .isEqualTo(93);
        assertThat(resolutionsRead()).containsExactly(Resolution.MINUTE, Resolution.HOUR, Resolution.DAY);
    }

    @Test
    void aLateTreeShowsAtEveryStageThoughItsDayWasCachedAndRolledUp() {
        rig.consumer.compact();
        ask(bothDays());
        assertThat(count(ask(bothDays()))).isEqualTo(96);
        assertThat(resolutionsRead()).as("all is cached").isEmpty();

        sendLate();
        assertThat(count(ask(bothDays()))).as("unsaved").isEqualTo(97);

        rig.checkpoint();
        assertThat(count(ask(bothDays()))).as("saved").isEqualTo(97);
        assertThat(rig.reads)
                .as("the other day is still cached")
                .extracting(SliceKey::startMillis)
                .containsOnly(FIRST_DAY);

        rig.consumer.compact();
        assertThat(count(ask(bothDays()))).as("rolled up again").isEqualTo(97);
        assertThat(resolutionsRead()).containsExactly(Resolution.DAY);
    }

    @Test
    void aDayThatWasLeftOutdatedIsRolledUpAfterARestart() throws Exception {
        rig.consumer.compact();
        sendLate();
        rig.restart();

        rig.consumer.compact();

        assertThat(count(ask(bothDays()))).isEqualTo(97);
        assertThat(resolutionsRead()).containsExactly(Resolution.DAY, Resolution.DAY);
    }

    @Test
    void aSeriesHasALimitOfPoints() {
        assertThat(ask(minutes(2_500)).series()).hasSize(2_500);
        assertThatThrownBy(() -> ask(minutes(2_501)))
                .isInstanceOf(BadQueryException.class)
                .hasMessageContaining("2500 points");
    }

    private static ReportQuery minutes(int count) {
        return new ReportQuery("shop", FIRST_DAY, FIRST_DAY + count * MINUTE, Map.of()).withSeries(Step.MINUTE, false);
    }

    private static ReportQuery bothDays() {
        return new ReportQuery("shop", FIRST_DAY, TODAY, Map.of());
    }

    private void sendLate() {
        rig.send(List.of(rig.tree("shop", "h0", Rig.call("URL", "/late", FIRST_DAY + 5 * HOUR))));
    }

    private ReportResult ask(ReportQuery query) {
        rig.reads.clear();
        return rig.consumer.reports().query("transaction", query);
    }

    private List<Resolution> resolutionsRead() {
        return rig.reads.stream().map(SliceKey::resolution).toList();
    }
}
