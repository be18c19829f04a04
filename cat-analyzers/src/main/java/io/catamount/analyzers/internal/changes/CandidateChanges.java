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

/** All that moved one way in one measure, by more than chance and by enough to matter. */
final class CandidateChanges {
    private static final double MIN_LATENCY_RATIO = 1.25;
    private static final double MIN_MILLIS = 2;

    /** Calls that moved by less than {@link #MIN_MILLIS} each still matter if that adds up to this much of all requests' time. */
    private static final double MIN_SHARE_OF_TIME = 0.02;

    private static final double MIN_ODDS_RATIO = 1.5;
    private static final double MIN_FAILURE_RATE = 0.002;

    /** In standard errors. A rank test can be sure of a tiny move, and the mean must not then make it large by luck. */
    private static final double CLEAR = 2.5;

    /** A host stands out if the middling other host moved by no more than this part of what it did. */
    private static final double MAX_SHARE_OF_PEERS = 0.4;

    /** A host with fewer earlier calls is new, and is held to what all hosts did then. */
    private static final int MIN_HISTORY = 20;

    final RangeComparison survey;
    final CallLayers layers;
    final Measure measure;
    final int sign;

    /** The sign is 1 for what got worse, and -1 for what got better. */
    CandidateChanges(RangeComparison survey, Measure measure, int sign) {
        this.survey = survey;
        this.layers = new CallLayers(survey);
        this.measure = measure;
        this.sign = sign;
    }

    /** All but errors. */
    List<CandidateChange> find() {
        List<CandidateChange> found = new ArrayList<>();
        Map<String, Map<String, RowPair>> names = byType(survey.names);
        Map<String, Map<String, RowPair>> hosts = byType(survey.hosts);
        TrafficChanges traffic = new TrafficChanges(this);
        survey.types.forEach((key, total) -> {
            String type = key.get(0);
            Layer layer = layers.of(type);
            if (layer != null) {
                Map<String, RowPair> ofType = names.getOrDefault(type, Map.of());
                test(Kind.TYPE, layer, total, survey.types.size(), "type", type).ifPresent(found::add);
                ofType.forEach(
                        (name, pair) -> test(Kind.NAME, layer, pair, survey.names.size(), "type", type, "name", name)
                                .ifPresent(found::add));
                found.addAll(hostsThatStandOut(layer, type, total, hosts.getOrDefault(type, Map.of())));
                found.addAll(traffic.find(layer, type, total, ofType));
            }
        });
        survey.downstreams.forEach((edge, pair) -> {
            if (!edge.contains(CallMap.UNKNOWN) && !edge.get(0).equals("consumer")) {
                test(
                                Kind.DOWNSTREAM,
                                CallLayers.outgoing(edge.get(0)),
                                pair,
                                survey.downstreams.size(),
                                "kind",
                                edge.get(0),
                                "callee",
                                edge.get(1))
                        .ifPresent(found::add);
            }
        });
        survey.downstreamHosts.forEach((key, pair) -> {
            String kind = key.get(0);
            String callee = survey.calleeOfHost.getOrDefault(key, CallMap.UNKNOWN);
            RowPair compared = withHistory(pair, survey.downstreams.getOrDefault(List.of(kind, callee), RowPair.NONE));
            if (!key.contains(CallMap.UNKNOWN)) {
                test(
                                Kind.DOWNSTREAM_HOST,
                                CallLayers.outgoing(kind),
                                compared,
                                survey.downstreamHosts.size(),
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

    boolean isReal(CostShift shift, int keys) {
        return sign * shift.delta() > 0
                && shift.evidence() >= TwoSampleStatistics.needed(keys)
                && Math.abs(shift.delta()) >= CLEAR * shift.error();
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
        return (double) survey.requests.after().count * survey.requests.before().steadyMeanMs();
    }

    private Optional<CandidateChange> test(Kind kind, Layer layer, RowPair pair, int keys, String... subject) {
        CostShift shift = CostShift.of(measure, pair);
        return isReal(shift, keys) && matters(shift)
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
                        Kind.HOST, layer, withHistory(pair, total), survey.hosts.size(), "type", type, "host", host)
                .filter(suspect -> standsOut(suspect.shift, ascending))
                .ifPresent(found::add));
        return found;
    }

    private boolean standsOut(CostShift host, List<CostShift> ascending) {
        List<CostShift> others = new ArrayList<>(ascending);
        others.remove(host);
        double half = others.stream().mapToDouble(CostShift::calls).sum() / 2;
        for (CostShift middling : others) {
            half -= middling.calls();
            if (half <= 0) {
                return middling.delta() / host.delta() <= MAX_SHARE_OF_PEERS
                        && sign * (host.delta() - middling.delta())
                                >= CLEAR * Math.hypot(host.error(), middling.error());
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
