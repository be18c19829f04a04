package io.catamount.client.internal.report;

import io.catamount.client.internal.aggregate.MinuteAggregate;
import io.catamount.client.internal.trace.Call;
import io.catamount.client.internal.trace.CallCollector;
import io.catamount.client.internal.trace.TracePart;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.ClientDrop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Decides which calls are sent whole and which only as aggregates, and fills the {@link BlockQueue}. For one thread.
 *
 * <p>As the queue fills, ordinary traces are aggregated first, then failed and slow ones. The last of its room is kept for
 * aggregates. Only when those have no room either is anything dropped.
 */
public final class BlockBatcher implements CallCollector.Sink {
    /** How many failed or slow trees go whole each second, beyond the sample. */
    static final int NOTABLE_PER_SECOND = 100;

    private static final double PROFILE_SHARE = 0.3;
    private static final double ORDINARY_SHARE = 0.6;
    private static final double NOTABLE_SHARE = 0.75;
    private static final int SPANS_PER_GROUP = 50;
    private static final int BLOCK_BYTES = 256 << 10;
    private static final int BLOCK_CALLS = 20_000;

    /** More data than this makes a tree go in several, so that none comes near the limit on a frame. */
    private static final int TREE_CHARS = 256 << 10;

    private final Tracer tracer;
    private final BlockQueue queue;
    private final long slowNanos;

    private final TreeEncoder encoder;
    private final List<Span> group = new ArrayList<>();
    private final BlockBuilder builder = new BlockBuilder();
    private long groupCalls;
    private long groupBytes;
    private long sequence;
    private long calls;
    private long fromMillis = Long.MAX_VALUE;
    private long toMillis = Long.MIN_VALUE;
    private long notableSecond;
    private int notableSent;

    public BlockBatcher(Tracer tracer, BlockQueue queue, long slowNanos) {
        this.tracer = tracer;
        this.queue = queue;
        this.slowNanos = slowNanos;
        this.encoder = new TreeEncoder(tracer.identity.origin, tracer.identity.resource);
    }

    @Override
    public void accept(TracePart part, List<Call> closed) {
        int done = 0;
        try {
            boolean whole = (part.sampled && queue.isBelow(ORDINARY_SHARE)) || takeAsNotable(part, closed);
            while (done < closed.size()) {
                if (whole) {
                    done = addTree(part, closed, done);
                    sealIfFull();
                } else {
                    tracer.aggregate(closed.get(done));
                    done++;
                }
            }
        } catch (RuntimeException | Error e) {
            recover();
            tracer.drop(closed, done, e);
        }
    }

    /** Writes as many calls as make one tree, and returns the index after them. */
    private int addTree(TracePart part, List<Call> closed, int from) {
        int to = from;
        for (long chars = 0; to < closed.size() && chars <= TREE_CHARS; to++) {
            Call call = closed.get(to);
            Call.Extras extras = call.extras;
            chars += call.type.length() + call.name.length() + call.status.length();
            chars += extras == null
                    ? 0
                    : extras.data.length()
                            + extras.attributeChars
                            + 24L * extras.links.size()
                            + extras.peer.length()
                            + extras.database.length();
        }
        encoder.write(part, to - from == closed.size() ? closed : closed.subList(from, to), builder.writer());
        added(to - from, part.millisAt(closed.get(from).startNanos), part.millisAt(closed.get(to - 1).startNanos));
        return to;
    }

    private boolean takeAsNotable(TracePart part, List<Call> closed) {
        // A part of a slow trace may hold only quick calls.
        Call entry = closed.get(0).entryPoint();
        boolean notable = part.first.notable
                || (entry.isOpen() ? tracer.clock.nanos() - entry.startNanos : entry.durationNanos()) >= slowNanos;
        for (Call call : closed) {
            notable |= call.failed() || call.durationNanos() >= slowNanos;
        }
        if (!notable || !queue.isBelow(NOTABLE_SHARE)) {
            return false;
        }
        long second = TimeUnit.NANOSECONDS.toSeconds(tracer.clock.nanos());
        if (second != notableSecond) {
            notableSecond = second;
            notableSent = 0;
        }
        return notableSent++ < NOTABLE_PER_SECOND;
    }

    /** Adds the aggregates and any notice of drops. False if the queue has no room for them. */
    public boolean addAggregates() {
        if (!queue.isBelow(1)) {
            return false;
        }
        tracer.aggregator.drain(this::addAggregate);
        addGroup();
        ClientDrop drop = tracer.drops.take(tracer.identity.origin);
        if (drop != null) {
            builder.addClientDrop(drop);
        }
        return true;
    }

    private void addAggregate(MinuteAggregate.Key key, MinuteAggregate aggregate) {
        try {
            // The server judges a tree's age by its root, so a group keeps to one minute.
            if (group.size() == SPANS_PER_GROUP
                    || groupBytes > TREE_CHARS
                    || (!group.isEmpty() && group.get(0).startMillis() != key.minuteMillis)) {
                addGroup();
            }
            groupBytes = key.heapBytes() + (group.isEmpty() ? 0 : groupBytes);
            group.add(aggregate.toSpan(key));
            groupCalls += aggregate.count();
        } catch (RuntimeException | Error e) {
            tracer.drops.add(aggregate.count(), key.minuteMillis, key.minuteMillis);
            tracer.log.failed("making a block", e);
        }
    }

    void addHeartbeat(Span heartbeat) {
        if (queue.isBelow(NOTABLE_SHARE)) {
            builder.add(tracer.identity
                    .tree(heartbeat)
                    .id(tracer.identity.nextId(heartbeat.startMillis()))
                    .build());
        }
    }

    /** Samples are the first to be left out as the queue fills. */
    void addProfile(MessageTree profile) {
        if (queue.isBelow(PROFILE_SHARE)) {
            builder.add(profile);
            sealIfFull();
        }
    }

    /** Tells the server that this process will not report again. */
    void addStop() {
        builder.add(tracer.identity
                .tree(Span.builder(SpanKind.GROUP, Tags.STOPPED_TYPE, "", tracer.clock.millis())
                        .build())
                .build());
        seal();
    }

    private void addGroup() {
        if (group.isEmpty()) {
            return;
        }
        long millis = group.get(0).startMillis();
        try {
            Span.Builder root = Span.builder(SpanKind.GROUP, "Aggregates", "", millis);
            group.forEach(root::child);
            builder.add(tracer.identity.tree(root.build()).build());
            added(groupCalls, millis, millis);
        } catch (RuntimeException | Error e) {
            recover();
            tracer.drops.add(groupCalls, millis, millis);
            tracer.log.failed("making a block", e);
        } finally {
            group.clear();
            groupCalls = 0;
        }
        sealIfFull();
    }

    private void added(long count, long earliestMillis, long latestMillis) {
        calls += count;
        fromMillis = Math.min(fromMillis, earliestMillis);
        toMillis = Math.max(toMillis, latestMillis);
    }

    private void sealIfFull() {
        if (builder.isFull() || builder.sizeBytes() >= BLOCK_BYTES || calls >= BLOCK_CALLS) {
            seal();
        }
    }

    /** Discards a tree that was left half written. */
    void recover() {
        builder.writer().abandon();
    }

    public void seal() {
        if (!builder.isEmpty()) {
            Block block = builder.seal(tracer.identity.producer, ++sequence).masked(tracer.masker);
            // A copy, as the block's own list would keep all of its parsed form.
            List<ClientDrop> notices = new ArrayList<>(block.clientDrops());
            queue.add(new BlockQueue.Batch(sequence, block.bytes(), calls, fromMillis, toMillis, notices));
            calls = 0;
            fromMillis = Long.MAX_VALUE;
            toMillis = Long.MIN_VALUE;
        }
    }
}
