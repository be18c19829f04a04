package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.analyzers.internal.deploys.Rollout;
import io.catamount.analyzers.internal.deploys.RolloutFinder;
import io.catamount.analyzers.internal.deploys.RolloutJudge;
import io.catamount.analyzers.internal.deploys.RolloutVerdict;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.Reports;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The verdicts on new versions, as a rule reads them. Each minute is judged by those up to it, so a back-test agrees. */
final class DeployMetricSource {
    private static final long MINUTE = MetricSource.MINUTE;

    private final Reports reports;

    DeployMetricSource(Reports reports) {
        this.reports = reports;
    }

    List<MetricSource.Minute> read(RowSelector selector, ServiceKey service, long fromMinute, long toMinute) {
        List<Rollout> rollouts = new RolloutFinder(reports)
                .in(service, fromMinute * MINUTE - RolloutJudge.JUDGED_MILLIS, toMinute * MINUTE);
        return LongStream.range(fromMinute, toMinute)
                .mapToObj(minute -> judge(selector, rollouts, (minute + 1) * MINUTE))
                .toList();
    }

    private MetricSource.Minute judge(RowSelector selector, List<Rollout> rollouts, long endMillis) {
        Map<List<String>, RuleMeasurement> samples = new HashMap<>();
        for (Rollout rollout : rollouts) {
            List<String> key = selector.keyOf(List.of(rollout.version()));
            if (key != null
                    && rollout.millis() < endMillis
                    && endMillis <= rollout.millis() + RolloutJudge.JUDGED_MILLIS) {
                RolloutVerdict verdict = new RolloutJudge(reports).judge(rollout, endMillis);
                // A version that was rolled back stays bad, but harms nobody.
                if (verdict.verdict() == RolloutVerdict.Outcome.BAD && verdict.running()) {
                    RuleMeasurement bad = RuleMeasurement.of(Map.of("count", 1));
                    bad.recentTraceId = verdict.regressions().get(0).traceId();
                    samples.computeIfAbsent(key, absent -> new RuleMeasurement())
                            .add(bad);
                }
            }
        }
        return new MetricSource.Minute(samples, false, null);
    }
}
