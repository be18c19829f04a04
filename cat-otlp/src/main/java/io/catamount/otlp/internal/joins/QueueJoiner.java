package io.catamount.otlp.internal.joins;

import io.catamount.common.block.Label;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.message.W3cIds;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.repeats.RecentKeys;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/**
 * Measures how long each message waited, from the end of its send to the start of its handling. A consumer names the send as
 * its parent, or by a link.
 *
 * <p>A backlog is when the figure matters, and when the most sends wait. So one send in 64 is remembered 64 times as long,
 * and stands for the rest once those are forgotten.
 */
final class QueueJoiner {
    private static final int ONE_IN = 64;

    /** A consumer's exporter can be ahead of the producer's by its delay, which is 5 seconds by default. */
    private static final long CONSUMER_WAITS_MILLIS = 20_000;

    private static final int CONSUMER_BYTES = 150;

    private final PendingJoins joins;
    private final RecentKeys sentMicros;
    private final RecentKeys sampleOfSentMicros;
    private final Deque<Consumed> early = new ArrayDeque<>();
    private final long maxEarly;
    private final Predicate<W3cIds> ownsTrace;

    /** The waits that were measured from copies. A copy is not logged, so nothing else would know it when it is sent again. */
    private final RecentKeys measured;

    /** One message, as its consumer has it. */
    private record Consumed(
            Origin origin, JoinedCall span, String side, W3cIds send, long spanId, boolean copy, long sinceMillis) {}

    QueueJoiner(PendingJoins joins, long heapBytes, Predicate<W3cIds> ownsTrace) {
        this.joins = joins;
        this.ownsTrace = ownsTrace;
        measured = new RecentKeys(heapBytes / 4, false);
        sentMicros = new RecentKeys(heapBytes / 2, true);
        sampleOfSentMicros = new RecentKeys(heapBytes / 4, true);
        maxEarly = heapBytes / 4 / CONSUMER_BYTES;
    }

    /** A replay restores only the sends, as the waits that it would find are in the log already. */
    void accept(TraceFragment tree, long nowMillis, boolean replayed) {
        for (int span = tree.root(); span < tree.end(); span++) {
            if (!tree.spans().label(span).type().startsWith("MQ")) {
                continue;
            }
            String side = tree.detail(span).getTagsOrDefault(Tags.QUEUE, "");
            if (side.equals(Tags.SEND)) {
                long key = keyOf(tree.ids(), tree.idOf(span));
                long endMicros =
                        tree.spans().startMillis(span) * 1_000 + tree.spans().durationMicros(span);
                sentMicros.put(key, endMicros);
                if ((key >>> 1) % ONE_IN == 0) {
                    sampleOfSentMicros.put(key, endMicros);
                }
            } else if (!replayed) {
                acceptConsumer(tree, span, false, nowMillis);
            }
        }
    }

    /** Takes the consumers in a tree that another shard logs. A wait is measured by the shard that has the send. */
    void acceptCopy(TraceFragment tree, long nowMillis) {
        for (int span = tree.root(); span < tree.end(); span++) {
            if (tree.spans().label(span).type().startsWith("MQ")) {
                acceptConsumer(tree, span, true, nowMillis);
            }
        }
    }

    private void acceptConsumer(TraceFragment tree, int span, boolean copy, long nowMillis) {
        String side = tree.detail(span).getTagsOrDefault(Tags.QUEUE, "");
        if (!side.equals(Tags.RECEIVE) && !side.equals(Tags.POLL)) {
            return;
        }
        for (W3cIds send : sendsOf(tree, span)) {
            boolean sameTrace = send.traceIdLow() == tree.ids().traceIdLow()
                    && send.traceIdHigh() == tree.ids().traceIdHigh();
            if (sameTrace ? !copy : ownsTrace.test(send)) {
                Consumed message = new Consumed(
                        tree.origin(), tree.joinedCall(span), side, send, tree.idOf(span), copy, nowMillis);
                if (!join(message) && early.size() < maxEarly) {
                    early.add(message);
                }
            }
        }
    }

    /** Notes a wait that an earlier run logged. */
    void markLogged(W3cIds pair) {
        measured.add(pair.spanId());
    }

    private static List<W3cIds> sendsOf(TraceFragment tree, int span) {
        List<W3cIds> links = tree.spans().links(span);
        W3cIds own = tree.ids();
        return !links.isEmpty() || span != tree.root() || own.parentSpanId() == 0
                ? links
                : List.of(new W3cIds(own.traceIdHigh(), own.traceIdLow(), own.parentSpanId(), 0));
    }

    private static long keyOf(W3cIds trace, long spanId) {
        return BytesHash.mix(BytesHash.mix(trace.traceIdHigh(), trace.traceIdLow()), spanId);
    }

    void retry(long nowMillis) {
        early.removeIf(message -> join(message) || nowMillis - message.sinceMillis > CONSUMER_WAITS_MILLIS);
    }

    private boolean join(Consumed message) {
        long key = keyOf(message.send, message.send.spanId());
        long recent = sentMicros.get(key);
        long sent = recent != 0 ? recent : sampleOfSentMicros.get(key);
        if (sent == 0) {
            return false;
        }
        long pairId = BytesHash.mix(key, message.spanId);
        if (message.copy) {
            if (measured.contains(pairId)) {
                return true;
            }
            measured.add(pairId);
        }
        JoinedCall consumer = message.span;
        // A poll may begin before its messages exist, and has them when it ends.
        long takenMicros =
                consumer.startMillis() * 1_000 + (message.side.equals(Tags.POLL) ? consumer.durationMicros() : 0);
        JoinedCall wait = new JoinedCall(
                new Label(Tags.QUEUE_WAIT_TYPE, consumer.label().name()),
                consumer.startMillis(),
                Math.max(0, takenMicros - sent),
                false,
                0,
                Math.min(Integer.MAX_VALUE - 1, consumer.weight() * (recent != 0 ? 1 : ONE_IN)));
        W3cIds pair = new W3cIds(message.send.traceIdHigh(), message.send.traceIdLow(), pairId, 0);
        joins.add(new PendingJoins.Joined(
                message.origin, pair, SpanKind.TRANSACTION, wait, List.of(Tags.QUEUE, message.side), List.of()));
        return true;
    }
}
