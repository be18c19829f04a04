package io.catamount.server.internal.catreports;

import java.util.List;
import java.util.stream.Stream;

/** The figures of a transaction or event, in CAT's names and order. */
final class CallFigures {
    private static final List<String> PERCENTILES = List.of("95", "99", "999", "90", "50", "9999");
    private static final long LONGEST_STEP_MILLIS = 65_536;

    private final boolean timed;

    CallFigures(boolean timed) {
        this.timed = timed;
    }

    CatElement totals(String id, CatRow row) {
        CatElement totals = new CatElement()
                .with("id", id)
                .with("totalCount", row.count("count"))
                .with("failCount", row.count("failures"))
                .with("failPercent", row.failPercent(), 2)
                .text("successMessageUrl", row.text("recentTraceId"));
        if (!timed) {
            return totals.with("tps", row.number("perSecond"), 2);
        }
        double mean = row.meanMs();
        double deviation = row.number("stdDevMs");
        totals.with("min", row.number("minMs"), 2)
                .with("max", row.number("maxMs"), 2)
                .with("avg", mean, 1)
                .with("sum", row.number("sumMs"), 1)
                .with("sum2", row.number("count") * (deviation * deviation + mean * mean), 1)
                .with("std", deviation, 1)
                .with("tps", row.number("perSecond"), 2);
        return withPercentiles(totals, row).text("longestMessageUrl", row.text("slowestTraceId"));
    }

    CatElement minute(CatRow row) {
        CatElement range = new CatElement().with("value", row.minute()).with("count", row.count("count"));
        if (!timed) {
            return range.with("fails", row.count("failures"));
        }
        range.with("sum", row.number("sumMs"), 1)
                .with("avg", row.meanMs(), 1)
                .with("fails", row.count("failures"))
                .with("min", row.number("minMs"), 2)
                .with("max", row.number("maxMs"), 2);
        return withPercentiles(range, row);
    }

    /** Each call is under the first power of two that its whole milliseconds do not exceed. */
    Stream<CatElement> durations(CatRow row) {
        if (!row.has("distribution")) {
            return Stream.of();
        }
        return row
                .countsBy(millis -> Long.highestOneBit(2 * Math.max(1, Math.min(LONGEST_STEP_MILLIS, millis)) - 1))
                .entrySet()
                .stream()
                .map(step -> new CatElement().with("value", step.getKey()).with("count", step.getValue()));
    }

    private static CatElement withPercentiles(CatElement element, CatRow row) {
        PERCENTILES.forEach(rank -> element.with("line" + rank + "Value", row.number("p" + rank + "Ms"), 2));
        return element;
    }
}
