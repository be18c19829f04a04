package io.catamount.otlp.internal.joins;

import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import java.time.Duration;
import java.util.List;

/** Pairs a remote call with the request that it caused, since OpenTelemetry tells neither side the other's name. */
final class PeerJoiner {
    /** A callee ends first, so it is behind only by its exporter's delay, which is 5 seconds by default. */
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(15);

    private static final Duration CALLEE_TIMEOUT = Duration.ofMinutes(1);
    private static final long END_BYTES = 200;

    private final PendingJoins joins;
    private final WaitingSpans<End> calls;
    private final WaitingSpans<End> callees;

    /** An end is deferred if no report on remote calls has counted it yet. */
    private record End(Origin origin, W3cIds ids, JoinedCall span, String address, boolean deferred, long sinceMillis)
            implements WaitingSpans.Waiter {
        @Override
        public long heapBytes() {
            return END_BYTES + span.heapBytes() + address.length();
        }
    }

    PeerJoiner(PendingJoins joins, long heapBytes) {
        this.joins = joins;
        calls = new WaitingSpans<>(CALL_TIMEOUT, heapBytes / 2);
        callees = new WaitingSpans<>(CALLEE_TIMEOUT, heapBytes / 2);
    }

    void acceptCalls(TraceFragment tree, long nowMillis) {
        for (int span = tree.root(); span < tree.end(); span++) {
            if (tree.spans().label(span).type().equals("Call") && tree.spans().is(span, SpanKind.TRANSACTION)) {
                SpanDetail detail = tree.detail(span);
                W3cIds ids = new W3cIds(tree.ids().traceIdHigh(), tree.ids().traceIdLow(), tree.idOf(span), 0);
                accept(new End(
                        tree.origin(),
                        ids,
                        tree.joinedCall(span),
                        detail.getTagsOrDefault(Tags.HOST, ""),
                        detail.getDeferred(),
                        nowMillis));
            }
        }
    }

    private void accept(End call) {
        long key = TraceFragment.key(call.ids, call.ids.spanId());
        End callee = callees.remove(key);
        if (callee != null) {
            pair(call, callee);
        } else if (!calls.add(key, call)) {
            joinByAddress(call);
        }
    }

    void acceptCallee(TraceFragment tree, boolean deferred, long nowMillis) {
        String type = tree.spans().label(tree.root()).type();
        if (tree.ids().parentSpanId() == 0 || !(type.equals("URL") || type.equals("Service"))) {
            return;
        }
        W3cIds ids = new W3cIds(
                tree.ids().traceIdHigh(), tree.ids().traceIdLow(), 0, tree.ids().parentSpanId());
        End callee = new End(tree.origin(), ids, tree.joinedCall(tree.root()), "", deferred, nowMillis);
        long key = TraceFragment.key(tree.ids(), tree.ids().parentSpanId());
        End call = calls.remove(key);
        if (call != null) {
            pair(call, callee);
        } else {
            callees.add(key, callee);
        }
    }

    /** Both sides get one name, so that they share a row. The callee's is the better, as it knows its route. */
    private void pair(End call, End callee) {
        String method = (call.deferred ? callee : call).span.label().name();
        join(
                call,
                method,
                List.of(Tags.PEER, ServiceKey.exact(callee.origin.domain()), Tags.HOST, callee.origin.host()));
        join(callee, method, List.of(Tags.PEER, ServiceKey.exact(call.origin.domain()), Tags.HOST, call.origin.host()));
    }

    private void joinByAddress(End call) {
        join(call, call.span.label().name(), List.of(Tags.HOST, call.address));
    }

    private void join(End end, String method, List<String> tags) {
        if (end.deferred) {
            joins.add(new PendingJoins.Joined(
                    end.origin, end.ids, SpanKind.TRANSACTION, end.span.named(method), tags, List.of()));
        }
    }

    void markLogged(W3cIds ids) {
        calls.remove(TraceFragment.key(ids, ids.spanId()));
        joins.markLogged(ids);
    }

    void expire(long nowMillis) {
        calls.expire(nowMillis, this::joinByAddress);
        forgetCallees(nowMillis);
    }

    void forgetCallees(long nowMillis) {
        callees.expire(nowMillis, uncalled -> {});
    }

    long oldestMillis() {
        return Math.min(calls.oldestMillis(), callees.oldestMillis());
    }
}
