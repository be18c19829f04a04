package io.catamount.otlp.internal.joins;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.Label;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the request of each SQL, cache and remote call that was exported apart from it. */
final class CostJoiner {
    private static final Duration ORPHAN_TIMEOUT = Duration.ofMinutes(5);
    private static final Label UNKNOWN = new Label("(unknown)", "(unknown)");
    private static final long ORPHAN_BYTES = 350;

    private final PendingJoins joins;
    private final WaitingSpans<Orphan> orphans;

    /** The keys of the orphans, by their parent's. */
    private final Map<Long, Set<Long>> children = new HashMap<>();

    private final RecentRequests recent;

    /** A tree whose parent is in the same process. The keys are those of its spans, its root's first. */
    @SuppressWarnings("ArrayRecordComponent") // Orphans are never compared.
    private record Orphan(
            Origin origin,
            W3cIds ids,
            long startMillis,
            long micros,
            long[] keys,
            List<JoinedCall> calls,
            long sinceMillis)
            implements WaitingSpans.Waiter {
        @Override
        public long heapBytes() {
            long bytes = ORPHAN_BYTES + (long) Long.BYTES * keys.length;
            for (JoinedCall call : calls) {
                bytes += call.heapBytes();
            }
            return bytes;
        }

        long parentKey() {
            return key(origin.domain(), ids, ids.parentSpanId());
        }
    }

    CostJoiner(PendingJoins joins, long heapBytes) {
        this.joins = joins;
        recent = new RecentRequests(heapBytes);
        this.orphans = new WaitingSpans<>(ORPHAN_TIMEOUT, heapBytes);
    }

    boolean awaitsAny() {
        return !children.isEmpty();
    }

    List<SpanJoiner.Child> childrenOf(String domain, long traceIdHigh, long traceIdLow, long spanId) {
        Set<Long> waiting = children.get(TraceFragment.key(traceIdHigh, traceIdLow, spanId) + domain.hashCode());
        return waiting == null
                ? List.of()
                : waiting.stream()
                        .map(key -> requireNonNull(orphans.get(key)))
                        .map(orphan -> new SpanJoiner.Child(orphan.startMillis, orphan.micros))
                        .toList();
    }

    private static long key(String domain, W3cIds trace, long spanId) {
        return TraceFragment.key(trace, spanId) + domain.hashCode();
    }

    void accept(TraceFragment tree, long nowMillis) {
        SpanDetail detail = tree.detail(tree.root());
        Label label = tree.spans().label(tree.root());
        if (detail.getInner()) {
            accept(new Orphan(
                    tree.origin(),
                    tree.ids(),
                    tree.spans().startMillis(tree.root()),
                    tree.spans().durationMicros(tree.root()),
                    keysOf(tree),
                    callsIn(tree),
                    nowMillis));
        } else if (!isCost(label)) {
            List<Orphan> early = adopt(keysOf(tree), label);
            if (detail.getDeferred()) {
                List<JoinedCall> calls = callsIn(tree);
                early.forEach(orphan -> addCalls(orphan, calls, label));
                joins.add(new PendingJoins.Joined(
                        tree.origin(),
                        tree.ids(),
                        SpanKind.TRANSACTION,
                        tree.joinedCall(tree.root()),
                        List.of(),
                        calls));
            } else {
                early.forEach(orphan -> joinToSumsOnly(orphan, label));
            }
        }
    }

    private void addCalls(Orphan orphan, List<JoinedCall> calls, Label request) {
        if (calls.size() + orphan.calls.size() < TreeWriter.MAX_SPANS) {
            calls.addAll(orphan.calls);
        } else {
            joinToSumsOnly(orphan, request);
        }
    }

    private void accept(Orphan orphan) {
        Label request = recent.find(orphan.parentKey());
        if (request != null) {
            joinToSumsOnly(orphan, request);
            adopt(orphan.keys, request).forEach(below -> joinToSumsOnly(below, request));
        } else if (orphans.add(orphan.keys[0], orphan)) {
            children.computeIfAbsent(orphan.parentKey(), parent -> new LinkedHashSet<>(4))
                    .add(orphan.keys[0]);
        }
    }

    /** Notes that the spans are of this request, and takes all that waits under them, however deep. */
    private List<Orphan> adopt(long[] keys, Label request) {
        List<Orphan> adopted = new ArrayList<>(0);
        for (int next = -1; next < adopted.size(); next++) {
            for (long key : next < 0 ? keys : adopted.get(next).keys) {
                recent.add(key, request);
                Set<Long> waiting = children.isEmpty() ? null : children.remove(key);
                if (waiting != null) {
                    waiting.forEach(child -> adopted.add(requireNonNull(orphans.remove(child))));
                }
            }
        }
        return adopted;
    }

    /** The orphan's calls count in the request's sums, but not in the minimum and maximum for one request. */
    private void joinToSumsOnly(Orphan orphan, Label request) {
        if (!orphan.calls.isEmpty()) {
            JoinedCall group = new JoinedCall(
                    new Label("Part", ""),
                    orphan.startMillis,
                    0,
                    false,
                    0,
                    orphan.calls.get(0).weight());
            List<String> tags = List.of(Tags.ENTRY_TYPE, request.type(), Tags.ENTRY_NAME, request.name());
            joins.add(new PendingJoins.Joined(orphan.origin, orphan.ids, SpanKind.GROUP, group, tags, orphan.calls));
        }
    }

    private static long[] keysOf(TraceFragment tree) {
        long[] keys = new long[tree.end() - tree.root()];
        int count = 0;
        for (int span = tree.root(); span < tree.end(); span++) {
            if (tree.spans().is(span, SpanKind.TRANSACTION)) {
                keys[count++] = key(tree.origin().domain(), tree.ids(), tree.idOf(span));
            }
        }
        return count == keys.length ? keys : Arrays.copyOf(keys, count);
    }

    private static List<JoinedCall> callsIn(TraceFragment tree) {
        List<JoinedCall> calls = new ArrayList<>();
        for (int span = tree.root(); span < tree.end(); span++) {
            if (isCost(tree.spans().label(span)) && tree.spans().is(span, SpanKind.TRANSACTION)) {
                calls.add(tree.joinedCall(span));
            }
        }
        return calls;
    }

    private static boolean isCost(Label label) {
        return label.type().equals("SQL")
                || label.type().equals("Call")
                || label.type().startsWith("Cache.");
    }

    void markLogged(Origin origin, W3cIds ids) {
        Orphan orphan = orphans.remove(key(origin.domain(), ids, ids.spanId()));
        if (orphan != null) {
            unlink(orphan);
        }
        joins.markLogged(ids);
    }

    void expire(long nowMillis) {
        orphans.expire(nowMillis, orphan -> {
            unlink(orphan);
            joinToSumsOnly(orphan, UNKNOWN);
        });
    }

    /** A replay expires no orphan by its age, as the first run may have waited a moment longer and found the request. */
    void boundReplay() {
        orphans.shrinkToTwiceTheLimit(this::unlink);
    }

    private void unlink(Orphan orphan) {
        children.computeIfPresent(
                orphan.parentKey(), (parent, keys) -> keys.remove(orphan.keys[0]) && keys.isEmpty() ? null : keys);
    }

    long oldestMillis() {
        return orphans.oldestMillis();
    }
}
