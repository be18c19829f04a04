package io.catamount.client;

import static java.util.Objects.requireNonNull;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.SpanDetail;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Decides which calls go whole and which are only counted, and fills the outbox with blocks. For one thread.
 *
 * <p>As the outbox fills, ordinary traces are given up first, then failed and slow ones. Its last part is kept for
 * aggregates. Only when those have no room either is anything dropped.
 */
final class Batcher implements Harvester.Sink {
    /** How many failed or slow trees go whole each second, beyond the sample. */
    static final int NOTABLE_PER_SECOND = 100;

    private static final double ORDINARY_SHARE = 0.6;
    private static final double NOTABLE_SHARE = 0.75;
    private static final int SPANS_PER_GROUP = 50;
    private static final int BLOCK_BYTES = 256 << 10;
    private static final int BLOCK_CALLS = 20_000;

    /** More data than this makes a tree go in several, so that none comes near the limit on a frame. */
    private static final int TREE_CHARS = 256 << 10;

    private final Tracer tracer;
    private final Outbox outbox;
    private final long slowNanos;
    private final TreeEncoder encoder;
    private final BlockBuilder builder = new BlockBuilder();
    private final List<Span> group = new ArrayList<>();
    private long sequence;
    private long calls;
    private long fromMillis = Long.MAX_VALUE;
    private long toMillis = Long.MIN_VALUE;
    private long notableSecond;
    private int notableSent;

    Batcher(Tracer tracer, Outbox outbox, long slowNanos) {
        this.tracer = tracer;
        this.outbox = outbox;
        this.slowNanos = slowNanos;
        this.encoder = new TreeEncoder(tracer.identity.origin);
    }

    @Override
    public void accept(Part part, List<Call> closed) {
        if (!(part.sampled && outbox.isBelow(ORDINARY_SHARE)) && !takeAsNotable(closed)) {
            closed.forEach(tracer.aggregates::add);
            return;
        }
        int from = 0;
        long chars = 0;
        for (int at = 0; at < closed.size(); at++) {
            Call call = closed.get(at);
            Call.Extras extras = call.extras;
            chars += call.type.length() + call.name.length() + call.status.length();
            chars += extras == null ? 0 : extras.data.length() + extras.peer.length() + extras.database.length();
            if (chars > TREE_CHARS || at == closed.size() - 1) {
                encoder.write(
                        part,
                        from == 0 && at == closed.size() - 1 ? closed : closed.subList(from, at + 1),
                        builder.writer());
                added(at + 1 - from, part.millisAt(closed.get(from).startNanos), part.millisAt(call.startNanos));
                from = at + 1;
                chars = 0;
            }
        }
    }

    private boolean takeAsNotable(List<Call> closed) {
        boolean notable = false;
        for (Call call : closed) {
            notable |= call.failed() || call.durationNanos() >= slowNanos;
        }
        if (!notable || !outbox.isBelow(NOTABLE_SHARE)) {
            return false;
        }
        long second = TimeUnit.NANOSECONDS.toSeconds(tracer.clock.nanos());
        if (second != notableSecond) {
            notableSecond = second;
            notableSent = 0;
        }
        return notableSent++ < NOTABLE_PER_SECOND;
    }

    /** Adds the aggregates and any notice of drops, if the outbox has room. */
    void addAggregates() {
        if (!outbox.isBelow(1)) {
            return;
        }
        tracer.aggregates.drain((key, tally) -> {
            // The server judges a tree's age by its root, so a group keeps to one minute.
            if (group.size() == SPANS_PER_GROUP
                    || (!group.isEmpty() && group.get(0).startMillis() != key.minuteMillis)) {
                addGroup();
            }
            group.add(tally.toSpan(key));
        });
        addGroup();
        ClientDrop drop = tracer.drops.take(tracer.identity.origin);
        if (drop != null) {
            builder.addClientDrop(drop);
        }
    }

    void addHeartbeat(Span heartbeat) {
        if (outbox.isBelow(NOTABLE_SHARE)) {
            builder.add(MessageTree.builder(tracer.identity.origin, heartbeat)
                    .id(tracer.identity.nextId(heartbeat.startMillis()))
                    .build());
        }
    }

    private void addGroup() {
        if (group.isEmpty()) {
            return;
        }
        long millis = group.get(0).startMillis();
        Span.Builder root = Span.builder(SpanKind.GROUP, "Aggregates", "", millis);
        long count = 0;
        for (Span span : group) {
            SpanDetail detail = requireNonNull(span.detail());
            count += Math.max(
                    detail.getAggregate().getCount(), detail.getMetric().getCount());
            root.child(span);
        }
        group.clear();
        builder.add(MessageTree.builder(tracer.identity.origin, root.build()).build());
        added(count, millis, millis);
    }

    private void added(long count, long earliestMillis, long latestMillis) {
        calls += count;
        fromMillis = Math.min(fromMillis, earliestMillis);
        toMillis = Math.max(toMillis, latestMillis);
        if (builder.isFull() || builder.sizeBytes() >= BLOCK_BYTES || calls >= BLOCK_CALLS) {
            seal();
        }
    }

    /** Takes back a tree that was left half written. */
    void recover() {
        builder.writer().abandon();
        group.clear();
    }

    void seal() {
        if (!builder.isEmpty()) {
            byte[] bytes = builder.seal(tracer.identity.producer, ++sequence).bytes();
            outbox.add(new Outbox.Batch(sequence, bytes, calls, fromMillis, toMillis));
            calls = 0;
            fromMillis = Long.MAX_VALUE;
            toMillis = Long.MIN_VALUE;
        }
    }
}
