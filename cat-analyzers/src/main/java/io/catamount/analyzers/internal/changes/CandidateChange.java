package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.changes.CallLayers.Layer;
import io.catamount.analyzers.internal.changes.Finding.Kind;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A significant change, which becomes a {@link Finding} unless {@link CauseAttribution} drops it. */
final class CandidateChange {
    final Kind kind;
    final Measure measure;
    final Layer layer;
    final Map<String, String> subject = new LinkedHashMap<>();
    final RowPair pair;
    final CostShift shift;

    /** For {@link Kind#MIX} and {@link Kind#CALLS_PER_REQUEST}, all the calls of which its own are a part. */
    RowPair whole = RowPair.NONE;

    /** Whether it is reported only if it explains another candidate. */
    boolean tentative;

    /** Null while nothing else explains it. */
    @Nullable
    CandidateChange cause;

    /** Only for an error that the earlier range lacks. */
    ProblemHistory.@Nullable FirstSeen firstSeen;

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
    String subjectValue(String dimension) {
        return subject.getOrDefault(dimension, "");
    }

    boolean isWorse() {
        return shift.delta() > 0;
    }

    double size() {
        return Math.abs(shift.excess());
    }

    /** The way in which it divides up calls, such as by name or by host. Candidates of one breakdown have no call in common. */
    List<Object> breakdown() {
        return List.of(kind, layer, subjectValue("type"));
    }

    /**
     * The squared change that it accounts for. Among breakdowns of the same calls, this is greatest for the one that holds all
     * that changed and nothing else. Where two hold the same calls, the weights prefer the more useful answer.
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

    ComparedFigures figures(RowSummary row, double level) {
        boolean quotesMean = measure == Measure.LATENCY && row.count > 0 && !isAboutTraffic();
        return row.figures(quotesMean ? Optional.of(ReportMath.millis(level * 1_000)) : Optional.empty());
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
