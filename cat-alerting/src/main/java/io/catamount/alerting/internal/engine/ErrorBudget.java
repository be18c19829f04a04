package io.catamount.alerting.internal.engine;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.catamount.alerting.internal.evaluation.RowSelector;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.alerting.internal.rule.Slo;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an SLO stands over its period, which runs from the start of an hour up to now. */
public record ErrorBudget(
        @Doc(Doc.TIME) long from,
        long count,
        long bad,

        @Doc("The share of the allowed bad calls that is unused. Negative once it is overspent.") @Nullable
        Double budgetLeft,

        @Doc("In the last hour. At 1 the budget just lasts.") @Nullable
        Double burnRate,

        @JsonIgnore List<Caveat> caveats) {
    private static final long HOUR = 3_600_000;

    public static ErrorBudget of(Slo slo, ServiceKey service, Reports reports, long nowMillis) {
        long from =
                nowMillis - nowMillis % HOUR - Duration.ofDays(slo.periodDays()).toMillis();
        List<Caveat> caveats = new ArrayList<>();
        RuleMeasurement period = read(slo, service, reports, from, nowMillis + 1, caveats);
        Double used = burnOf(slo, period);
        double badShare = used == null ? 0 : used * slo.budget();
        return new ErrorBudget(
                from,
                (long) period.count(),
                Math.round(badShare * period.count()),
                used == null ? null : 1 - used,
                burnOf(slo, read(slo, service, reports, nowMillis - HOUR, nowMillis + 1, new ArrayList<>())),
                caveats);
    }

    private static @Nullable Double burnOf(Slo slo, RuleMeasurement calls) {
        return calls.count() == 0 ? null : slo.asRule().conditions().get(0).valueOf(calls, 1) / slo.budget();
    }

    private static RuleMeasurement read(
            Slo slo, ServiceKey service, Reports reports, long fromMillis, long toMillis, List<Caveat> caveats) {
        AlertRule rule = slo.asRule();
        RowSelector selector = new RowSelector(rule);
        ReportQuery query = selector.query(service.toString(), fromMillis, toMillis);
        ReportResult result = reports.query(rule.source().report, slo.slowMs().isPresent() ? query.inDetail() : query);
        caveats.addAll(result.caveats());
        RuleMeasurement sum = new RuleMeasurement();
        result.rows().stream().filter(selector::matches).forEach(row -> sum.add(RuleMeasurement.of(row)));
        return sum;
    }
}
