package io.catamount.consumer.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        a day of 23 hours          | DAYS   | America/New_York    | 2026-03-08T16:00 | 2026-03-08T05:00 | 2026-03-09T04:00
        a day of 25 hours          | DAYS   | America/New_York    | 2026-11-02T04:30 | 2026-11-01T04:00 | 2026-11-02T05:00
        the hour before a gap      | HOURS  | America/New_York    | 2026-03-08T06:59 | 2026-03-08T06:00 | 2026-03-08T07:00
        an hour the first time     | HOURS  | America/New_York    | 2026-11-01T05:30 | 2026-11-01T05:00 | 2026-11-01T06:00
        that hour again            | HOURS  | America/New_York    | 2026-11-01T06:30 | 2026-11-01T06:00 | 2026-11-01T07:00
        a day with no midnight     | DAYS   | America/Sao_Paulo   | 2018-11-04T12:00 | 2018-11-04T03:00 | 2018-11-05T02:00
        a day of 23.5 hours        | DAYS   | Australia/Lord_Howe | 2026-10-04T00:00 | 2026-10-03T13:30 | 2026-10-04T13:00
        a half-hour zone           | HOURS  | Asia/Kolkata        | 2026-03-10T10:29 | 2026-03-10T09:30 | 2026-03-10T10:30
        a quarter-hour zone        | HOURS  | Asia/Kathmandu      | 2026-03-10T10:15 | 2026-03-10T10:15 | 2026-03-10T11:15
        a Sunday                   | WEEKS  | Europe/Berlin       | 2026-03-29T21:59 | 2026-03-22T23:00 | 2026-03-29T22:00
        a leap month               | MONTHS | -03:30              | 2028-03-01T03:29 | 2028-02-01T03:30 | 2028-03-01T03:30
        the month after the 31st   | MONTHS | UTC                 | 2026-01-31T23:59 | 2026-01-01T00:00 | 2026-02-01T00:00
        """)
    void followsTheZonesCalendar(String what, ChronoUnit unit, ZoneId zone, String time, String start, String next) {
        Step step = new Step(unit, zone);

        assertThat(step.floor(utc(time))).as(what).isEqualTo(utc(start));
        assertThat(step.plus(utc(time), 1)).as(what).isEqualTo(utc(next));
        assertThat(step.plus(utc(next), -1)).as(what).isEqualTo(utc(start));
    }

    /** A series would otherwise never end. Samoa left out a whole day in 2011. */
    @ParameterizedTest
    @ValueSource(strings = {"America/New_York", "America/Havana", "Australia/Lord_Howe", "Pacific/Apia"})
    void theNextStepAlwaysLiesAhead(ZoneId zone) {
        for (ChronoUnit unit : List.of(ChronoUnit.HOURS, ChronoUnit.DAYS, ChronoUnit.WEEKS, ChronoUnit.MONTHS)) {
            Step step = new Step(unit, zone);

            assertThat(LongStream.iterate(
                                    utc("2011-01-01T00:00"), at -> at < utc("2012-01-05T00:00"), at -> at + 1_800_000)
                            .filter(at -> step.floor(at) > at || step.plus(at, 1) <= at))
                    .as("%s", unit)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SECONDS", "HALF_DAYS", "YEARS"})
    void otherUnitsAreRefused(ChronoUnit unit) {
        assertThatThrownBy(() -> new Step(unit, ZoneOffset.UTC))
                .isInstanceOf(BadQueryException.class)
                .hasMessageContaining(unit.toString());
    }

    private static long utc(String time) {
        return Instant.parse(time + ":00Z").toEpochMilli();
    }
}
