package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.PastedText;
import io.catamount.consumer.internal.access.GlobList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules, SLOs and routes. Immutable. */
public record AlertDefinitions(List<AlertRule> rules, List<Slo> slos, List<AlertRoute> routes) {
    public AlertDefinitions {
        rules = List.copyOf(rules);
        slos = List.copyOf(slos);
        routes = List.copyOf(routes);
    }

    /** The rules to evaluate, the SLOs' among them. */
    public List<AlertRule> enabledRules() {
        return allRules().filter(AlertRule::isEnabled).toList();
    }

    private Stream<AlertRule> allRules() {
        return Stream.concat(rules.stream(), slos.stream().map(Slo::asRule));
    }

    /** A copy whose routes still match the renamed rules. The map is from old names to new ones. */
    public AlertDefinitions withRenames(Map<String, String> renamed) {
        return new AlertDefinitions(
                rules,
                slos,
                routes.stream()
                        .map(route -> route.withRenames(renamesFor(
                                route.domain().orElse("*"), route.rule().orElse("*"), renamed)))
                        .toList());
    }

    /** The renames that a route or a silence follows: those of rules that it names, or that are about its services. */
    public Map<String, String> renamesFor(String domains, String rulePatterns, Map<String, String> renamed) {
        Map<String, String> followed = new TreeMap<>(renamed);
        followed.entrySet()
                .removeIf(rename -> !PastedText.items(rulePatterns).contains(rename.getKey())
                        && allRules()
                                .filter(rule -> rule.name().equals(rename.getValue()))
                                .noneMatch(rule -> GlobList.overlap(
                                        domains,
                                        OwnDefinitions.selectionOf(rule).names())));
        return followed;
    }

    /** The renames that lead to {@code next}, which a file cannot state: one rule goes, and one comes that watches the same. */
    public Map<String, String> renamedIn(AlertDefinitions next) {
        Map<List<Object>, List<AlertRule>> added = next.missingFrom(this);
        Map<String, String> renamed = new TreeMap<>();
        missingFrom(next).forEach((subject, gone) -> {
            List<AlertRule> come = added.getOrDefault(subject, List.of());
            if (gone.size() == 1 && come.size() == 1) {
                renamed.put(gone.get(0).name(), come.get(0).name());
            }
        });
        return renamed;
    }

    private Map<List<Object>, List<AlertRule>> missingFrom(AlertDefinitions other) {
        Set<String> names = other.allRules().map(AlertRule::name).collect(Collectors.toSet());
        return allRules()
                .filter(rule -> !names.contains(rule.name()))
                .collect(Collectors.groupingBy(
                        rule -> List.of(rule.subject(), rule.name().startsWith(Slo.RULE_PREFIX))));
    }
}
