package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.changes.CallLayers.Layer;
import io.catamount.analyzers.internal.changes.Finding.Kind;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that changed, on its way to becoming a {@link Finding}. */
final class CandidateChange {
    final Kind kind;
    final Measure measure;
    final Layer layer;
    final Map<String, String> subject = new LinkedHashMap<>();
    final RowPair pair;
    final CostShift shift;

    /** For {@link Kind#MIX} and {@link Kind#CALLS_PER_REQUEST}, all the calls of which its own are a part. */
    RowPair whole = RowPair.NONE;

    /** Whether it is news only if it explains something else. */
    boolean tentative;

    /** Null while nothing else explains it. */
    @Nullable
    CandidateChange cause;

    /** Only for an error that the earlier range lacks. */
    ProblemHistory.@Nullable FirstSeen firstSeen;

    boolean isNew;

    double share;

    /** How much it harms the domain, on a scale that both measures share. */
    double impact;

    /** The subject is dimensions and their values, in turn. */
    CandidateChange(Kind kind, Measure measure, Layer layer, RowPair pair, CostShift shift, String... subject) {
        this.kind = kind;
        this.measure = measure;
        this.layer = layer;
        this.pair = pair;
        this.shift = shift;
        for (int i = 0; i < subject.length; i += 2) {
            this.subject.put(subject[i], subject[i + 1]);
        }
    }

    /** Empty if the subject has no such dimension. */
    String its(String dimension) {
        return subject.getOrDefault(dimension, "");
    }

    boolean isWorse() {
        return shift.delta() > 0;
    }

    double size() {
        return Math.abs(shift.excess());
    }

    /** Suspects of one cut have no call in common. */
    List<Object> cut() {
        return List.of(kind, layer, its("type"));
    }

    /**
     * The squared change that it accounts for. Among cuts of the same calls this is greatest for the one that takes in all
     * that changed and nothing else. Where two are the very same calls, the weights prefer the more useful answer.
     */
    double fit() {
        double weight = switch (kind) {
            case DOWNSTREAM -> layer.name().equals(CallLayers.SERVICE) ? 1.1 : 0.9;
            case DOWNSTREAM_HOST -> 0.87;
            case HOST -> 0.85;
            case TYPE -> 0.8;
            default -> 1;
        };
        return weight * size() * Math.abs(shift.delta());
    }

    Map<String, @Nullable Object> figures(RowSummary tally, double level) {
        Map<String, @Nullable Object> figures = tally.figures();
        if (measure == Measure.LATENCY && tally.count > 0 && !isAboutTraffic()) {
            figures.put("cappedMeanMs", ReportMath.millis(level * 1_000));
        }
        return figures;
    }

    boolean isAboutTraffic() {
        return kind == Kind.MIX || kind == Kind.CALLS_PER_REQUEST;
    }

    @Nullable
    String traceId() {
        boolean typical = !isWorse() || isAboutTraffic();
        return pair.after()
                .traceId(typical ? "recentTraceId" : measure == Measure.LATENCY ? "slowestTraceId" : "failedTraceId");
    }
}
