package io.catamount.alerting.internal.engine;

import io.catamount.alerting.internal.evaluation.RowSelector;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.alerting.internal.rule.Slo;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an SLO stands over its period, which runs from the start of an hour up to now.
 *
 * @param left the share of the bad calls allowed that has not been used. Negative once it is overspent
 * @param burnRate in the last hour, as a multiple of the rate that would just use up the budget
 */
public record ErrorBudget(
        long fromMillis,
        long count,
        long bad,
        @Nullable Double left,
        @Nullable Double burnRate,
        List<Caveat> caveats) {
    private static final long HOUR = 3_600_000;

    public static ErrorBudget of(Slo slo, Reports reports, long nowMillis) {
        long from =
                nowMillis - nowMillis % HOUR - Duration.ofDays(slo.periodDays()).toMillis();
        List<Caveat> caveats = new ArrayList<>();
        RuleMeasurement period = read(slo, reports, from, nowMillis + 1, caveats);
        Double used = burnOf(slo, period);
        double badShare = used == null ? 0 : used * slo.budget();
        return new ErrorBudget(
                from,
                (long) period.count(),
                Math.round(badShare * period.count()),
                used == null ? null : 1 - used,
                burnOf(slo, read(slo, reports, nowMillis - HOUR, nowMillis + 1, new ArrayList<>())),
                caveats);
    }

    private static @Nullable Double burnOf(Slo slo, RuleMeasurement calls) {
        return calls.count() == 0 ? null : slo.asRule().conditions().get(0).valueOf(calls, 1) / slo.budget();
    }

    private static RuleMeasurement read(
            Slo slo, Reports reports, long fromMillis, long toMillis, List<Caveat> caveats) {
        AlertRule rule = slo.asRule();
        RowSelector selection = new RowSelector(rule);
        ReportQuery query = new ReportQuery(
                        rule.domains().names().get(0), fromMillis, toMillis, selection.valuesUnder(List.of()))
                .withRowsFor(selection.dimensions);
        ReportResult result = reports.query(rule.source().report, slo.slowMs().isPresent() ? query.inDetail() : query);
        caveats.addAll(result.caveats());
        RuleMeasurement sum = new RuleMeasurement();
        result.rows().stream()
                .filter(row -> selection.keyOf(selection.dimensions.stream()
                                .map(name -> String.valueOf(row.get(name)))
                                .toList())
                        != null)
                .forEach(row -> sum.add(RuleMeasurement.of(row)));
        return sum;
    }
}
