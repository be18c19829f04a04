package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.changes.Finding.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the exceptions whose rate changed, and links them to the other changes in failures. An exception is the cause of names
 * that fail about as often. If one host or one downstream fails that often, that is the cause and the exception a symptom.
 */
final class ExceptionChanges {
    private static final double MIN_RATIO = 1.5;
    private static final int MAX_ERRORS = 100;

    /** A database that takes a greater share of the calls locates the fault no better than the exception does. */
    private static final double MAX_SHARE_OF_A_PLACE = 0.75;

    private final RangeComparison comparison;
    private final CallLayers layers;
    private final int sign;

    ExceptionChanges(CandidateChanges source) {
        this.comparison = source.comparison;
        this.layers = source.layers;
        this.sign = source.sign;
    }

    /** Returns the errors, having linked them with the causes among the others. */
    List<CandidateChange> placeAmong(List<CandidateChange> others) {
        List<CandidateChange> errors = find();
        for (CandidateChange error : errors) {
            List<CandidateChange> causes = others.stream()
                    .filter(other -> other.cause == null && !other.tentative)
                    .sorted(Comparator.comparingDouble(cause -> -cause.size()))
                    .toList();
            error.cause = causes.stream()
                    .filter(cause -> cause.size() >= 0.6 * error.size()
                            && cause.size() <= 3 * error.size()
                            && isWhereItIsThrown(cause, error))
                    .findFirst()
                    .orElse(null);
            double left = error.cause == null ? 1.25 * error.size() : 0;
            for (CandidateChange cause : causes) {
                if (left >= cause.size() / 2 && cause.kind != Kind.HOST && cause.kind != Kind.MIX) {
                    cause.cause = error;
                    left -= cause.size();
                }
            }
        }
        return errors;
    }

    private boolean isWhereItIsThrown(CandidateChange cause, CandidateChange error) {
        return switch (cause.kind) {
            case HOST, DOWNSTREAM_HOST, MIX -> true;
            case DOWNSTREAM ->
                cause.layer.name().equals(CallLayers.SERVICE)
                        || cause.shift.calls() < MAX_SHARE_OF_A_PLACE * callsOfKind(cause.subjectValue("kind"));
            // If the exception occurs in both ranges, the call that throws it is the more useful finding.
            case NAME ->
                error.pair.before().count > 0
                        && error.pair.after().count > 0
                        && !layers.isEntry(cause.subjectValue("type"));
            default -> false;
        };
    }

    private double callsOfKind(String kind) {
        return comparison.downstreams.entrySet().stream()
                .filter(edge -> edge.getKey().get(0).equals(kind))
                .mapToDouble(edge -> (double) edge.getValue().after().count)
                .sum();
    }

    /** The greatest first. */
    private List<CandidateChange> find() {
        Map<List<String>, Double> excessOfClass = new HashMap<>();
        comparison.errors.forEach((key, pair) ->
                excessOfClass.merge(key.subList(0, 2), sign * perRequest(pair).excess(), Double::sum));
        List<CandidateChange> found = new ArrayList<>();
        comparison.errors.forEach((key, pair) -> {
            CostShift shift = perRequest(pair);
            // A release can give an old exception a new stack, and then there are no more of its class than before.
            if (shift.evidence() >= TwoSampleStatistics.needed(comparison.errors.size())
                    && shift.ratio() >= MIN_RATIO
                    && excessOfClass.getOrDefault(key.subList(0, 2), 0.0) >= sign * shift.excess() / 2) {
                found.add(new CandidateChange(
                        Kind.ERROR,
                        Measure.FAILURES,
                        CallLayers.outgoing("error"),
                        pair,
                        shift,
                        "type",
                        key.get(0),
                        "name",
                        key.get(1),
                        "fingerprint",
                        key.get(2)));
            }
        });
        return found.stream()
                .sorted(Comparator.comparingDouble(error -> -error.size()))
                .limit(MAX_ERRORS)
                .toList();
    }

    private CostShift perRequest(RowPair error) {
        double m = (double) comparison.requests.before().count;
        double n = (double) comparison.requests.after().count;
        double before = (double) error.before().count;
        double after = (double) error.after().count;
        return new CostShift(
                before / Math.max(1, m),
                after / Math.max(1, n),
                n,
                0,
                sign * TwoSampleStatistics.ofRates(before, m, after, n));
    }
}
