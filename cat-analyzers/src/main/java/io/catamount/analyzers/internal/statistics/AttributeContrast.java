package io.catamount.analyzers.internal.statistics;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.input.Doc;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the attributes that set some calls apart from the others. They are compared within each stratum, by Mantel and Haenszel's
 * test, so that an attribute is not blamed for belonging to a route that is slow anyway. For one use.
 */
public final class AttributeContrast {
    /** Where keys tell the same calls apart, the one that people act on comes first. */
    private static final List<String> PREFERRED =
            List.of("service.version", "version", "host", "k8s.pod.name", "k8s.node.name", "peerHost");

    private static final int LEAST_CALLS = 3;

    @Doc(name = "Particular")
    public record Difference(
            String key,
            String value,

            @Doc("Of the calls in question, the share that have it.")
            double share,

            @Doc("Of the other calls.") double otherShare) {}

    private record Scored(Difference difference, double evidence) {}

    /** Calls in question, and all calls. */
    private static final class Counts {
        double chosen;
        double all;

        void add(boolean isChosen) {
            chosen += isChosen ? 1 : 0;
            all++;
        }
    }

    private final Counts total = new Counts();
    private final Map<Object, Counts> strata = new HashMap<>();
    private final Map<KeyValue, Map<Object, Counts>> having = new HashMap<>();

    public void add(boolean chosen, Object stratum, Set<KeyValue> attributes) {
        total.add(chosen);
        strata.computeIfAbsent(stratum, absent -> new Counts()).add(chosen);
        for (KeyValue attribute : attributes) {
            having.computeIfAbsent(attribute, absent -> new HashMap<>(2))
                    .computeIfAbsent(stratum, absent -> new Counts())
                    .add(chosen);
        }
    }

    /**
     * The most telling first.
     *
     * @param leastGap by how much more of the chosen calls than of the others must have it
     * @param leastOfBest how much of the best one's evidence the rest must have
     */
    public List<Difference> rank(double leastGap, double leastOfBest) {
        List<Scored> found = new ArrayList<>();
        having.forEach((attribute, byStratum) -> {
            double chosen = byStratum.values().stream()
                    .mapToDouble(counts -> counts.chosen)
                    .sum();
            double others = byStratum.values().stream()
                            .mapToDouble(counts -> counts.all)
                            .sum()
                    - chosen;
            Difference difference = new Difference(
                    attribute.key(), attribute.value(), chosen / total.chosen, others / (total.all - total.chosen));
            if (chosen >= LEAST_CALLS
                    && difference.share - difference.otherShare >= leastGap
                    && withinStrata(byStratum) >= TwoSampleStatistics.needed(having.size())) {
                found.add(new Scored(
                        difference,
                        TwoSampleStatistics.ofShares(others, total.all - total.chosen, chosen, total.chosen)));
            }
        });
        double best = found.stream().mapToDouble(Scored::evidence).max().orElse(0);
        return found.stream()
                .filter(one -> one.evidence >= leastOfBest * best)
                .sorted(Comparator.comparingDouble((Scored one) -> -one.evidence)
                        .thenComparingInt(
                                one -> Math.floorMod(PREFERRED.indexOf(one.difference.key), PREFERRED.size() + 1))
                        .thenComparing(one -> one.difference.key + "=" + one.difference.value))
                .map(Scored::difference)
                .toList();
    }

    private double withinStrata(Map<Object, Counts> byStratum) {
        double excess = 0;
        double variance = 0;
        for (Map.Entry<Object, Counts> entry : byStratum.entrySet()) {
            Counts all = requireNonNull(strata.get(entry.getKey()));
            Counts with = entry.getValue();
            double share = all.chosen / all.all;
            excess += with.chosen - with.all * share;
            variance += all.all < 2 ? 0 : with.all * share * (1 - share) * (all.all - with.all) / (all.all - 1);
        }
        return excess <= 0.5 || variance == 0 ? 0 : (excess - 0.5) * (excess - 0.5) / variance / 2;
    }
}
