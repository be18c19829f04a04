package io.catamount.server.internal.catreports;

import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.store.Resolution;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The time that a URL asks about, by CAT's rules. The end is left out. */
record CatRange(long fromMillis, long toMillis, ZoneId zone) {
    static final long MINUTE = Resolution.MINUTE.millis();
    static final long HOUR = Resolution.HOUR.millis();

    private static final DateTimeFormatter ASKED =
            DateTimeFormatter.ofPattern("uuuuMMddHH", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    private static final DateTimeFormatter SHOWN = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /** Hours are those of UTC. Where the zone is off by a fraction, one is named for the local hour in which it starts. */
    static CatRange hour(Map<String, String> parameters, long nowMillis, ZoneId zone) {
        long named = time(parameters, "date", zone).map(Resolution.HOUR::ceil).orElse(Resolution.HOUR.floor(nowMillis));
        long from = named + step(parameters) * HOUR;
        return new CatRange(from, from + HOUR, zone);
    }

    /** By default the day, week or month that holds yesterday. CAT's weeks start on Saturday. */
    static CatRange history(Map<String, String> parameters, long nowMillis, ZoneId zone) {
        LocalDate day = time(parameters, "date", zone)
                .map(millis -> LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone))
                .orElse(LocalDate.ofInstant(Instant.ofEpochMilli(nowMillis), zone)
                        .minusDays(1));
        String reportType = parameters.getOrDefault("reportType", "day");
        ChronoUnit unit = switch (reportType) {
            case "day" -> ChronoUnit.DAYS;
            case "week" -> ChronoUnit.WEEKS;
            case "month" -> ChronoUnit.MONTHS;
            default -> throw new BadQueryException("reportType must be day, week or month, not \"" + reportType + "\"");
        };
        LocalDate first = (switch (unit) {
                    case WEEKS -> day.with(TemporalAdjusters.previousOrSame(DayOfWeek.SATURDAY));
                    case MONTHS -> day.withDayOfMonth(1);
                    default -> day;
                })
                .plus(step(parameters), unit);
        long from = time(parameters, "startDate", zone).orElse(millis(first.atStartOfDay(zone)));
        long to = time(parameters, "endDate", zone)
                .orElse(millis(first.plus(1, unit).atStartOfDay(zone)));
        if (from >= to) {
            throw new BadQueryException("startDate must be before endDate, which is left out of the range");
        }
        return new CatRange(from, to, zone);
    }

    static Optional<Long> time(Map<String, String> parameters, String name, ZoneId zone) {
        return Optional.ofNullable(parameters.get(name)).map(text -> {
            try {
                if (text.matches("\\d{8}|\\d{10}")) {
                    return millis(LocalDateTime.parse(text.length() == 8 ? text + "00" : text, ASKED)
                            .atZone(zone));
                }
            } catch (DateTimeParseException e) {
                throw new BadQueryException(name + "=" + text + " is not in the calendar");
            }
            throw new BadQueryException(name + " must be yyyyMMddHH or yyyyMMdd, not \"" + text + "\"");
        });
    }

    private static long step(Map<String, String> parameters) {
        String text = parameters.getOrDefault("step", "0").strip();
        if (!text.matches("[-+]?\\d{1,5}")) {
            throw new BadQueryException("step must be a whole number of up to five digits, not \"" + text + "\"");
        }
        return Long.parseLong(text);
    }

    private static long millis(ZonedDateTime time) {
        return time.toInstant().toEpochMilli();
    }

    CatRange hourBefore() {
        return new CatRange(fromMillis - HOUR, fromMillis, zone);
    }

    long minutes() {
        return (toMillis - fromMillis) / MINUTE;
    }

    long startOf(int minute) {
        return fromMillis + minute * MINUTE;
    }

    String show(long millis) {
        return SHOWN.format(Instant.ofEpochMilli(millis).atZone(zone));
    }

    CatElement stamp(CatElement report) {
        return report.with("startTime", show(fromMillis)).with("endTime", show(toMillis - 1));
    }
}
