package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.changes.Finding.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Tells causes from symptoms. The time or failures that a cause adds appear again in every other breakdown of its calls,
 * and in every breakdown of the calls around them. So a cause has its own size as a budget for each such breakdown, and a
 * candidate that the budgets cover is a symptom. Going from the innermost calls outwards, any other candidate is a cause.
 */
final class CauseAttribution {
    /** Sizes are estimates, so a cause's budget is somewhat over its size, and covering half of a candidate is enough. */
    private static final double SLACK = 1.25;

    private static final double COVER = 0.5;

    /** Failing one request in twenty is taken to be as bad as doubling the time of all. */
    private static final double WEIGHT_OF_FAILURES = 20;

    /** Only the greatest, so that a flood of names cannot make this slow. */
    private static final int MAX_CANDIDATES_OF_A_KIND = 500;

    private record Budget(CandidateChange cause, List<Object> breakdown) {}

    private final CandidateChanges source;
    private final List<CandidateChange> candidates = new ArrayList<>();
    private final List<CandidateChange> causes = new ArrayList<>();
    private final Map<Budget, Double> spent = new HashMap<>();

    /** Pairs of a cause and a host that it has explained. */
    private final Set<List<Object>> hostsExplained = new HashSet<>();

    CauseAttribution(CandidateChanges source) {
        this.source = source;
    }

    /** The causes and their symptoms, in no order. */
    List<CandidateChange> run() {
        List<CandidateChange> found = source.find();
        for (Kind kind : Kind.values()) {
            found.stream()
                    .filter(candidate -> candidate.kind == kind)
                    .sorted(Comparator.comparingDouble(candidate -> -candidate.size()))
                    .limit(MAX_CANDIDATES_OF_A_KIND)
                    .forEach(candidates::add);
        }
        CandidateChange newMix = candidates.stream()
                .filter(candidate -> isListedMix(candidate) && source.layers.isEntry(candidate.subjectValue("type")))
                .findFirst()
                .orElse(null);
        // A new mix of requests already explains a change in the calls per request.
        candidates.removeIf(candidate -> newMix != null && candidate.kind == Kind.CALLS_PER_REQUEST);

        candidates.stream()
                .collect(Collectors.groupingBy(candidate -> candidate.layer.depth(), TreeMap::new, Collectors.toList()))
                .values()
                .forEach(this::classify);
        for (CandidateChange cause : causes) {
            if (newMix != null && cause.kind == Kind.MIX && !source.layers.isEntry(cause.subjectValue("type"))) {
                cause.cause = newMix;
            }
        }
        mergeHosts();
        if (source.measure == Measure.FAILURES) {
            candidates.addAll(new ExceptionChanges(source).placeAmong(candidates));
        }
        candidates.forEach(candidate -> candidate.cause = candidate.cause == null ? null : root(candidate));
        dropUninformative();
        assignShares();
        return candidates;
    }

    private void classify(List<CandidateChange> ofOneDepth) {
        List<CandidateChange> open = new ArrayList<>(ofOneDepth);
        open.removeIf(CandidateChange::isAboutTraffic);
        // The smallest changes spend the budgets first, so that a name with a problem of its own is left as a cause.
        open.sort(Comparator.comparingDouble(candidate -> Math.abs(candidate.shift.delta())));
        open.removeIf(this::explainByCauses);
        ofOneDepth.stream().filter(CandidateChange::isAboutTraffic).forEach(causes::add);
        open.sort(Comparator.comparingDouble(candidate -> -candidate.fit()));
        for (CandidateChange candidate : open) {
            if (!explainByCauses(candidate)) {
                causes.add(candidate);
            }
        }
    }

    private boolean explainByCauses(CandidateChange candidate) {
        List<Budget> budgets = causes.stream()
                .filter(cause -> canExplain(cause, candidate))
                .map(cause -> new Budget(cause, candidate.breakdown()))
                .sorted(Comparator.comparingDouble(budget -> -remaining(budget)))
                .toList();
        if (budgets.isEmpty() || budgets.stream().mapToDouble(this::remaining).sum() < COVER * candidate.size()) {
            return false;
        }
        candidate.cause = budgets.get(0).cause;
        if (candidate.kind == Kind.HOST) {
            hostsExplained.add(List.of(budgets.get(0).cause, candidate.subjectValue("host")));
        }
        double needed = candidate.size();
        for (Budget budget : budgets) {
            double taken = Math.min(needed, remaining(budget));
            spent.merge(budget, taken, Double::sum);
            needed -= taken;
        }
        return true;
    }

    private double remaining(Budget budget) {
        return SLACK * budget.cause.size() - spent.getOrDefault(budget, 0.0);
    }

    private boolean canExplain(CandidateChange cause, CandidateChange candidate) {
        boolean within = cause.layer.depth() < candidate.layer.depth() && cause.kind != Kind.MIX;
        boolean sameCalls = cause.layer.equals(candidate.layer)
                && !cause.breakdown().equals(candidate.breakdown())
                && (cause.subjectValue("type").isEmpty()
                        || candidate.subjectValue("type").isEmpty()
                        || cause.subjectValue("type").equals(candidate.subjectValue("type")))
                && cause.kind != Kind.CALLS_PER_REQUEST
                && !(cause.kind == Kind.MIX && candidate.kind == Kind.NAME);
        if (candidate.kind != Kind.HOST) {
            return within || sameCalls;
        }
        // A cause that is spread over all hosts cannot explain why one host stands out.
        return within
                ? hostsExplained.contains(List.of(cause, candidate.subjectValue("host")))
                : sameCalls
                        && cause.shift.calls() <= 1.5 * candidate.shift.calls()
                        && cause.size() <= 1.5 * candidate.size();
    }

    /** A host is one finding however many of its types changed: the outermost that shows most of the change. */
    private void mergeHosts() {
        Map<String, List<CandidateChange>> byHost = causes.stream()
                .filter(cause -> cause.kind == Kind.HOST)
                .collect(Collectors.groupingBy(cause -> cause.subjectValue("host")));
        for (List<CandidateChange> types : byHost.values()) {
            double most =
                    types.stream().mapToDouble(CandidateChange::size).max().orElseThrow();
            CandidateChange shown = types.stream()
                    .filter(type -> type.size() >= COVER * most)
                    .max(Comparator.comparingInt((CandidateChange type) -> type.layer.depth())
                            .thenComparingDouble(CandidateChange::size))
                    .orElseThrow();
            types.stream().filter(type -> type != shown).forEach(type -> type.cause = shown);
            candidates.removeIf(candidate -> candidate != shown && types.contains(candidate));
        }
    }

    private void dropUninformative() {
        // A database is no slower for being sent other statements.
        candidates.removeIf(candidate ->
                root(candidate).kind == Kind.MIX && root(candidate).layer.isOutgoing());
        Set<CandidateChange> explaining = candidates.stream()
                .filter(candidate -> candidate.cause != null && !candidate.isAboutTraffic())
                .map(CauseAttribution::root)
                .collect(Collectors.toSet());
        candidates.removeIf(candidate -> root(candidate).tentative && !explaining.contains(root(candidate)));
        candidates.removeIf(
                candidate -> candidate.cause != null && (candidate.kind == Kind.TYPE || candidate.isAboutTraffic()));
    }

    private void assignShares() {
        double ofCauses = candidates.stream()
                .filter(candidate -> candidate.cause == null && candidate.kind != Kind.ERROR)
                .mapToDouble(CandidateChange::size)
                .sum();
        double ofRequests = source.comparison.types.entrySet().stream()
                .filter(type -> source.layers.isEntry(type.getKey().get(0)))
                .map(type -> CostShift.of(source.measure, type.getValue()))
                .filter(shift -> source.isSignificant(shift, 1))
                .mapToDouble(shift -> Math.abs(shift.excess()))
                .sum();
        // An exception that is logged and fails nothing has no share.
        double ofSymptoms = candidates.stream()
                .filter(candidate -> candidate.kind != Kind.ERROR)
                .mapToDouble(CandidateChange::size)
                .max()
                .orElse(0);
        double whole = Math.max(ofRequests, Math.max(ofCauses, ofSymptoms));
        double unit = source.measure == Measure.LATENCY
                ? source.usualMillis()
                : (double) source.comparison.requests.after().count / WEIGHT_OF_FAILURES;
        for (CandidateChange candidate : candidates) {
            candidate.share = whole == 0 ? 0 : Math.min(1, candidate.size() / whole);
            candidate.impact = candidate.share * whole / Math.max(unit, 0.001);
        }
    }

    private static boolean isListedMix(CandidateChange candidate) {
        return candidate.kind == Kind.MIX && !candidate.tentative;
    }

    private static CandidateChange root(CandidateChange candidate) {
        return candidate.cause == null ? candidate : root(candidate.cause);
    }
}
