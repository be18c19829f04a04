package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.changes.CallLayers.Layer;
import io.catamount.analyzers.internal.changes.Finding.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the changes in one measure and direction that are statistically significant and large enough to matter. */
final class CandidateChanges {
    private static final double MIN_LATENCY_RATIO = 1.25;
    private static final double MIN_MILLIS = 2;

    /** Calls that moved by less than {@link #MIN_MILLIS} each still matter if that adds up to this much of all requests' time. */
    private static final double MIN_SHARE_OF_TIME = 0.02;

    private static final double MIN_ODDS_RATIO = 1.5;
    private static final double MIN_FAILURE_RATE = 0.002;

    /** In standard errors. A rank test can be sure of a tiny move, and the mean must not then make it large by luck. */
    private static final double MIN_STANDARD_ERRORS = 2.5;

    /** A host stands out if the median of the other hosts moved by at most this share of its own change. */
    private static final double MAX_SHARE_OF_PEERS = 0.4;

    /** A host with fewer earlier calls counts as new, and is compared with the earlier calls of all hosts. */
    private static final int MIN_HISTORY = 20;

    final RangeComparison comparison;
    final CallLayers layers;
    final Measure measure;
    final int sign;

    /** The sign is 1 for what got worse, and -1 for what got better. */
    CandidateChanges(RangeComparison comparison, Measure measure, int sign) {
        this.comparison = comparison;
        this.layers = new CallLayers(comparison);
        this.measure = measure;
        this.sign = sign;
    }

    /** Every kind but {@link Kind#ERROR}, which {@link ExceptionChanges} finds. */
    List<CandidateChange> find() {
        List<CandidateChange> found = new ArrayList<>();
        Map<String, Map<String, RowPair>> names = byType(comparison.names);
        Map<String, Map<String, RowPair>> hosts = byType(comparison.hosts);
        TrafficChanges traffic = new TrafficChanges(this);
        comparison.types.forEach((key, total) -> {
            String type = key.get(0);
            Layer layer = layers.of(type);
            if (layer != null) {
                Map<String, RowPair> ofType = names.getOrDefault(type, Map.of());
                test(Kind.TYPE, layer, total, comparison.types.size(), "type", type)
                        .ifPresent(found::add);
                ofType.forEach((name, pair) -> test(
                                Kind.NAME, layer, pair, comparison.names.size(), "type", type, "name", name)
                        .ifPresent(found::add));
                found.addAll(hostsThatStandOut(layer, type, total, hosts.getOrDefault(type, Map.of())));
                found.addAll(traffic.find(layer, type, total, ofType));
            }
        });
        comparison.downstreams.forEach((edge, pair) -> {
            if (!edge.contains(CallMap.UNKNOWN) && !edge.get(0).equals("consumer")) {
                test(
                                Kind.DOWNSTREAM,
                                CallLayers.outgoing(edge.get(0)),
                                pair,
                                comparison.downstreams.size(),
                                "kind",
                                edge.get(0),
                                "callee",
                                edge.get(1))
                        .ifPresent(found::add);
            }
        });
        comparison.downstreamHosts.forEach((key, pair) -> {
            String kind = key.get(0);
            String callee = comparison.calleeOfHost.getOrDefault(key, CallMap.UNKNOWN);
            RowPair compared =
                    withHistory(pair, comparison.downstreams.getOrDefault(List.of(kind, callee), RowPair.NONE));
            if (!key.contains(CallMap.UNKNOWN)) {
                test(
                                Kind.DOWNSTREAM_HOST,
                                CallLayers.outgoing(kind),
                                compared,
                                comparison.downstreamHosts.size(),
                                "kind",
                                kind,
                                "callee",
                                callee,
                                "calleeHost",
                                key.get(1))
                        .ifPresent(found::add);
            }
        });
        return found;
    }

    boolean isSignificant(CostShift shift, int keys) {
        return sign * shift.delta() > 0
                && shift.evidence() >= TwoSampleStatistics.needed(keys)
                && Math.abs(shift.delta()) >= MIN_STANDARD_ERRORS * shift.error();
    }

    boolean matters(CostShift shift) {
        double delta = Math.abs(shift.delta());
        if (measure == Measure.FAILURES) {
            double oddsRatio = shift.ratio()
                    * (1 - Math.min(shift.before(), shift.after()))
                    / (1 - Math.max(shift.before(), shift.after()));
            return delta >= MIN_FAILURE_RATE && oddsRatio >= MIN_ODDS_RATIO;
        }
        return shift.ratio() >= MIN_LATENCY_RATIO
                && (delta >= MIN_MILLIS || delta * shift.calls() >= MIN_SHARE_OF_TIME * usualMillis());
    }

    /** What the later range's requests would have taken together at the earlier pace. */
    double usualMillis() {
        return (double) comparison.requests.after().count
                * comparison.requests.before().steadyMeanMs();
    }

    private Optional<CandidateChange> test(Kind kind, Layer layer, RowPair pair, int keys, String... subject) {
        CostShift shift = CostShift.of(measure, pair);
        return isSignificant(shift, keys) && matters(shift)
                ? Optional.of(new CandidateChange(kind, measure, layer, pair, shift, subject))
                : Optional.empty();
    }

    private List<CandidateChange> hostsThatStandOut(
            Layer layer, String type, RowPair total, Map<String, RowPair> hosts) {
        Map<String, CostShift> shifts = new LinkedHashMap<>();
        hosts.forEach((host, pair) -> shifts.put(host, CostShift.of(measure, withHistory(pair, total))));
        List<CostShift> ascending = shifts.values().stream()
                .filter(shift -> shift.calls() > 0)
                .sorted(Comparator.comparingDouble(shift -> sign * shift.delta()))
                .toList();
        List<CandidateChange> found = new ArrayList<>();
        hosts.forEach((host, pair) -> test(
                        Kind.HOST, layer, withHistory(pair, total), comparison.hosts.size(), "type", type, "host", host)
                .filter(candidate -> standsOut(candidate.shift, ascending))
                .ifPresent(found::add));
        return found;
    }

    private boolean standsOut(CostShift host, List<CostShift> ascending) {
        List<CostShift> others = new ArrayList<>(ascending);
        others.remove(host);
        double half = others.stream().mapToDouble(CostShift::calls).sum() / 2;
        for (CostShift median : others) {
            half -= median.calls();
            if (half <= 0) {
                return median.delta() / host.delta() <= MAX_SHARE_OF_PEERS
                        && sign * (host.delta() - median.delta())
                                >= MIN_STANDARD_ERRORS * Math.hypot(host.error(), median.error());
            }
        }
        return false;
    }

    private static RowPair withHistory(RowPair host, RowPair allHosts) {
        return host.before().count >= MIN_HISTORY ? host : new RowPair(allHosts.before(), host.after());
    }

    private static Map<String, Map<String, RowPair>> byType(Map<List<String>, RowPair> table) {
        Map<String, Map<String, RowPair>> byType = new HashMap<>();
        table.forEach((key, pair) -> byType.computeIfAbsent(key.get(0), type -> new LinkedHashMap<>())
                .put(key.get(1), pair));
        return byType;
    }
}
