package io.catamount.consumer.report;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/** The spacing of a series: minutes, hours, days, weeks from Monday, or months, as a zone's calendar has them. */
public record Step(ChronoUnit unit, ZoneId zone) {
    public static final Step MINUTE = new Step(ChronoUnit.MINUTES, ZoneOffset.UTC);
    public static final Step HOUR = new Step(ChronoUnit.HOURS, ZoneOffset.UTC);

    public Step {
        if (unit.compareTo(ChronoUnit.MINUTES) < 0
                || unit.compareTo(ChronoUnit.MONTHS) > 0
                || unit == ChronoUnit.HALF_DAYS) {
            throw new BadQueryException("a step cannot be " + unit);
        }
    }

    /** The start of the step that holds this time. */
    public long floor(long millis) {
        return plus(millis, 0);
    }

    /** The start of the step so many after the one that holds this time. */
    public long plus(long millis, long steps) {
        ZonedDateTime time = Instant.ofEpochMilli(millis).atZone(zone);
        LocalDate day = time.toLocalDate();
        ZonedDateTime start = switch (unit) {
            case DAYS -> day.plusDays(steps).atStartOfDay(zone);
            case WEEKS -> day.with(DayOfWeek.MONDAY).plusWeeks(steps).atStartOfDay(zone);
            case MONTHS -> day.withDayOfMonth(1).plusMonths(steps).atStartOfDay(zone);
            // By the offset, as a local hour can happen twice.
            default -> time.withFixedOffsetZone().truncatedTo(unit).plus(steps, unit);
        };
        return start.toInstant().toEpochMilli();
    }
}
