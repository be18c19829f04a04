package io.catamount.alerting.internal.evaluation;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.alerting.internal.rule.Condition;
import io.catamount.alerting.internal.rule.RuleMeasurement;
import io.catamount.alerting.internal.rule.RuleSource;
import io.catamount.analyzers.internal.business.TagSets;
import io.catamount.common.internal.HttpCodes;
import io.catamount.consumer.internal.access.Glob;
import io.catamount.consumer.report.ReportQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which rows of a report a rule picks, and which of them it sums. Immutable. */
public final class RowSelector {
    public final RuleSource source;

    /** The dimensions that the rule uses, in the report's order. A row's key has a value for each. */
    public final List<String> dimensions;

    final List<String> splitBy;
    final boolean needsDistribution;

    /** The filters without a wildcard, which the report can apply itself. */
    final Map<String, String> exactFilters = new HashMap<>();

    /** Those, and a name that has its method before it. */
    private final Map<String, String> exactValues = new HashMap<>();

    /** Whether a pattern of names begins with a method, as {@code POST /pay} does. */
    private final boolean namesMethod;

    private final Map<String, Glob> wantedTags = new HashMap<>();
    private final List<Glob> wanted = new ArrayList<>();
    private final List<List<Glob>> unwanted = new ArrayList<>();

    public RowSelector(AlertRule rule) {
        source = rule.source();
        splitBy = rule.splitBy();
        rule.filters().forEach((name, pattern) -> {
            if (name.startsWith(TagSets.PREFIX)) {
                wantedTags.put(name.substring(TagSets.PREFIX.length()), new Glob(pattern));
            }
        });
        namesMethod = source == RuleSource.TRANSACTION
                && Stream.concat(
                                Stream.ofNullable(rule.filters().get("name")),
                                rule.exclusions().getOrDefault("name", List.of()).stream())
                        .anyMatch(RowSelector::beginsWithAMethod);
        dimensions = source.dimensions.stream()
                .filter(name -> rule.filters().containsKey(name)
                        || (name.equals("httpMethod") && namesMethod)
                        || (name.equals("tags") && !wantedTags.isEmpty())
                        || rule.exclusions().containsKey(name)
                        || splitBy.contains(name))
                .toList();
        needsDistribution = rule.checks().stream().map(Condition::measure).anyMatch(RuleMeasurement::needsDistribution);
        for (String name : dimensions) {
            Glob glob = globOf(name, rule.filters().getOrDefault(name, "*"));
            glob.exact().ifPresent(value -> exactValues.put(name, value));
            wanted.add(glob);
            unwanted.add(rule.exclusions().getOrDefault(name, List.of()).stream()
                    .map(pattern -> globOf(name, pattern))
                    .toList());
        }
        exactFilters.putAll(exactValues);
        if (namesMethod) {
            exactFilters.remove("name");
        }
    }

    public static boolean beginsWithAMethod(String name) {
        return name.indexOf(' ') > 0 && HttpCodes.isMethod(name.substring(0, name.indexOf(' ')));
    }

    /** People write {@code post} and {@code 5xx}. */
    private static Glob globOf(String dimension, String pattern) {
        return new Glob(
                switch (dimension) {
                    case "httpMethod" -> pattern.toUpperCase(Locale.ROOT);
                    case "httpStatus" -> pattern.replaceFirst("(?i)x+$", "*");
                    default -> pattern;
                });
    }

    /** A query for the rows that may match. */
    public ReportQuery query(String domain, long fromMillis, long toMillis) {
        Map<String, String> filters = new HashMap<>(source.fixedFilters);
        filters.putAll(exactFilters);
        ReportQuery query = new ReportQuery(domain, fromMillis, toMillis, filters).withRowsFor(dimensions);
        return leavesOutProbes() ? query.where("name", new NoProbe()) : query;
    }

    /** Whether a row of the answer to a {@link #query} matches. */
    public boolean matches(Map<String, @Nullable Object> row) {
        return keyOf(dimensions.stream()
                        .map(name -> String.valueOf(row.get(name)))
                        .toList())
                != null;
    }

    /** The key of the only row that can match, if there is no wildcard. */
    Optional<List<String>> onlyRow() {
        return exactFilters.size() == dimensions.size()
                ? Optional.of(dimensions.stream()
                        .map(name -> requireNonNull(exactFilters.get(name)))
                        .toList())
                : Optional.empty();
    }

    /** The key that the row is evaluated under, or null if the row does not match. */
    public @Nullable List<String> keyOf(List<String> row) {
        for (int i = 0; i < dimensions.size(); i++) {
            String value = row.get(i);
            String withMethod = namesMethod && dimensions.get(i).equals("name")
                    ? row.get(dimensions.indexOf("httpMethod")) + " " + value
                    : null;
            Predicate<Glob> fits = glob -> glob.matches(value) || (withMethod != null && glob.matches(withMethod));
            if (!fits.test(wanted.get(i)) || unwanted.get(i).stream().anyMatch(fits)) {
                return null;
            }
        }
        if (!wantedTags.isEmpty()) {
            Map<String, String> tags = TagSets.parse(row.get(dimensions.indexOf("tags")));
            if (!wantedTags.entrySet().stream()
                    .allMatch(tag -> tag.getValue().matches(tags.getOrDefault(tag.getKey(), "")))) {
                return null;
            }
        }
        return splitBy.stream().map(name -> row.get(dimensions.indexOf(name))).toList();
    }

    /**
     * Whether it sums transactions of many names, of which the probes are to be left out. Names are not kept by host and minute, so
     * a rule that uses hosts has them in.
     */
    public boolean leavesOutProbes() {
        return source == RuleSource.TRANSACTION
                && !splitBy.contains("name")
                && !exactValues.containsKey("name")
                && !dimensions.contains("host");
    }

    /** Whether the rule's {@code except} matches this key. */
    boolean excludes(List<String> key) {
        return IntStream.range(0, key.size())
                .anyMatch(index -> unwanted.get(dimensions.indexOf(splitBy.get(index))).stream()
                        .anyMatch(glob -> glob.matches(key.get(index))));
    }

    /** The dimensions that have one value under a key. */
    public Map<String, String> valuesUnder(List<String> key) {
        Map<String, String> values = new TreeMap<>(exactValues);
        for (int i = 0; i < key.size(); i++) {
            values.put(splitBy.get(i), key.get(i));
        }
        return values;
    }
}
