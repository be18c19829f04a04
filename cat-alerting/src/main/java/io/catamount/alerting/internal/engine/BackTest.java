package io.catamount.alerting.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.evaluation.ConditionResult;
import io.catamount.alerting.internal.evaluation.MetricSource;
import io.catamount.alerting.internal.evaluation.ReportMetricSource;
import io.catamount.alerting.internal.evaluation.RuleEvaluator;
import io.catamount.alerting.internal.evaluation.ServerMetricSource;
import io.catamount.alerting.internal.evaluation.StateTransition;
import io.catamount.alerting.internal.incident.AlertMessages;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.Condition;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Reports;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a rule over stored minutes, with the same {@link RuleEvaluator} that judges it live. For one use. */
public final class BackTest {
    public static final int MINUTES_IN_A_POINT = 10;

    private static final long MINUTE = 60_000;
    private static final int MAX_FIRINGS = 1_000;
    private static final long BUDGET_NANOS = TimeUnit.SECONDS.toNanos(20);

    private final AlertRule rule;
    private final long fromMinute;
    private final long toMinute;
    private final List<Firing> firings = new ArrayList<>();
    private final @Nullable Double[] values;
    private final @Nullable Double[] thresholds;
    private int firingCount;

    /** It has no end if it would still be firing. */
    public record Firing(
            String domain,
            Map<String, String> labels,
            String severity,
            long from,
            @Nullable Long to,
            String state,
            String summary) {}

    /**
     * What would have happened.
     *
     * @param values the worst of the first condition's measure in each step, over all keys
     * @param domainsJudged fewer than all if the time ran out
     */
    public record Result(
            long from,
            long to,
            long stepMs,
            List<@Nullable Double> values,
            List<@Nullable Double> thresholds,
            List<Firing> firings,
            int firingCount,
            int domainsJudged,
            int domainCount) {}

    public BackTest(AlertRule rule, long fromMillis, long toMillis) {
        this.rule = rule;
        fromMinute = fromMillis / MINUTE;
        toMinute = toMillis / MINUTE;
        values = new Double[(int) ((toMinute - fromMinute + MINUTES_IN_A_POINT - 1) / MINUTES_IN_A_POINT)];
        thresholds = new Double[values.length];
    }

    /** It leaves out the time before the first record, in which nothing was there to go missing. */
    public Result run(Reports reports, long firstRecordMillis, Clock clock) {
        long deadline = clock.nanos() + BUDGET_NANOS;
        MetricSource feed = new ReportMetricSource(reports, new ServerMetricSource(), false);
        Collection<String> domains = new RuleEvaluator(rule, List.of()).domainsIn(feed);
        int judged = 0;
        for (String domain : domains) {
            if (!run(
                    feed,
                    domain,
                    Math.max(fromMinute, firstRecordMillis / MINUTE),
                    () -> clock.nanos() - deadline < 0)) {
                break;
            }
            judged++;
        }
        firings.sort(Comparator.comparingLong(Firing::from));
        return new Result(
                fromMinute * MINUTE,
                toMinute * MINUTE,
                MINUTES_IN_A_POINT * MINUTE,
                Arrays.asList(values),
                Arrays.asList(thresholds),
                firings,
                firingCount,
                judged,
                domains.size());
    }

    private boolean run(MetricSource feed, String domain, long firstMinute, BooleanSupplier hasTime) {
        RuleEvaluator watch = new RuleEvaluator(rule, List.of());
        Map<List<String>, Firing> open = new HashMap<>();
        for (long minute = firstMinute; minute < toMinute; minute++) {
            if (!hasTime.getAsBoolean()) {
                return false;
            }
            int point = (int) ((minute - fromMinute) / MINUTES_IN_A_POINT);
            long endMillis = (minute + 1) * MINUTE;
            for (StateTransition step :
                    watch.step(feed, domain, minute, toMinute, (key, judgement) -> chart(point, judgement))) {
                List<String> key = step.track().key();
                String severity = step.track().severity().label();
                Map<String, String> labels = watch.selection.valuesUnder(key);
                switch (step.kind()) {
                    case FIRED, ESCALATED ->
                        open.put(
                                key,
                                new Firing(
                                        domain,
                                        labels,
                                        severity,
                                        (requireNonNull(step.track().firedMinute()) + 1) * MINUTE,
                                        null,
                                        "firing",
                                        AlertMessages.summary(rule.source(), labels, step.judgement())));
                    case RESOLVED, LAPSED -> {
                        Firing firing = requireNonNull(open.remove(key));
                        keep(new Firing(
                                domain,
                                labels,
                                severity,
                                firing.from(),
                                endMillis,
                                step.kind() == StateTransition.Kind.RESOLVED ? "resolved" : "lapsed",
                                firing.summary()));
                    }
                    default -> {}
                }
            }
        }
        open.values().forEach(this::keep);
        return true;
    }

    private void keep(Firing firing) {
        if (firingCount++ < MAX_FIRINGS) {
            firings.add(firing);
        }
    }

    private void chart(int point, ConditionResult judgement) {
        Condition first = rule.conditions().get(0);
        Double worst = values[point];
        double value = judgement.value();
        if (judgement.test().measure().equals(first.measure())
                && Double.isFinite(value)
                && (worst == null || (first.looksUp() ? value > worst : value < worst))) {
            values[point] = value;
            thresholds[point] = Double.isFinite(judgement.threshold()) ? judgement.threshold() : null;
        }
    }
}
