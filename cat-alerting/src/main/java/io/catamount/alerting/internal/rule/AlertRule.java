package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.PastedText;
import io.catamount.consumer.internal.access.GlobList;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * An alert rule as people write it and the store keeps it. {@link RuleChecker} validates it.
 *
 * @param domain a {@link GlobList}. Each service that matches is evaluated separately, in each environment and namespace
 * @param where patterns for some of the source's dimensions. Rows that match are summed
 * @param per the dimensions whose values are evaluated separately, each combination as one key
 * @param conditions any of which makes it fire
 */
@Doc(name = "Rule")
public record AlertRule(
        String name,
        Optional<String> description,
        @Doc(schema = "default: true") Optional<Boolean> enabled,
        RuleSource source,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> domain,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> environment,
        @CommaSeparated @Doc(schema = "default: '*'") Optional<String> namespace,
        Optional<Map<String, String>> where,
        Optional<Map<String, List<String>>> except,
        @CommaSeparated Optional<List<String>> per,
        @Doc(schema = "default: UTC") Optional<String> zone,
        @Doc(schema = "default: 1") Optional<Integer> recoverMinutes,
        List<Condition> conditions) {

    /** Strips pasted blanks here, so that stored rules lose theirs too. */
    public AlertRule {
        name = PastedText.strip(name);
        domain = domain.map(GlobList::normalize);
        environment = environment.map(GlobList::normalize);
        namespace = namespace.map(GlobList::normalize);
        where = where.map(patterns -> mapValues(patterns, PastedText::strip));
        except = except.map(patterns -> mapValues(patterns, PastedText::stripAll));
        per = per.map(names -> names.stream()
                .map(one -> source.dimensions.stream()
                        .filter(PastedText.strip(one)::equalsIgnoreCase)
                        .findFirst()
                        .orElse(PastedText.strip(one)))
                .toList());
        zone = zone.map(PastedText::strip);
    }

    private static <V> Map<String, V> mapValues(Map<String, V> values, UnaryOperator<V> change) {
        Map<String, V> changed = new LinkedHashMap<>(values);
        changed.replaceAll((key, value) -> change.apply(value));
        return changed;
    }

    public boolean isEnabled() {
        return enabled.orElse(true);
    }

    /** The server's own figures belong to no domain. */
    public ServicePattern services() {
        return new ServicePattern(source == RuleSource.SERVER ? "" : domain.orElse("*"), environment, namespace);
    }

    public Map<String, String> filters() {
        return where.orElse(Map.of());
    }

    public Map<String, List<String>> exclusions() {
        return except.orElse(Map.of());
    }

    public List<String> splitBy() {
        return per.orElse(List.of());
    }

    public ZoneId zoneId() {
        return ZoneId.of(zone.orElse("UTC"));
    }

    public int healthyMinutesToRecover() {
        return recoverMinutes.orElse(1);
    }

    /** Every condition, and those joined to them. */
    public List<Condition> checks() {
        return conditions.stream()
                .flatMap(condition -> condition.withJoined().stream())
                .toList();
    }

    /** Whether the other rule measures all that this one does, and so can take over its alerts. */
    public boolean isContinuedBy(AlertRule other) {
        return rows().equals(other.rows()) && other.measures().containsAll(measures());
    }

    /** What the rule watches, whatever its name and thresholds are. */
    List<Object> subject() {
        return List.of(domain.orElse("*"), environment, namespace, rows(), measures());
    }

    private List<Object> rows() {
        return List.of(source, filters(), summedExclusions(), splitBy());
    }

    private Set<List<Object>> measures() {
        return conditions.stream()
                .map(test -> List.<Object>of(test.measure(), test.slowMs(), test.alertsOnHigh()))
                .collect(Collectors.toSet());
    }

    /** The exclusions that change what is summed under a key. The others only remove whole keys. */
    private Map<String, List<String>> summedExclusions() {
        Map<String, List<String>> summed = new HashMap<>(exclusions());
        splitBy().forEach(summed::remove);
        return summed;
    }
}
