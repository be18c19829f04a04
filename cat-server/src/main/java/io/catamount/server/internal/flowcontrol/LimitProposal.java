package io.catamount.server.internal.flowcontrol;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.MinuteVisitor;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A limit for a whole service, from its past week: room for the most that it is known to serve well, and no more than it is
 * known to struggle with. Rates are calls a second.
 */
record LimitProposal(
        @JsonUnwrapped ServiceScope scope,
        long perSecond,
        @Doc("Those that had calls.") int minutes,

        @Doc("Calls a second in the busiest healthy minute.")
        double healthyPeak,

        @Doc(Doc.TIME) long healthyPeakTime,

        @Doc("The least rate above that at which it was slow or failing.") @Nullable
        Double strainedFrom,

        @Doc("Those whose mean rate, blocked calls included, was above the proposal.")
        long minutesOver,

        List<String> reasons,
        Completeness completeness) {
    private static final Duration HISTORY = Duration.ofDays(7);
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
    private static final double GROWTH = 1.5;
    /** Standard deviations of random arrivals. Under one second in a thousand has more. */
    private static final double BURST = 4;

    private static final double MORE_FAILURES = 0.05;
    private static final double SLOWER = 3;
    private static final double SLOWER_BY_MS = 50;

    private record Minute(long time, double calls, double blocked, double failureRate, double p95Ms) {
        static Minute of(long time, Map<String, @Nullable Object> row) {
            ToDoubleFunction<String> figure = name -> row.get(name) instanceof Number number ? number.doubleValue() : 0;
            double calls = figure.applyAsDouble("count");
            return new Minute(
                    time,
                    calls,
                    figure.applyAsDouble("blocked"),
                    figure.applyAsDouble("failures") / calls,
                    figure.applyAsDouble("p95Ms"));
        }

        double rate() {
            return calls / 60;
        }
    }

    /** Empty if it has had no calls. */
    static Optional<LimitProposal> of(Reports reports, ServiceScope scope, String type, String name, long nowMillis) {
        List<Minute> minutes = new ArrayList<>();
        ReportResult week = reports.query(
                "transaction",
                new ReportQuery(
                                scope.reportDomain(),
                                nowMillis - HISTORY.toMillis(),
                                nowMillis + 1,
                                Map.of("type", type, "name", name))
                        .withRowsFor(List.of("type", "name"))
                        .minuteByMinute(new MinuteVisitor() {
                            @Override
                            public void row(long minuteMillis, List<String> key, Figures figures, boolean lowerBound) {
                                minutes.add(Minute.of(minuteMillis, figures.describe(false)));
                            }

                            @Override
                            public void capped(long minuteMillis) {
                                // The caveats say so.
                            }

                            @Override
                            public void unavailable(long minuteMillis) {
                                // Likewise.
                            }
                        }));
        List<Minute> served =
                minutes.stream().filter(minute -> minute.calls > 0).toList();
        return served.isEmpty() ? Optional.empty() : Optional.of(propose(scope, served, week.caveats()));
    }

    private static LimitProposal propose(ServiceScope scope, List<Minute> minutes, List<Caveat> caveats) {
        double failureBound = median(minutes, Minute::failureRate) + MORE_FAILURES;
        double usualMs = median(minutes, Minute::p95Ms);
        double slowBound = Math.max(SLOWER * usualMs, usualMs + SLOWER_BY_MS);
        // Over half of the minutes meet each bound, so some meet both.
        Minute peak = minutes.stream()
                .filter(minute -> minute.failureRate <= failureBound && minute.p95Ms <= slowBound)
                .max(Comparator.comparingDouble(Minute::calls))
                .orElseThrow();
        Double strainedFrom = minutes.stream()
                .filter(minute -> minute.calls > peak.calls)
                .map(Minute::rate)
                .min(Double::compare)
                .orElse(null);
        double burst = peak.rate() + BURST * Math.sqrt(peak.rate());
        long perSecond = (long) Math.ceil(
                Math.max(burst, Math.min(GROWTH * burst, requireNonNullElse(strainedFrom, Double.MAX_VALUE))));
        long over = minutes.stream()
                .filter(minute -> minute.calls + minute.blocked > 60.0 * (double) perSecond)
                .count();

        List<String> reasons = new ArrayList<>();
        if (caveats.stream().anyMatch(caveat -> caveat.reason() == Caveat.Reason.SAMPLED_SOURCE)) {
            reasons.add(
                    "Some of its calls came as a sample, so this figure is too low. Divide it by the share that was sampled.");
        }
        reasons.add("It had calls in " + minutes.size() + " minutes of the past week."
                + (minutes.get(minutes.size() - 1).time - minutes.get(0).time < DAY_MILLIS
                        ? " They span less than a day, so its real peak may be missing."
                        : ""));
        reasons.add("The busiest healthy minute, at " + Instant.ofEpochMilli(peak.time) + ", served "
                + rounded(peak.rate()) + " calls a second. Healthy means a p95 of at most " + rounded(slowBound)
                + " ms, and at most " + rounded(100 * Math.min(1, failureBound)) + "% failing.");
        reasons.add("Calls that arrive at random at that rate reach " + rounded(burst) + " in single seconds.");
        reasons.add(
                strainedFrom == null
                        ? "No busier minute shows what it can take, so half as much again is added for growth."
                        : "Every busier minute was slow or failing, from " + rounded(strainedFrom)
                                + " a second. Up to half as much again is added for growth, but not past that.");
        reasons.add(over + " of those minutes asked for more than " + perSecond
                + " a second on average. Shadow mode shows what single seconds do.");
        return new LimitProposal(
                scope,
                perSecond,
                minutes.size(),
                peak.rate(),
                peak.time,
                strainedFrom,
                over,
                reasons,
                Completeness.of(caveats));
    }

    private static double median(List<Minute> minutes, ToDoubleFunction<Minute> figure) {
        return minutes.stream()
                .mapToDouble(figure)
                .sorted()
                .skip(minutes.size() / 2)
                .findFirst()
                .orElseThrow();
    }

    private static String rounded(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
