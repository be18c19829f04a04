package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.ClusterNode;
import io.catamount.analyzers.node.DefaultNode;
import io.catamount.analyzers.node.MetricNode;
import io.catamount.analyzers.node.Resource;
import io.catamount.analyzers.node.StatisticNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Reads the busiest nodes into the rows of one answer. */
final class RowPicker {
    private static final Comparator<Candidate> BUSIEST_FIRST =
            busiestFirst(candidate -> callsOf(candidate.total), candidate -> candidate.resource);

    private final long fromMillis;
    private final long toMillis;
    private final Set<StatisticNode> aggregated;
    private int omitted;

    private static final class Candidate {
        final StatisticNode node;
        final Resource resource;
        final MetricNode total;
        final List<Candidate> children;
        boolean picked;

        Candidate(StatisticNode node, MetricNode total, List<Candidate> children) {
            this.node = node;
            this.resource = idOf(node);
            this.total = total;
            this.children = children;
        }
    }

    RowPicker(long fromMillis, long toMillis, Set<StatisticNode> aggregated) {
        this.fromMillis = fromMillis;
        this.toMillis = toMillis;
        this.aggregated = aggregated;
    }

    static <T> Comparator<T> busiestFirst(ToLongFunction<T> calls, Function<T, Resource> resource) {
        return Comparator.comparingLong(calls)
                .reversed()
                .thenComparing(resource, Comparator.comparing(Resource::type).thenComparing(Resource::name));
    }

    static long callsOf(MetricNode total) {
        return total.success() + total.block();
    }

    /** The busiest nodes of a forest that fit, each with all that are above it. */
    static <T> List<T> busiest(
            Collection<T> roots, Function<T, Collection<T>> children, Comparator<T> order, int limit) {
        PriorityQueue<T> next = new PriorityQueue<>(order);
        next.addAll(roots);
        List<T> picked = new ArrayList<>();
        while (picked.size() < limit && !next.isEmpty()) {
            picked.add(next.element());
            next.addAll(children.apply(next.remove()));
        }
        return picked;
    }

    List<LiveAnswer.Row> pick(Collection<? extends StatisticNode> nodes, int limit) {
        List<Candidate> top = active(nodes);
        for (Candidate busiest : busiest(top, candidate -> candidate.children, BUSIEST_FIRST, limit)) {
            busiest.picked = true;
            omitted--;
        }
        return rows(top);
    }

    int omitted() {
        return omitted;
    }

    private List<Candidate> active(Collection<? extends StatisticNode> nodes) {
        List<Candidate> active = new ArrayList<>();
        for (StatisticNode node : nodes) {
            MetricNode total = node.between(fromMillis, toMillis);
            List<Candidate> children = node instanceof DefaultNode path ? active(path.getChildList()) : List.of();
            if (total.success() != 0 || total.block() != 0 || total.busyMicros() != 0 || !children.isEmpty()) {
                active.add(new Candidate(node, total, children));
                omitted++;
            }
        }
        return active;
    }

    private List<LiveAnswer.Row> rows(List<Candidate> candidates) {
        return candidates.stream()
                .filter(candidate -> candidate.picked)
                .sorted(BUSIEST_FIRST)
                .map(this::row)
                .toList();
    }

    private LiveAnswer.Row row(Candidate candidate) {
        List<MetricNode> seconds = LongStream.iterate(fromMillis, start -> start < toMillis, start -> start + 1_000)
                .mapToObj(start -> candidate.node.between(start, start + 1_000))
                .toList();
        return new LiveAnswer.Row(
                candidate.resource,
                candidate.resource.equals(LiveDomain.OVERFLOW),
                aggregated.contains(candidate.node),
                candidate.total,
                seconds,
                rows(candidate.children));
    }

    private static Resource idOf(StatisticNode node) {
        return node instanceof DefaultNode path ? path.getId() : ((ClusterNode) node).getId();
    }
}
