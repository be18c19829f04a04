package io.catamount.server.internal.web;

import io.catamount.consumer.report.Step;
import io.catamount.server.internal.web.openapi.Param;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** As much of a range as a request gives: either end, or a period of a calendar, which sets both. */
public record RequestedRange(
        Optional<Long> from, Optional<Long> to, @Nullable Step period, ZoneId zone) {
    private static final Param PERIOD = Param.choice(
            "period",
            "In place of from and to, the period that holds date. Weeks start on Monday.",
            "hour",
            "day",
            "week",
            "month");

    public static final List<Param> PARAMS = List.of(
            Param.text("from", "Epoch milliseconds, or ISO-8601 with a zone. The range is widened to whole minutes.")
                    .example("2026-03-10T10:00Z"),
            Param.text("to", "Like from, and left out of the range. By default the end of this minute.")
                    .example("2026-03-10T11:00Z"),
            PERIOD,
            Param.text("date", "With period, a month, day or hour in zone, or a time as for from. By default now.")
                    .example("2026-03-10"),
            Param.text("zone", "The calendar of period, date, step and compare. A zone's name or an offset.")
                    .byDefault("UTC")
                    .example("Asia/Shanghai"));

    public static RequestedRange take(QueryParameters parameters, long nowMillis) {
        ZoneId zone = parameters.takeZone("zone").orElse(ZoneOffset.UTC);
        Optional<Long> from = parameters.takeTime("from");
        Optional<Long> to = parameters.takeTime("to");
        Step period = parameters
                .takeChoice(PERIOD)
                .map(unit -> new Step(QueryParameters.unit(unit), zone))
                .orElse(null);
        Optional<Long> date = parameters.takeDate("date", zone);
        if (period == null) {
            if (date.isPresent()) {
                throw new ProblemException(400, "date needs a period, such as period=day.");
            }
            return new RequestedRange(from, to, null, zone);
        }
        if (from.isPresent() || to.isPresent()) {
            throw new ProblemException(400, "Give either period, or from and to.");
        }
        QueryRanges.Range whole = QueryRanges.holding(period, date.orElse(nowMillis));
        return new RequestedRange(Optional.of(whole.fromMillis()), Optional.of(whole.toMillis()), period, zone);
    }
}
