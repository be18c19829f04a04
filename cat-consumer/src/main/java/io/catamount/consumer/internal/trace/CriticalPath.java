package io.catamount.consumer.internal.trace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lays each transaction's children out within it, which gives self times and the critical path. Times are microseconds
 * from the parent's start.
 *
 * <p>Starts are known only to the millisecond. So children that could have run one after another within their parent
 * are taken to have done so: ten queries of 0.1 ms take 1 ms, though all seem to start together.
 */
final class CriticalPath {
    private static final long GRAIN_MICROS = 1_000;
    /** Some clients round durations to milliseconds too. */
    private static final long SLACK_MICROS = 2 * GRAIN_MICROS;

    private static final double MAX_OFFSET_MILLIS = 1e12;

    private final CallGraph graph;
    private final Map<Integer, List<Integer>> children = new HashMap<>();
    private final long[] starts;
    private final long[] selfMicros;
    private final BitSet unawaited = new BitSet();

    CriticalPath(CallGraph graph) {
        this.graph = graph;
        starts = new long[graph.parents.length];
        selfMicros = graph.micros.clone();
        for (int span = 0; span < starts.length; span++) {
            if (graph.parents[span] != CallGraph.NONE) {
                place(span, graph.parents[span]);
            }
        }
        children.forEach((parent, below) -> {
            below.sort(Comparator.comparingLong(child -> starts[child]));
            untangle(below, graph.micros[parent]);
            selfMicros[parent] -= covered(below, graph.micros[parent]);
        });
    }

    private void place(int span, int parent) {
        double millis = (double) graph.startMillis[span] - graph.startMillis[parent];
        long start = Math.round(Math.max(-MAX_OFFSET_MILLIS, Math.min(MAX_OFFSET_MILLIS, millis))) * GRAIN_MICROS;
        long room = graph.micros[parent] - graph.micros[span];
        // A callee cannot begin before its caller, and one that fits is taken to lie within: clocks disagree.
        long within = Math.max(0, room >= 0 ? Math.min(start, room) : start);
        if (graph.called.get(span) && (graph.otherClock.get(span) || Math.abs(within - start) <= SLACK_MICROS)) {
            start = within;
        }
        starts[span] = start;
        // A caller that gave up on a remote call had still been waiting for it.
        unawaited.set(span, start > room + SLACK_MICROS && !graph.called.get(span));
        if (!(unawaited.get(span) && graph.forked.get(span))) {
            children.computeIfAbsent(parent, absent -> new ArrayList<>()).add(span);
        }
    }

    /** Takes out the overlaps of less than a millisecond, with each other and with the parent's end. */
    private void untangle(List<Integer> below, long parentMicros) {
        long[] gaps = new long[below.size()];
        long reach = starts[below.get(0)];
        for (int i = 0; i < gaps.length; i++) {
            int child = below.get(i);
            if (reach > starts[child] && reach - starts[child] < GRAIN_MICROS) {
                starts[child] = reach;
            }
            gaps[i] = Math.max(0, starts[child] - reach);
            reach = Math.max(reach, endOf(child));
        }
        long excess = reach - parentMicros;
        for (int i = gaps.length - 1; i >= 0 && excess > 0 && excess < GRAIN_MICROS; i--) {
            starts[below.get(i)] -= excess;
            excess -= gaps[i];
        }
        below.sort(Comparator.comparingLong(child -> starts[child]));
    }

    private long covered(List<Integer> below, long parentMicros) {
        long covered = 0;
        long reach = 0;
        for (int child : below) {
            long end = Math.min(endOf(child), parentMicros);
            covered += Math.max(0, end - Math.max(starts[child], reach));
            reach = Math.max(reach, end);
        }
        return covered;
    }

    private long endOf(int span) {
        return starts[span] + graph.micros[span];
    }

    long[] selfMicros(int from, int to) {
        return Arrays.copyOfRange(selfMicros, from, to);
    }

    /** The stretch of a span that lies on the path. */
    private record Stretch(int span, long from, long to) {}

    /**
     * Goes back from the root's end, always into the child that finished last. Gives each span's own time on the way,
     * which adds up to the root's duration.
     */
    Map<Integer, Long> criticalPath(int root) {
        Map<Integer, Long> path = new LinkedHashMap<>();
        Deque<Stretch> waiting = new ArrayDeque<>(List.of(new Stretch(root, 0, graph.micros[root])));
        while (!waiting.isEmpty()) {
            Stretch stretch = waiting.pop();
            List<Integer> below = new ArrayList<>(children.getOrDefault(stretch.span, List.of()));
            below.sort(Comparator.<Integer>comparingLong(this::endOf).reversed());
            long own = stretch.to - stretch.from;
            long reached = stretch.to;
            for (int child : below) {
                long from = Math.max(starts[child], stretch.from);
                long to = Math.min(endOf(child), reached);
                if (from < to && !unawaited.get(child)) {
                    waiting.push(new Stretch(child, from - starts[child], to - starts[child]));
                    own -= to - from;
                    reached = from;
                }
            }
            path.put(stretch.span, own);
        }
        return path;
    }
}
