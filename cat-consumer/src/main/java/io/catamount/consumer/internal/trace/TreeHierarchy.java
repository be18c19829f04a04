package io.catamount.consumer.internal.trace;

import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.trace.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides where each tree of a trace hangs. The order in which they arrived plays no part. */
final class TreeHierarchy {
    /** Where ids repeat without end, only so many bearers of one are weighed. */
    private static final int MAX_CANDIDATES = 2_000;

    /** A span from which a tree can hang, and the link that it is, if it is one. */
    record Anchor(TraceMember member, int span, @Nullable ChildLink link) {}

    private record W3cSpan(String traceId, long spanId) {}

    private final Map<String, List<Anchor>> rootsById = new HashMap<>();
    private final Map<String, List<Anchor>> linksByChildId = new HashMap<>();
    private final Map<W3cSpan, List<Anchor>> w3cSpans = new HashMap<>();
    private final Map<TraceMember, Anchor> hooks = new HashMap<>();
    /** Some ancestor of each tree that hangs. Each walk to the top halves the way, or a long chain would take quadratic time. */
    private final Map<TraceMember, TraceMember> above = new HashMap<>();

    private final List<TraceMember> byTime;

    TreeHierarchy(List<TraceMember> members) {
        byTime = members.stream()
                .sorted(Comparator.comparingLong(TraceMember::startMillis).thenComparing(member -> member.tree.id()))
                .toList();
        byTime.forEach(this::offerHooks);
        // The newest choose first, so that it is the oldest tree of a cycle that is left at the top.
        for (int i = byTime.size() - 1; i >= 0; i--) {
            TraceMember member = byTime.get(i);
            Anchor hook = choose(member);
            if (hook != null && topOf(hook.member) != member) {
                hooks.put(member, hook);
                above.put(member, hook.member);
            }
        }
    }

    private void offerHooks(TraceMember member) {
        if (!member.tree.id().isEmpty()) {
            offer(rootsById, member.tree.id(), new Anchor(member, 0, null));
        }
        member.links.forEach(link -> offer(linksByChildId, link.childId(), new Anchor(member, link.span(), link)));
        W3cIds ids = member.tree.w3cIds();
        if (ids == null) {
            return;
        }
        offer(w3cSpans, new W3cSpan(member.w3cTraceId, ids.spanId()), new Anchor(member, 0, null));
        for (int span = 0; span < member.spans.length; span++) {
            SpanDetail detail = member.spans[span].detail();
            if (detail != null && detail.getW3CSpanId() != 0) {
                offer(w3cSpans, new W3cSpan(member.w3cTraceId, detail.getW3CSpanId()), new Anchor(member, span, null));
            }
        }
    }

    private static <K> void offer(Map<K, List<Anchor>> hooks, K key, Anchor hook) {
        List<Anchor> known = hooks.computeIfAbsent(key, absent -> new ArrayList<>(1));
        if (known.size() < MAX_CANDIDATES) {
            known.add(hook);
        }
    }

    /** Tries each way of naming a parent, from the most exact to the least. */
    private @Nullable Anchor choose(TraceMember member) {
        String id = member.tree.id();
        String parentId = member.tree.parentId();
        W3cIds ids = member.tree.w3cIds();
        Anchor hook = null;
        if (member.isPiece()) {
            // What finished before its root went ahead under the same id.
            hook = nearest(member, rootsById.get(id), other -> !other.isPiece() && other.sharesProcessWith(member));
        }
        if (hook == null && ids != null && ids.parentSpanId() != 0) {
            hook = nearest(member, w3cSpans.get(new W3cSpan(member.w3cTraceId, ids.parentSpanId())), other -> true);
        }
        if (hook == null) {
            hook = nearest(
                    member, linksByChildId.get(id), other -> other.tree.id().equals(parentId));
        }
        if (hook == null && !parentId.equals(id)) {
            hook = nearest(member, rootsById.get(parentId), other -> true);
        }
        return hook != null ? hook : nearest(member, linksByChildId.get(id), other -> true);
    }

    /** Where an id has several bearers, a whole tree is preferred to a piece, and then the nearest in time. */
    private static @Nullable Anchor nearest(
            TraceMember member, @Nullable List<Anchor> candidates, Predicate<TraceMember> eligible) {
        return Objects.requireNonNullElse(candidates, List.<Anchor>of()).stream()
                .filter(hook -> hook.member != member && eligible.test(hook.member))
                .min(Comparator.comparing((Anchor hook) -> hook.member.isPiece())
                        .thenComparingDouble(hook ->
                                Math.abs((double) hook.member.spans[hook.span].startMillis() - member.startMillis())))
                .orElse(null);
    }

    @Nullable
    Anchor anchorOf(TraceMember member) {
        return hooks.get(member);
    }

    static Trace.Relation relation(TraceMember member, Anchor hook) {
        if (member.isPiece() && member.sharesProcessWith(hook.member) && hook.span == 0) {
            return Trace.Relation.PART;
        }
        return hook.link == null ? Trace.Relation.CALL : hook.link.relation();
    }

    TraceMember topOf(TraceMember member) {
        TraceMember top = member;
        for (TraceMember next; (next = above.get(top)) != null; top = next) {
            next = above.getOrDefault(next, next);
            above.put(top, next);
        }
        return top;
    }

    boolean has(String id) {
        return rootsById.containsKey(id);
    }

    boolean hasW3cSpan(String traceId, long spanId) {
        return w3cSpans.containsKey(new W3cSpan(traceId, spanId));
    }

    /** Each tree, followed by all that hangs from it. The trees at the top come with the true root first. */
    List<TraceMember> topDown() {
        Map<TraceMember, List<TraceMember>> children = new HashMap<>();
        Deque<TraceMember> waiting = new ArrayDeque<>();
        List<TraceMember> orphans = new ArrayList<>();
        for (TraceMember member : byTime) {
            Anchor hook = hooks.get(member);
            W3cIds ids = member.tree.w3cIds();
            if (hook != null) {
                children.computeIfAbsent(hook.member, parent -> new ArrayList<>())
                        .add(member);
            } else if (member.tree.parentId().isEmpty() && (ids == null || ids.parentSpanId() == 0)) {
                waiting.add(member);
            } else {
                orphans.add(member);
            }
        }
        waiting.addAll(orphans);
        List<TraceMember> ordered = new ArrayList<>();
        while (!waiting.isEmpty()) {
            TraceMember member = waiting.pop();
            ordered.add(member);
            List<TraceMember> below = children.getOrDefault(member, List.of());
            for (int i = below.size() - 1; i >= 0; i--) {
                waiting.push(below.get(i));
            }
        }
        return ordered;
    }
}
