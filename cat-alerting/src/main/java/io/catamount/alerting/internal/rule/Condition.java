package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.PastedText;
import io.catamount.server.alert.Alert.Severity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One test of a measure over the last few minutes. It has exactly one of the fields from {@code atLeast} to
 * {@code unseenDays}.
 *
 * @param hours such as 09:00-18:00, in the rule's zone
 * @param and further tests that must hold at the same time
 */
@Doc("A condition under \"and\" has no severity, hours or \"and\" of its own.")
public record Condition(
        Optional<Severity> severity,
        Optional<String> hours,
        String measure,
        Optional<Double> slowMs,
        @Doc(schema = "default: 1") Optional<Integer> minutes,
        Optional<Over> over,
        Optional<Long> minCount,
        Optional<Double> atLeast,
        Optional<Double> atMost,
        Optional<Double> risePercent,
        Optional<Double> fallPercent,
        Optional<Double> riseBy,
        Optional<Double> fallBy,
        Optional<Integer> unseenDays,
        Optional<Baseline> against,
        Optional<List<Condition>> and) {

    /** How the window's minutes are aggregated. */
    @Doc(name = "ConditionOver")
    public enum Over {
        /** Every one must breach. */
        EACH,
        /** Their calls are measured as one. */
        WHOLE,
        /** Their values are added up. */
        SUM
    }

    /** What a rise or a fall is measured from. */
    @Doc(name = "ConditionBaseline")
    public enum Baseline {
        /** The hour before the minutes. */
        HOUR,
        /** The last minute is compared with each of the others. */
        MINUTES,
        YESTERDAY,
        WEEK
    }

    public Condition {
        hours = hours.map(PastedText::strip);
        String typed = PastedText.strip(measure);
        measure = RuleSource.REQUESTS.measures().stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseGet(() -> typed.replaceFirst("^P(?=\\d)", "p"));
    }

    public Severity level() {
        return severity.orElse(Severity.WARNING);
    }

    public int windowMinutes() {
        return minutes.orElse(1);
    }

    public Over aggregation() {
        return over.orElse(Over.EACH);
    }

    public List<Condition> withJoined() {
        return Stream.concat(Stream.of(this), and.orElse(List.of()).stream()).toList();
    }

    /** Whether it looks for values that are too high, rather than too low. */
    public boolean alertsOnHigh() {
        return atMost.isEmpty() && fallPercent.isEmpty() && fallBy.isEmpty();
    }

    public boolean isRelative() {
        return Stream.of(risePercent, fallPercent, riseBy, fallBy).anyMatch(Optional::isPresent);
    }

    /** Whether minutes with fewer calls than {@code minCount} are evaluated together. */
    public boolean poolsQuietMinutes() {
        return minCount.orElse(0L) > 0 && measuresCallsOfEachMinute();
    }

    /** Whether each minute is evaluated by a measure that does not grow with the number of calls. */
    public boolean measuresCallsOfEachMinute() {
        return aggregation() == Over.EACH
                && !RuleMeasurement.isATotal(measure)
                && !against.equals(Optional.of(Baseline.MINUTES));
    }

    /** NaN if there is nothing to measure. */
    public double valueOf(RuleMeasurement calls, int length) {
        return calls.measure(measure, slowMs.orElse(0.0), length);
    }

    /** The threshold for this baseline. NaN for a percentage of zero. */
    public double thresholdFrom(double baseline) {
        if (riseBy.isPresent() || fallBy.isPresent()) {
            return baseline + riseBy.orElse(0.0) - fallBy.orElse(0.0);
        }
        double percent = risePercent.orElse(0.0) - fallPercent.orElse(0.0);
        return baseline == 0 ? Double.NaN : baseline + Math.abs(baseline) * percent / 100;
    }
}
