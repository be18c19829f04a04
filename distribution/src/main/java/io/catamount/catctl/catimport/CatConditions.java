package io.catamount.catctl.catimport;

import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Translates the conditions of CAT's {@code monitor-rules}.
 *
 * <p>Each minute CAT takes the last so many finished minutes, with 0 for one that has no data. A condition holds if all its
 * sub-conditions do, equality included, and each condition that holds sends an alert.
 */
final class CatConditions {
    private static final int DAY_MINUTES = 24 * 60;
    private static final int DEFAULT_MINUTES = 3;
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,2}):(\\d{1,2})(:.*)?");

    /** CAT turns these into bits, and a rate into bits a minute. */
    private static final Pattern UNIT = Pattern.compile("(.*)([MG])([bB])(/s)?");

    /** What CAT measures a rise or a fall against. */
    enum Baseline {
        /** Transactions and events: each minute's own value. */
        ITSELF,
        /** Heartbeats. */
        ZERO,
        /** Business metrics: a forecast from earlier days. */
        FORECAST
    }

    private final RuleDraft draft;
    private final String measure;
    private final Baseline baseline;
    private final double unit;
    private final Optional<ZoneId> zone;

    /** One of CAT's values is {@code unit} of ours. */
    CatConditions(RuleDraft draft, String measure, Baseline baseline, double unit, Optional<ZoneId> zone) {
        this.draft = draft;
        this.measure = measure;
        this.baseline = baseline;
        this.unit = unit;
        this.zone = zone;
    }

    List<AlertRule> rulesOf(ConfigElement rule, ConfigNotes.Item item) {
        List<Map<String, Object>> conditions = new ArrayList<>();
        int number = 0;
        for (ConfigElement config : rule.children("config")) {
            List<String> hours = List.of(config.text("starttime"), config.text("endtime"));
            for (ConfigElement condition : config.children("condition")) {
                boolean carried = item.carry("condition " + ++number, part -> {
                    Map<String, Object> translated = conditionOf(condition, part);
                    addHours(translated, hours, part);
                    // Checked alone, so that one that is refused does not take the others with it.
                    draft.rules(List.of(translated));
                    conditions.add(translated);
                });
                if (!carried) {
                    condition.readAll();
                }
            }
        }
        return draft.rules(conditions);
    }

    private Map<String, Object> conditionOf(ConfigElement condition, ConfigNotes.Item item) {
        int minutes = (int) condition.number("minute", DEFAULT_MINUTES);
        List<Map<String, Object>> tests = condition.children("sub-condition").stream()
                .map(test -> testOf(test.text("type"), test.text("text"), minutes, item))
                .toList();
        if (tests.isEmpty()) {
            throw new ImportException("it has no sub-condition");
        }
        String level = condition.optional("alertType").orElse("error");
        if (!level.equals("error") && !level.equals("warning")) {
            item.changed("the level \"" + level + "\" becomes a warning");
        }
        return joined(tests, level.equals("error") ? "critical" : "warning");
    }

    static Map<String, Object> joined(List<Map<String, Object>> tests, String severity) {
        Map<String, Object> condition = new LinkedHashMap<>(tests.get(0));
        condition.put("severity", severity);
        if (tests.size() > 1) {
            condition.put("and", tests.subList(1, tests.size()));
        }
        return condition;
    }

    Map<String, Object> testOf(String type, String text, int minutes, ConfigNotes.Item item) {
        Map<String, Object> test = new LinkedHashMap<>(Map.of("measure", measure, "minutes", minutes));
        switch (type) {
            case "MaxVal" -> test.put("atLeast", amountOf(text) * unit);
            case "MinVal" -> test.put("atMost", amountOf(text) * unit);
            case "SumMaxVal" -> test.putAll(Map.of("atLeast", amountOf(text) * unit, "over", "sum"));
            case "SumMinVal" -> test.putAll(Map.of("atMost", amountOf(text) * unit, "over", "sum"));
            case "FluAscPer", "FluDescPer" -> {
                if (minutes < 2) {
                    throw new ImportException(type + " of one minute never holds in CAT");
                }
                test.putAll(Map.of(
                        type.equals("FluAscPer") ? "risePercent" : "fallPercent",
                        amountOf(text),
                        "against",
                        "minutes"));
                item.changed(type + " does not hold here against a minute of 0, and its alert lasts until the value is"
                        + " back within the threshold at which it fired");
            }
            case "AscVal", "DescVal", "AscPer", "DescPer" -> test.putAll(againstBaseline(type, amountOf(text), item));
            case "UserDefine" -> throw new ImportException("UserDefine is Java code, and a rule runs none here");
            default -> throw new ImportException("CAT has no sub-condition of the type \"" + type + "\"");
        }
        boolean holdsForZero = test.containsKey("fallPercent")
                || test.containsKey("fallBy")
                || (test.get("atMost") instanceof Double most && most >= 0)
                || (test.get("atLeast") instanceof Double least && least <= 0);
        if (holdsForZero && !RuleMeasurement.isATotal(measure)) {
            item.changed("CAT takes a minute without data for 0, so that " + type
                    + " holds; here such a minute is not judged");
        }
        return test;
    }

    private Map<String, Object> againstBaseline(String type, double amount, ConfigNotes.Item item) {
        boolean rises = type.startsWith("Asc");
        boolean percent = type.endsWith("Per");
        if (baseline == Baseline.FORECAST) {
            item.changed(type + " is measured against the same minutes of last week, and not against CAT's baseline");
            return Map.of((rises ? "rise" : "fall") + (percent ? "Percent" : "By"), amount, "against", "week");
        }
        if (baseline == Baseline.ZERO && !percent) {
            return rises ? Map.of("atLeast", amount * unit) : Map.of("atMost", -amount * unit);
        }
        throw new ImportException(
                type + " needs a baseline, which CAT has only for business metrics, so it never fired");
    }

    private static double amountOf(String text) {
        Matcher unit = UNIT.matcher(text);
        return unit.matches()
                ? ConfigElement.numberOf("the threshold", unit.group(1))
                        * (unit.group(2).equals("M") ? 1 << 20 : 1 << 30)
                        * (unit.group(3).equals("B") ? 8 : 1)
                        * (unit.group(4) == null ? 1 : 60)
                : ConfigElement.numberOf("the threshold", text);
    }

    /** CAT's hours are those in which it checks, and ours those of the minute that is checked, which is the one before. */
    private void addHours(Map<String, Object> condition, List<String> hours, ConfigNotes.Item item) {
        int first = minuteOf(hours.get(0));
        int last = Math.min(DAY_MINUTES - 1, minuteOf(hours.get(1)));
        if (first > last) {
            throw new ImportException("its hours end before they start, so it never fired in CAT");
        }
        if (first > 0 || last < DAY_MINUTES - 1) {
            draft.with(
                    "zone",
                    zone.orElseThrow(() -> new ImportException("its hours are on CAT's clock; give that as --zone"))
                            .getId());
            String ours = LocalTime.MIDNIGHT.plusMinutes(first - 1) + "-" + LocalTime.MIDNIGHT.plusMinutes(last - 1);
            condition.put("hours", ours);
            item.changed(
                    String.join("-", hours) + " is written " + ours + ": the minutes that CAT checked in those hours");
        }
    }

    private static int minuteOf(String time) {
        Matcher clock = CLOCK.matcher(time);
        if (!clock.matches()) {
            throw new ImportException("\"" + time + "\" is not a time, so it never fired in CAT");
        }
        return Integer.parseInt(clock.group(1)) * 60 + Integer.parseInt(clock.group(2));
    }
}
