package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.changes.CallLayers.Layer;
import io.catamount.analyzers.internal.changes.Finding.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what changed because other names are being called, or more of them, although each call is as it was. */
final class TrafficChanges {
    private static final double MIN_CALLS_RATIO = 1.5;

    private final CandidateChanges candidates;
    private final Measure measure;
    private final double needed;

    TrafficChanges(CandidateChanges candidates) {
        this.candidates = candidates;
        this.measure = candidates.measure;
        this.needed = TwoSampleStatistics.needed(candidates.comparison.names.size());
    }

    List<CandidateChange> find(Layer layer, String type, RowPair total, Map<String, RowPair> names) {
        List<CandidateChange> found = new ArrayList<>();
        if (total.before().count > 0 && total.after().count > 0) {
            mix(layer, type, total, names).ifPresent(found::add);
        }
        if (!candidates.layers.isEntry(type)) {
            names.forEach(
                    (name, pair) -> callsPerRequest(layer, type, name, pair).ifPresent(found::add));
        }
        return found;
    }

    /** The part of a type's change that the names' new shares give at their old levels. It is named for the greatest mover. */
    private Optional<CandidateChange> mix(Layer layer, String type, RowPair total, Map<String, RowPair> names) {
        double m = (double) total.before().count;
        double n = (double) total.after().count;
        double usual = total.before().level(measure);
        double delta = 0;
        double greatest = 0;
        Map.Entry<String, RowPair> mover = null;
        for (Map.Entry<String, RowPair> name : names.entrySet()) {
            double before = (double) name.getValue().before().count;
            double after = (double) name.getValue().after().count;
            double part = (after / n - before / m) * (levelNearest(usual, name.getValue()) - usual);
            delta += part;
            if (candidates.sign * part > greatest
                    && Math.abs(TwoSampleStatistics.ofShares(before, m, after, n)) >= needed) {
                greatest = candidates.sign * part;
                mover = name;
            }
        }
        CostShift overall = CostShift.of(measure, total);
        if (mover == null || candidates.sign * delta <= 0) {
            return Optional.empty();
        }
        CostShift shift = new CostShift(usual, Math.max(0, usual + delta), n, 0, overall.evidence());
        CandidateChange candidate = new CandidateChange(
                Kind.MIX, measure, layer, mover.getValue(), shift, "type", type, "name", mover.getKey());
        candidate.whole = total;
        candidate.tentative =
                !candidates.isSignificant(overall, candidates.comparison.types.size()) || !candidates.matters(shift);
        return Optional.of(candidate);
    }

    private Optional<CandidateChange> callsPerRequest(Layer layer, String type, String name, RowPair pair) {
        RowPair requests = candidates.comparison.requests;
        double m = (double) requests.before().count;
        double n = (double) requests.after().count;
        double before = (double) pair.before().count;
        double after = (double) pair.after().count;
        double evidence = candidates.sign * TwoSampleStatistics.ofRates(before, m, after, n);
        if (evidence < needed) {
            return Optional.empty();
        }
        double level = levelNearest(0, pair);
        CostShift shift = new CostShift(level * before / m, level * after / n, n, 0, evidence);
        if (level == 0 || shift.ratio() < MIN_CALLS_RATIO) {
            return Optional.empty();
        }
        CandidateChange candidate =
                new CandidateChange(Kind.CALLS_PER_REQUEST, measure, layer, pair, shift, "type", type, "name", name);
        candidate.whole = requests;
        candidate.tentative = true;
        return Optional.of(candidate);
    }

    /** Of a name's two levels, the one nearer the usual, so that neither noise nor the name's own change is put down to traffic. */
    private double levelNearest(double usual, RowPair pair) {
        return Stream.of(pair.before(), pair.after())
                .filter(row -> row.count > 0)
                .map(row -> row.level(measure))
                .min(Comparator.comparingDouble(level -> Math.abs(level - usual)))
                .orElse(usual);
    }
}
