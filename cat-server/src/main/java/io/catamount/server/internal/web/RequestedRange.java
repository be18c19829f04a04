package io.catamount.server.internal.web;

import io.catamount.consumer.report.Step;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** As much of a range as a request gives: either end, or a period of a calendar, which sets both. */
public record RequestedRange(
        Optional<Long> from, Optional<Long> to, @Nullable Step period, ZoneId zone) {
    public static RequestedRange take(QueryParameters parameters, long nowMillis) {
        ZoneId zone = parameters.takeZone("zone").orElse(ZoneOffset.UTC);
        Optional<Long> from = parameters.takeTime("from");
        Optional<Long> to = parameters.takeTime("to");
        Step period = parameters
                .takeUnit("period", "hour", "day", "week", "month")
                .map(unit -> new Step(unit, zone))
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
