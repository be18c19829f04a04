package io.catamount.catctl.catimport;

import io.catamount.alerting.internal.rule.AlertRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** CAT's heartbeat rules. Each item names a figure as {@code group:name}, and its domains by a regular expression. */
final class HeartbeatRules {
    private static final double KIB = 1 << 10;

    /** The figures that CAT's own display policy turns into their growth in a minute, or scales. */
    private static final Pattern STANDARD_DELTA =
            Pattern.compile("GC:((ParNew|ConcurrentMarkSweep|G1 (Young|Old) Generation)(Count|Time)|PS MarkSweepCount)"
                    + "|FrameworkThread:StartedThread|CatUsage:(Produced|Overflowed|Bytes)");

    private static final Pattern STANDARD_MEGABYTES =
            Pattern.compile("System:Free(PhysicalMemory|SwapSpaceSize)|Disk:/(data)? Free"
                    + "|JVMHeap:((Eden|Survivor) Usage|(G1|Par) (Eden|Survivor) Space|Code Cache|(CMS|G1) (Old|Perm) Gen)"
                    + "|HeapUsage:((Eden|Survivor)Usage|CodeCache|Par(Eden|Survivor)Space|CMS(Old|Perm)Gen)");

    private static final Pattern SIMPLE_EXPRESSION = Pattern.compile("(\\^?)([\\p{L}\\p{N}_.*\\\\-]+?)(\\$?)");

    private final ImportOptions options;

    /** By {@code group:name}. Empty if no policy was given. */
    private Optional<Map<String, ConfigElement>> policy = Optional.empty();

    /** For each figure, the expressions of the rules so far that are switched on. */
    private final Map<String, Set<String>> expressions = new TreeMap<>();

    HeartbeatRules(ImportOptions options) {
        this.options = options;
    }

    void readPolicy(ConfigElement root) {
        Map<String, ConfigElement> figures = new HashMap<>();
        for (ConfigElement group : root.children("group")) {
            String prefix = group.text("id") + ":";
            for (ConfigElement metric : group.children("metric")) {
                figures.put(prefix + metric.text("id"), metric);
                Stream.of("unit", "delta").forEach(metric::text);
            }
        }
        policy = Optional.of(figures);
    }

    List<AlertRule> rulesOf(ConfigElement rule, ConfigNotes.Item item) {
        List<AlertRule> rules = new ArrayList<>();
        for (ConfigElement metric : rule.children("metric-item")) {
            String figure = metric.text("metricItemText");
            String domains = metric.text("productText");
            // CAT's form sets these, and its heartbeat alerts do not read them.
            Stream.of("monitorCount", "monitorSum", "monitorAvg").forEach(metric::text);
            item.carry(figure, part -> rules.addAll(rulesOf(rule, figure, domains, part)));
        }
        if (rules.isEmpty()) {
            throw new ImportException("none of its figures can be carried over");
        }
        return rules;
    }

    private List<AlertRule> rulesOf(ConfigElement rule, String figure, String domains, ConfigNotes.Item item) {
        String[] key = figure.split(":", 2);
        if (key.length < 2) {
            throw new ImportException("it is not GROUP:NAME, so it never fired in CAT 3");
        }
        boolean enabled = rule.flag("available", true);
        RuleDraft draft = new RuleDraft(
                        "heartbeat",
                        String.join(" ", rule.text("id"), figure, domains).strip(),
                        patternsOf(domains, item),
                        enabled,
                        options)
                .with("where", Map.of("group", RuleDraft.exactly(key[0]), "name", RuleDraft.exactly(key[1])))
                .with("per", List.of("host"));
        List<AlertRule> rules = new CatConditions(
                        draft, "mean", CatConditions.Baseline.ZERO, unitOf(figure, item), options.givenZone())
                .rulesOf(rule, item);
        if (enabled) {
            expressions.computeIfAbsent(figure, absent -> new TreeSet<>()).add(domains);
        }
        return rules;
    }

    private double unitOf(String figure, ConfigNotes.Item item) {
        Optional<ConfigElement> given = policy.map(figures -> figures.get(figure));
        if (policy.isEmpty()
                ? STANDARD_DELTA.matcher(figure).matches()
                : given.filter(metric -> metric.flag("delta", false)).isPresent()) {
            throw new ImportException(
                    "CAT tested its growth in each minute, and a rule here reads only its running total");
        }
        String unit = policy.isEmpty()
                ? STANDARD_MEGABYTES.matcher(figure).matches() ? "M" : "1"
                : given.flatMap(metric -> metric.optional("unit")).orElse("1");
        if (policy.isEmpty()) {
            item.changed("the unit of " + figure + " is taken to be " + unit
                    + ", as CAT comes; if that was changed, give heartbeat-display-policy.xml too");
        }
        int power = List.of("K", "M", "G").indexOf(unit) + 1;
        return power > 0 ? Math.pow(KIB, power) : ConfigElement.numberOf("the unit", unit);
    }

    /** CAT looks for the expression anywhere in a domain's name. */
    private static String patternsOf(String expression, ConfigNotes.Item item) {
        if (expression.isEmpty()) {
            return "*";
        }
        List<String> patterns = new ArrayList<>();
        for (String choice : expression.split("\\|", -1)) {
            Matcher simple = SIMPLE_EXPRESSION.matcher(choice);
            String text = simple.matches() ? simple.group(2).replace(".*", "/").replace("\\.", ".") : "*";
            if (text.contains("*") || text.contains("\\")) {
                throw new ImportException(
                        "no pattern of domains says what the regular expression " + expression + " does");
            }
            patterns.add(((simple.group(1).isEmpty() ? "/" : "")
                            + text
                            + (simple.group(3).isEmpty() ? "/" : ""))
                    .replaceAll("/+", "*"));
        }
        item.changed("the expression " + expression + " becomes the domains " + String.join(", ", patterns));
        return String.join(", ", patterns);
    }

    /** Call it after the last rule. */
    void noteOverlaps(ConfigNotes notes) {
        expressions.forEach((figure, domains) -> {
            if (domains.size() > 1) {
                notes.changed(
                        "the heartbeat rules of " + figure,
                        "where several fit a domain, CAT used only those that name it most exactly; here all apply");
            }
        });
    }
}
