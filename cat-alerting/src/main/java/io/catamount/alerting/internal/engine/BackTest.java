package io.catamount.alerting.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.evaluation.ConditionResult;
import io.catamount.alerting.internal.evaluation.MetricSource;
import io.catamount.alerting.internal.evaluation.RuleEvaluator;
import io.catamount.alerting.internal.evaluation.ServerMetricSource;
import io.catamount.alerting.internal.evaluation.StateTransition;
import io.catamount.alerting.internal.incident.AlertMessages;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.alerting.internal.rule.Condition;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.time.Clock;
import io.catamount.consumer.report.Caveat;
import io.catamount.server.alert.Alert;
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

/** Runs a rule over stored minutes, with the same {@link RuleEvaluator} that evaluates it live. For one use. */
public final class BackTest {
    private static final int MINUTES_IN_A_POINT = 10;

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

    /** An alert that would have fired. {@code to} is null if it would still be firing. */
    @Doc(name = "BackTestFiring")
    public record Firing(
            String domain,
            Map<String, String> labels,
            Alert.Severity severity,
            @Doc(Doc.TIME) long from,
            @Doc(Doc.TIME) @Nullable Long to,

            @Doc(schema = "enum: [firing, resolved, lapsed]")
            String state,

            String summary) {}

    /** What would have happened. */
    @Doc(name = "BackTest")
    public record Result(
            @Doc(Doc.TIME) long from,
            @Doc(Doc.TIME) long to,
            long stepMs,

            @Doc("The worst of the first condition's measure in each step, over all keys.")
            List<@Nullable Double> values,

            List<@Nullable Double> thresholds,
            List<Firing> firings,
            int firingCount,
            @Doc("Fewer than all if the time ran out.") int domainsJudged,
            int domainCount) {}

    public BackTest(AlertRule rule, long fromMillis, long toMillis) {
        this.rule = rule;
        fromMinute = fromMillis / MINUTE;
        toMinute = toMillis / MINUTE;
        values = new Double[(int) ((toMinute - fromMinute + MINUTES_IN_A_POINT - 1) / MINUTES_IN_A_POINT)];
        thresholds = new Double[values.length];
    }

    /** Skips the time before the first record, in which a rule about absence would fire for nothing. */
    public Result run(ServiceReports reports, long firstRecordMillis, Clock clock) {
        long deadline = clock.nanos() + BUDGET_NANOS;
        MetricSource metrics = new MetricSource(reports, new ServerMetricSource(), false);
        Collection<String> domains = new RuleEvaluator(rule, List.of()).domainsIn(metrics);
        int judged = 0;
        for (String domain : domains) {
            if (!run(
                    metrics,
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

    private boolean run(MetricSource metrics, String domain, long firstMinute, BooleanSupplier hasTime) {
        RuleEvaluator evaluator = new RuleEvaluator(rule, List.of());
        Map<List<String>, Firing> open = new HashMap<>();
        for (long minute = firstMinute; minute < toMinute; minute++) {
            if (!hasTime.getAsBoolean()) {
                return false;
            }
            int point = (int) ((minute - fromMinute) / MINUTES_IN_A_POINT);
            long endMillis = (minute + 1) * MINUTE;
            for (StateTransition transition :
                    evaluator.evaluate(metrics, domain, minute, toMinute, (key, result) -> chart(point, result))) {
                List<String> key = transition.state().key();
                Alert.Severity severity = transition.state().severity();
                Map<String, String> labels = AlertServices.labelsOf(domain, evaluator.selector.valuesUnder(key));
                switch (transition.kind()) {
                    case FIRED, ESCALATED ->
                        open.put(
                                key,
                                new Firing(
                                        AlertServices.nameOf(domain),
                                        labels,
                                        severity,
                                        (requireNonNull(transition.state().firedMinute()) + 1) * MINUTE,
                                        null,
                                        "firing",
                                        AlertMessages.summary(rule.source(), labels, transition.result())));
                    case RESOLVED, LAPSED -> {
                        Firing firing = requireNonNull(open.remove(key));
                        keep(new Firing(
                                AlertServices.nameOf(domain),
                                labels,
                                severity,
                                firing.from(),
                                endMillis,
                                transition.kind() == StateTransition.Kind.RESOLVED ? "resolved" : "lapsed",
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

    private void chart(int point, ConditionResult result) {
        Condition first = rule.conditions().get(0);
        Double worst = values[point];
        double value = result.value();
        if (result.test().measure().equals(first.measure())
                && Double.isFinite(value)
                && !Caveat.Reason.NO_RECORDS.label().equals(result.doubt())
                && (worst == null || (first.alertsOnHigh() ? value > worst : value < worst))) {
            values[point] = value;
            thresholds[point] = Double.isFinite(result.threshold()) ? result.threshold() : null;
        }
    }
}
