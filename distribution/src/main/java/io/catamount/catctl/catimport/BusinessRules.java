package io.catamount.catctl.catimport;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.rule.AlertRule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * CAT's business rules, whose id is {@code metric:TYPE}. CAT keeps a document for each domain, which does not name it, and
 * another that says which metrics are watched at all.
 */
final class BusinessRules {
    private static final Map<String, String> MEASURES = Map.of("COUNT", "count", "SUM", "sum", "AVG", "mean");
    private static final Pattern FILE_NAME = Pattern.compile("(?i)business[-_.](.+?)\\.xml(\\.gz)?");

    private final ImportOptions options;

    /** By domain and metric. */
    private final Map<List<String>, Metric> metrics = new LinkedHashMap<>();

    private final Set<List<String>> withRules = new HashSet<>();

    /** A custom metric is a formula of others. */
    private record Metric(String file, boolean watched, boolean custom, List<String> shownTypes) {}

    BusinessRules(ImportOptions options) {
        this.options = options;
    }

    void readMetrics(String file, ConfigElement root) {
        String domain = root.text("id");
        for (String element : List.of("business-item-config", "custom-config")) {
            for (ConfigElement metric : root.children(element)) {
                List<String> shown = Stream.of("COUNT", "SUM", "AVG")
                        .filter(type -> metric.flag("show-" + type.toLowerCase(Locale.ROOT), false))
                        .toList();
                metrics.put(
                        List.of(domain, metric.text("id")),
                        new Metric(file, metric.flag("alarm", false), element.equals("custom-config"), shown));
            }
        }
    }

    List<AlertRule> rulesOf(String fileName, ConfigElement rule, ConfigNotes.Item item) {
        String domain = domainOf(fileName);
        String type = rule.text("type");
        if (!MEASURES.containsKey(type) || !rule.text("id").endsWith(":" + type)) {
            throw new ImportException("its id does not end in its type, which is COUNT, SUM or AVG");
        }
        String name = rule.text("id").substring(0, rule.text("id").length() - type.length() - 1);
        Metric metric = metrics.get(List.of(domain, name));
        withRules.add(List.of(domain, name));
        if (metric == null) {
            item.changed(
                    "CAT used it only if its metric's alarm was on, which no business-report-config here tells; it is switched on");
        } else if (metric.custom) {
            throw new ImportException("its metric is a formula of others, and a rule here reads one metric");
        } else if (!metric.watched) {
            item.changed(
                    "it is switched off, as its metric's alarm is; CAT still used it if the metric was on its business dashboard");
        }
        return conditionsOf(draftOf(domain, name, type, metric == null || metric.watched), type)
                .rulesOf(rule, item);
    }

    private String domainOf(String fileName) {
        Matcher named = FILE_NAME.matcher(fileName);
        if (named.matches()) {
            return named.group(1);
        }
        if (options.domains().size() == 1) {
            return options.domains().get(0);
        }
        throw new ImportException("it does not name its domain; call the file business-DOMAIN.xml");
    }

    /** Call it after the last rule. A metric that is watched and has no rule has a standard one in CAT. */
    List<AlertRule> standardRules(ConfigNotes notes) {
        List<AlertRule> rules = new ArrayList<>();
        metrics.forEach((key, metric) -> {
            if (metric.watched && !withRules.contains(key)) {
                notes.carry(metric.file + ", CAT's standard rule for " + key.get(1), item -> {
                    if (metric.custom) {
                        throw new ImportException(
                                "its metric is a formula of others, and a rule here reads one metric");
                    }
                    metric.shownTypes.forEach(type -> rules.addAll(standardRule(key, type, item)));
                });
            }
        });
        return rules;
    }

    private List<AlertRule> standardRule(List<String> key, String type, ConfigNotes.Item item) {
        RuleDraft draft = draftOf(key.get(0), key.get(1), type, true);
        CatConditions conditions = conditionsOf(draft, type);
        return draft.rules(List.of(CatConditions.joined(
                List.of(
                        conditions.testOf("DescPer", "50", 3, item),
                        conditions.testOf("DescVal", "100", 3, item),
                        conditions.testOf("FluDescPer", "20", 3, item)),
                "critical")));
    }

    private RuleDraft draftOf(String domain, String name, String type, boolean enabled) {
        return new RuleDraft("business", domain + " " + name + ":" + type, RuleDraft.listItem(domain), enabled, options)
                .with("where", Map.of("name", RuleDraft.exactly(name)));
    }

    private CatConditions conditionsOf(RuleDraft draft, String type) {
        return new CatConditions(
                draft, requireNonNull(MEASURES.get(type)), CatConditions.Baseline.FORECAST, 1, options.givenZone());
    }
}
