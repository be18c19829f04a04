package io.catamount.server.internal.web;

import io.catamount.consumer.report.Step;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.web.openapi.Param;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The range that a request asks about, and perhaps an earlier one to compare it with. Both are of whole minutes. */
public record QueryRanges(Range current, @Nullable Range earlier, ZoneId zone) {
    private static final Param COMPARE = Param.choice(
            "compare",
            "The earlier range is the one before, or the same a day, week or month earlier.",
            "previous",
            "day",
            "week",
            "month");

    public static final List<Param> PARAMS = Stream.concat(
                    RequestedRange.PARAMS.stream(),
                    Stream.of(
                            COMPARE,
                            Param.text("compareFrom", "With compareTo, in place of compare.")
                                    .example("2026-03-10T09:00Z"),
                            Param.text("compareTo", "With compareFrom, in place of compare.")
                                    .example("2026-03-10T10:00Z")))
            .toList();

    /** Half-open. */
    public record Range(long fromMillis, long toMillis) {
        public long lengthMillis() {
            return toMillis - fromMillis;
        }
    }

    /** With no parameters, the range is the usual length up to the end of the minute under way. */
    public static QueryRanges take(QueryParameters parameters, Duration usualLength, long nowMillis) {
        long soFar = Resolution.MINUTE.ceil(nowMillis + 1);
        RequestedRange asked = RequestedRange.take(parameters, nowMillis);
        ZoneId zone = asked.zone();
        long end = asked.to().orElse(soFar);
        Range current = minutes("from", asked.from().orElse(end - usualLength.toMillis()), "to", end);

        Optional<String> compare = parameters.takeChoice(COMPARE);
        Optional<Long> compareFrom = parameters.takeTime("compareFrom");
        Optional<Long> compareTo = parameters.takeTime("compareTo");
        if (compareFrom.isEmpty() && compareTo.isEmpty()) {
            EarlierRange earlier = new EarlierRange(current, asked.period(), zone, soFar);
            return new QueryRanges(
                    current,
                    compare.map(how -> how.equals("previous")
                                    ? earlier.previous()
                                    : earlier.oneAgo(QueryParameters.unit(how)))
                            .orElse(null),
                    zone);
        }
        if (compare.isPresent() || compareFrom.isEmpty() || compareTo.isEmpty()) {
            throw new ProblemException(400, "Give either compare, or both compareFrom and compareTo.");
        }
        return new QueryRanges(current, minutes("compareFrom", compareFrom.get(), "compareTo", compareTo.get()), zone);
    }

    /** For a route that compares nothing. */
    public static QueryRanges takeOne(QueryParameters parameters, Duration usualLength, long nowMillis) {
        QueryRanges ranges = take(parameters, usualLength, nowMillis);
        if (ranges.earlier != null) {
            throw new ProblemException(400, "This route answers for one range, and compares it with none.");
        }
        return ranges;
    }

    static Range holding(Step period, long millis) {
        return new Range(period.floor(millis), period.plus(millis, 1));
    }

    private static Range minutes(String fromName, long from, String toName, long to) {
        if (from > to) {
            throw new ProblemException(
                    400,
                    fromName + " (" + Instant.ofEpochMilli(from) + ") is after " + toName + " ("
                            + Instant.ofEpochMilli(to) + ").");
        }
        return new Range(Resolution.MINUTE.floor(from), Resolution.MINUTE.ceil(to));
    }
}
