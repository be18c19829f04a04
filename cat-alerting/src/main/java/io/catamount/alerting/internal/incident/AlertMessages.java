package io.catamount.alerting.internal.incident;

import io.catamount.alerting.internal.evaluation.ConditionResult;
import io.catamount.alerting.internal.rule.AlertServices;
import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.Condition.Over;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.server.alert.Alert;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The sentences of alerts. */
public final class AlertMessages {
    private static final int MAX_NAME_CHARS = 200;
    private static final int MIN_DIGITS = 4;

    /** Further digits of a double are the noise of its arithmetic. */
    private static final int MAX_DIGITS = 14;

    private AlertMessages() {}

    public static String title(List<Alert> alerts) {
        Alert first = alerts.get(0);
        String state = switch (first.status()) {
            case FIRING -> first.severity() == Alert.Severity.CRITICAL ? "Critical" : "Warning";
            case RESOLVED -> "Recovered";
            case LAPSED -> "Ended, with no recovery seen";
        };
        String where = first.domain().isEmpty()
                ? ""
                : " in " + shortened(AlertServices.of(first).describe());
        return state + ": " + first.rule() + where
                + (alerts.size() > 1 ? ", and " + (alerts.size() - 1) + " more" : "");
    }

    /** Such as "The failure rate of URL /pay is 12%; the threshold is at least 5% for 3 minutes." */
    public static String summary(RuleSource source, Map<String, String> values, ConditionResult result) {
        Condition test = result.test();
        if (source == RuleSource.DEPLOY) {
            String version =
                    values.containsKey("version") ? "Version " + shortened(values.get("version")) : "A new version";
            return version
                    + (result.value() > 0
                            ? " is worse than the one before it."
                            : " has recovered, has been withdrawn, or is past the hour in which it is judged.");
        }
        String subject = source.dimensions.stream()
                .filter(name -> values.containsKey(name) && !name.equals("host") && !name.equals("fingerprint"))
                .map(name -> shortened(values.getOrDefault(name, "")))
                .collect(Collectors.joining(" "));
        subject = (subject.isEmpty() ? allOf(source) : subject)
                + (values.containsKey("host") ? " on " + shortened(values.get("host")) : "");
        String value = format(source, test, result.value());
        if (test.unseenDays().isPresent()) {
            return subject + " was not seen for " + test.unseenDays().get() + " days before. Its count "
                    + during(test, Over.WHOLE) + " is " + value + ".";
        }
        ConditionResult.Pooled pooled = result.pooled();
        String basis = pooled == null
                ? ""
                : " (" + counted(pooled.calls(), "call") + " in " + counted(pooled.minutes(), "minute") + ")";
        return "The " + nameOf(test) + " of " + subject + " is " + value + basis + "; the threshold is "
                + (test.alertsOnHigh() ? "at least " : "at most ") + format(source, test, result.threshold())
                + (pooled == null ? " " + during(test, test.aggregation()) : "") + against(source, test) + ".";
    }

    private static String counted(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static String allOf(RuleSource source) {
        return switch (source) {
            case REQUESTS -> "requests";
            case INSTANCE -> "heartbeats";
            case BUSINESS -> "all metrics";
            default -> "all " + source.label() + "s";
        };
    }

    private static String nameOf(Condition test) {
        return switch (test.measure()) {
            case "perSecond" -> "count per second";
            case "failures" -> "failure count";
            case "failureRate" -> "failure rate";
            case "blocked" -> "blocked calls";
            case "blockedRate" -> "share of calls blocked";
            case "slowRate" -> "share at " + number(test.slowMs().orElseThrow()) + " ms or slower";
            case "min" -> "least value";
            case "max" -> "greatest value";
            default -> test.measure();
        };
    }

    private static String during(Condition test, Over over) {
        if (test.windowMinutes() == 1 || test.against().equals(Optional.of(Condition.Baseline.MINUTES))) {
            return "in a minute";
        }
        return (over == Over.EACH ? "for " : over == Over.SUM ? "added up over " : "over ") + test.windowMinutes()
                + " minutes";
    }

    private static String against(RuleSource source, Condition test) {
        if (test.against().isEmpty()) {
            return "";
        }
        String change = test.risePercent()
                .or(test::fallPercent)
                .map(percent -> number(percent) + "%")
                .orElseGet(() ->
                        format(source, test, test.riseBy().or(test::fallBy).orElseThrow()));
        return ", which is " + change + (test.alertsOnHigh() ? " above " : " below ")
                + switch (test.against().get()) {
                    case HOUR -> "the hour before";
                    case MINUTES -> "each of the " + (test.windowMinutes() - 1) + " minutes before";
                    case YESTERDAY -> "yesterday";
                    case WEEK -> "last week";
                };
    }

    private static String format(RuleSource source, Condition test, double value) {
        if (!Double.isFinite(value)) {
            return "unknown";
        }
        if (test.measure().endsWith("Rate")) {
            return number(100 * value) + "%";
        }
        boolean counts = Set.of("count", "perSecond", "failures").contains(test.measure());
        return number(value) + (source.isTimed() && !counts ? " ms" : "");
    }

    /** Four digits, or as many more as keep a fraction such as 99.996 from reading as a whole number. */
    static String number(double value) {
        BigDecimal exact = BigDecimal.valueOf(value).round(new MathContext(MAX_DIGITS));
        BigDecimal shown = exact.round(new MathContext(MIN_DIGITS)).stripTrailingZeros();
        for (int digits = MIN_DIGITS + 1; shown.scale() <= 0 && shown.compareTo(exact) != 0; digits++) {
            shown = exact.round(new MathContext(digits)).stripTrailingZeros();
        }
        return shown.toPlainString();
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= MAX_NAME_CHARS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_NAME_CHARS)) + "…";
    }
}
