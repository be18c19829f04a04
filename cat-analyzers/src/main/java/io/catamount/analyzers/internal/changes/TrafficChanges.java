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

    private final CandidateChanges suspects;
    private final Measure measure;
    private final double needed;

    TrafficChanges(CandidateChanges suspects) {
        this.suspects = suspects;
        this.measure = suspects.measure;
        this.needed = TwoSampleStatistics.needed(suspects.survey.names.size());
    }

    List<CandidateChange> find(Layer layer, String type, RowPair total, Map<String, RowPair> names) {
        List<CandidateChange> found = new ArrayList<>();
        if (total.before().count > 0 && total.after().count > 0) {
            mix(layer, type, total, names).ifPresent(found::add);
        }
        if (!suspects.layers.isEntry(type)) {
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
            if (suspects.sign * part > greatest
                    && Math.abs(TwoSampleStatistics.ofShares(before, m, after, n)) >= needed) {
                greatest = suspects.sign * part;
                mover = name;
            }
        }
        CostShift overall = CostShift.of(measure, total);
        if (mover == null || suspects.sign * delta <= 0) {
            return Optional.empty();
        }
        CostShift shift = new CostShift(usual, Math.max(0, usual + delta), n, 0, overall.evidence());
        CandidateChange suspect = new CandidateChange(
                Kind.MIX, measure, layer, mover.getValue(), shift, "type", type, "name", mover.getKey());
        suspect.whole = total;
        suspect.tentative = !suspects.isReal(overall, suspects.survey.types.size()) || !suspects.matters(shift);
        return Optional.of(suspect);
    }

    private Optional<CandidateChange> callsPerRequest(Layer layer, String type, String name, RowPair pair) {
        RowPair requests = suspects.survey.requests;
        double m = (double) requests.before().count;
        double n = (double) requests.after().count;
        double before = (double) pair.before().count;
        double after = (double) pair.after().count;
        double evidence = suspects.sign * TwoSampleStatistics.ofRates(before, m, after, n);
        if (evidence < needed) {
            return Optional.empty();
        }
        double level = levelNearest(0, pair);
        CostShift shift = new CostShift(level * before / m, level * after / n, n, 0, evidence);
        if (level == 0 || shift.ratio() < MIN_CALLS_RATIO) {
            return Optional.empty();
        }
        CandidateChange suspect =
                new CandidateChange(Kind.CALLS_PER_REQUEST, measure, layer, pair, shift, "type", type, "name", name);
        suspect.whole = requests;
        suspect.tentative = true;
        return Optional.of(suspect);
    }

    /** Of a name's two levels, the one that claims less, so that neither luck nor a change of its own is put down to traffic. */
    private double levelNearest(double usual, RowPair pair) {
        return Stream.of(pair.before(), pair.after())
                .filter(tally -> tally.count > 0)
                .map(tally -> tally.level(measure))
                .min(Comparator.comparingDouble(level -> Math.abs(level - usual)))
                .orElse(usual);
    }
}
