package io.catamount.consumer.internal.trace;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Trace} of the trees that were gathered for it. */
final class TraceStitcher {
    private final TreeHierarchy hierarchy;
    private final List<TraceMember> topDown;
    private final List<TraceMember> shown;
    private final Map<TraceMember, Integer> places = new HashMap<>();
    private final CallGraph graph;
    private final CriticalPath timeline;

    TraceStitcher(String id, List<TraceMember> members) {
        hierarchy = new TreeHierarchy(members);
        topDown = hierarchy.topDown();
        Stream<TraceMember> askedFor = members.stream()
                .filter(member -> member.tree.id().equals(id))
                .sorted(Comparator.comparing(TraceMember::isPiece));
        shown = Stream.concat(askedFor, topDown.stream()).distinct().toList();
        shown.forEach(member -> places.put(member, places.size()));
        graph = new CallGraph(hierarchy, topDown);
        timeline = new CriticalPath(graph);
    }

    Trace stitch(long expiredBeforeMillis, @Nullable String cut) {
        return new Trace(
                shown.stream().map(this::place).toList(),
                new MissingTrees(hierarchy, expiredBeforeMillis, cut != null).among(shown),
                criticalPath(),
                cut);
    }

    private Trace.Tree place(TraceMember member) {
        TreeHierarchy.Anchor hook = hierarchy.anchorOf(member);
        Trace.Parent parent = hook == null
                ? null
                : new Trace.Parent(placeOf(hook.member()), hook.span(), TreeHierarchy.relation(member, hook));
        int first = graph.numberOf(member, 0);
        return new PlacedTree(member, parent, timeline.selfMicros(first, first + member.spans.length));
    }

    /** It starts from the longest outermost transaction of all that is joined to the first tree. */
    private List<Trace.Step> criticalPath() {
        TraceMember top = hierarchy.topOf(shown.get(0));
        NavigableMap<Integer, TraceMember> byFirstSpan = new TreeMap<>();
        int root = CallGraph.NONE;
        for (TraceMember member : topDown.subList(topDown.indexOf(top), topDown.size())) {
            if (member != top && hierarchy.anchorOf(member) == null) {
                break;
            }
            int first = graph.numberOf(member, 0);
            byFirstSpan.put(first, member);
            for (int span = first; span < first + member.spans.length; span++) {
                if (graph.parents[span] == CallGraph.NONE
                        && graph.micros[span] > (root == CallGraph.NONE ? 0 : graph.micros[root])) {
                    root = span;
                }
            }
        }
        if (root == CallGraph.NONE) {
            return List.of();
        }
        List<Trace.Step> steps = new ArrayList<>();
        timeline.criticalPath(root).forEach((span, micros) -> {
            Map.Entry<Integer, TraceMember> owner = byFirstSpan.floorEntry(span);
            steps.add(new Trace.Step(placeOf(owner.getValue()), span - owner.getKey(), micros));
        });
        return List.copyOf(steps);
    }

    private int placeOf(TraceMember member) {
        return requireNonNull(places.get(member));
    }
}
