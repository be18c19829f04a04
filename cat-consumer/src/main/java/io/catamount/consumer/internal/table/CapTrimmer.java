package io.catamount.consumer.internal.table;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.report.ReportLimits;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds a report within its caps by folding its least telling keys into overflow rows. */
final class CapTrimmer {
    private static final int NODE_HEAP_BYTES = 450;
    private static final int ONE_CHILD_HEAP_BYTES = 100;

    private record Rank(String key, long calls, long failures, boolean lowerBound) {}

    // An exact row wins a tie, so that a flood of new names does not push the old ones out.
    private static final Comparator<Rank> BUSIEST = Comparator.comparingLong(Rank::calls)
            .reversed()
            .thenComparing(Rank::lowerBound)
            .thenComparing(Rank::key);

    private CapTrimmer() {}

    /** Tells, from a slice's nodes as they are written, that there is surely nothing to trim. */
    static final class Check {
        private final int[] caps;
        private long heapBytesLeft;
        private boolean tooWide;

        Check(List<Dimension> dimensions, ReportLimits limits) {
            caps = capsOf(dimensions, limits);
            heapBytesLeft = limits.sliceHeapBytes();
        }

        void node(int level, int children) {
            heapBytesLeft -= heapBytesOf(children);
            tooWide |= children > 0 && children > caps[level];
        }

        void key(int length) {
            heapBytesLeft -= 2L * length;
        }

        boolean holds() {
            return !tooWide && heapBytesLeft >= 0;
        }
    }

    private static int[] capsOf(List<Dimension> dimensions, ReportLimits limits) {
        return dimensions.stream().mapToInt(level -> level.cap().of(limits)).toArray();
    }

    private static int heapBytesOf(int children) {
        return children == 1 ? ONE_CHILD_HEAP_BYTES : NODE_HEAP_BYTES;
    }

    static <C extends Cell<C>> void trim(ReportNode<C> root, List<Dimension> dimensions, ReportLimits limits) {
        int[] caps = capsOf(dimensions, limits);
        while (caps.length > 0) {
            int[] widths = new int[caps.length];
            long heapBytes = trim(root, 0, caps, widths);
            int widest = 0;
            for (int level = 0; level < widths.length; level++) {
                widest = widths[level] >= widths[widest] ? level : widest;
            }
            if (heapBytes <= limits.sliceHeapBytes() || widths[widest] <= 1) {
                return;
            }
            caps[widest] = widths[widest] * 2 / 3;
        }
    }

    /** Returns the heap that the trimmed node takes, and notes the most children that any node of each level has. */
    private static <C extends Cell<C>> long trim(ReportNode<C> node, int level, int[] caps, int[] widths) {
        long heapBytes = heapBytesOf(node.children().size());
        if (level == caps.length) {
            return heapBytes;
        }
        int width = node.children().size() - (node.children().containsKey(ReportLimits.OVERFLOW) ? 1 : 0);
        if (width > caps[level]) {
            fold(node, caps[level]);
        }
        widths[level] = Math.max(widths[level], Math.min(width, caps[level]));
        for (Map.Entry<String, ReportNode<C>> child : node.children().entrySet()) {
            heapBytes += 2L * child.getKey().length() + trim(child.getValue(), level + 1, caps, widths);
        }
        return heapBytes;
    }

    /** Keeps the keys that fail most in up to half the places, and the busiest in the rest. */
    private static <C extends Cell<C>> void fold(ReportNode<C> node, int cap) {
        ReportNode<C> overflow = node.child(ReportLimits.OVERFLOW);
        List<Rank> ranks = node.children().entrySet().stream()
                .filter(child -> !child.getKey().equals(ReportLimits.OVERFLOW))
                .map(child -> rank(child.getKey(), child.getValue()))
                .sorted(BUSIEST)
                .toList();
        Set<String> kept = ranks.stream()
                .filter(rank -> rank.failures > 0)
                .sorted(Comparator.comparingLong(Rank::failures).reversed())
                .limit(cap / 2)
                .map(Rank::key)
                .collect(Collectors.toCollection(HashSet::new));
        for (Rank rank : ranks) {
            if (kept.size() < cap) {
                kept.add(rank.key);
            } else if (!kept.contains(rank.key)) {
                overflow.absorb(requireNonNull(node.children().remove(rank.key)));
            }
        }
        node.capped = true;
    }

    private static <C extends Cell<C>> Rank rank(String key, ReportNode<C> node) {
        long[] sums = new long[2];
        node.forEachCell(cell -> {
            sums[0] += cell.calls();
            sums[1] += cell.failures();
        });
        return new Rank(key, sums[0], sums[1], node.lowerBound);
    }
}
