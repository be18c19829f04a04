package io.catamount.catctl.catimport;

import static java.util.Objects.requireNonNullElse;

import io.catamount.consumer.internal.history.ImportedHour;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Divides a type's calls into leaves, each of one name and one host, as finely as CAT's documents allow. Each call is in
 * one leaf: what a wider reading has beyond the finer ones goes under an unknown name or host.
 */
final class TypeBreakdown {
    private static final String UNKNOWN = ImportedHour.UNKNOWN;

    private final CatKey whole;
    private final Map<CatKey, CatFigures> given;
    private final Map<CatKey, CatFigures> leaves = new LinkedHashMap<>();

    TypeBreakdown(String type, Map<CatKey, CatFigures> given) {
        this.whole = new CatKey(type, null, null);
        this.given = given;
        given.forEach((key, calls) -> {
            if (key.isLeaf()) {
                leaves.put(key, calls);
            }
        });
        // The rest of the names and the rest of the hosts may be the same calls, so only one of them can be used.
        if (!addRests(key -> key.withHost(null))) {
            addRests(key -> key.withName(null));
        }
        CatFigures ofHosts = given.entrySet().stream()
                .filter(one -> one.getKey().name() == null && one.getKey().host() != null)
                .map(Map.Entry::getValue)
                .reduce(CatFigures.NONE, CatFigures::plus);
        addRest(whole, givenFor(whole).orBetter(ofHosts), sumsBy(CatKey::wholeType));
    }

    private boolean addRests(UnaryOperator<CatKey> group) {
        Map<CatKey, CatFigures> known = sumsBy(group);
        boolean added = false;
        for (CatKey key : given.keySet()) {
            if (!key.equals(whole) && key.equals(group.apply(key))) {
                added |= addRest(key, givenFor(key), known);
            }
        }
        return added;
    }

    private boolean addRest(CatKey group, CatFigures calls, Map<CatKey, CatFigures> known) {
        CatFigures rest = calls.minus(known.getOrDefault(group, CatFigures.NONE));
        if (rest.count() > 0) {
            CatKey key = new CatKey(
                    group.type(), requireNonNullElse(group.name(), UNKNOWN), requireNonNullElse(group.host(), UNKNOWN));
            leaves.merge(key, rest, CatFigures::plus);
        }
        return rest.count() > 0;
    }

    /** For a report that is too large with them. */
    void forgetHosts() {
        Map<CatKey, CatFigures> byName = sumsBy(key -> key.withHost(UNKNOWN));
        leaves.clear();
        leaves.putAll(byName);
    }

    /** The leaves, summed by a key. Each sum has the percentiles and minutes of a reading of just its calls, if there is one. */
    Map<CatKey, CatFigures> sumsBy(UnaryOperator<CatKey> group) {
        Map<CatKey, CatFigures> sums = new LinkedHashMap<>();
        leaves.forEach((key, calls) -> sums.merge(group.apply(key), completed(key, calls), CatFigures::plus));
        sums.replaceAll(this::completed);
        return sums;
    }

    private CatFigures completed(CatKey key, CatFigures calls) {
        return Stream.of(key, key.withHost(null), key.withName(null), whole)
                .map(this::givenFor)
                .reduce(calls, CatFigures::completedBy);
    }

    private CatFigures givenFor(CatKey key) {
        return given.getOrDefault(key, CatFigures.NONE);
    }

    long count() {
        return leaves.values().stream().mapToLong(CatFigures::count).sum();
    }

    /** Whether every call has its name and its host, and if asked its minute. */
    boolean isComplete(boolean withMinutes) {
        return leaves.entrySet().stream()
                .allMatch(leaf -> given.containsKey(leaf.getKey())
                        && !(withMinutes && leaf.getValue().minutes().isEmpty()));
    }
}
