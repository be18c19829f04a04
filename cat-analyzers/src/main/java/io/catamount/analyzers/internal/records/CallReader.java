package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.common.block.Calls;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.SelfTime;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.TreeView;
import org.jspecify.annotations.Nullable;

/** Reads a tree as records: one for each transaction and event, and one for the costs of each request. For one thread. */
final class CallReader {
    // What tells kinds apart within a block, besides the target: a label's number, and above it these.
    private static final int HTTP_SHIFT = 24;
    private static final long EVENT = 1L << 40;
    private static final long COSTS = 1L << 41;
    private static final long PROBE = 1L << 42;
    private static final long BATCH = 1L << 43;

    final CallKinds kinds;
    final CallRecord record = new CallRecord();
    private final RequestCosts costs = new RequestCosts();
    private final SelfTime selfTime = new SelfTime();
    private @Nullable CallMap lastMap;

    /** Takes the reader's record, with the number of its kind. */
    interface Sink {
        void transaction(int kind, CallRecord record);

        void event(int kind, CallRecord record);

        void costs(int kind, CallRecord record);
    }

    CallReader(long blockGrowthBytes) {
        kinds = new CallKinds(blockGrowthBytes);
    }

    void endBlock() {
        lastMap = null;
        kinds.endBlock();
    }

    /** Sets the fields that the tree's records share. */
    void moveTo(TreeView tree) {
        if (!tree.domain().equals(record.domain)) {
            record.domain = tree.domain();
            kinds.beginDomain();
        }
        record.receivedMillis = tree.receivedMillis();
        record.weight = tree.calls().weight();
        record.idPrefix = tree.idPrefix();
        record.idNumber = tree.idNumber();
    }

    void read(TreeView tree, Sink sink) {
        CallMap map = CallMap.of(tree);
        if (map != lastMap) {
            lastMap = map;
            kinds.beginBlock(tree.spans().labelCount());
        }
        if (map.join() != Join.JOIN_COSTS) {
            readSpans(tree, map, sink);
        }
        if (map.join() != Join.JOIN_PEERS) {
            readRequests(tree, map, sink);
        }
    }

    private void readSpans(TreeView tree, CallMap map, Sink sink) {
        Spans spans = tree.spans();
        Calls calls = tree.calls();
        for (int span = tree.root(), end = tree.end(); span < end; span++) {
            if (spans.is(span, SpanKind.TRANSACTION) && calls.countsOrIsBlocked(span)) {
                describe(tree, span);
                record.selfMicros = record.aggregate == null ? selfMicrosOf(spans, span) : CallRecord.UNKNOWN_SELF_TIME;
                long target = map.target(span);
                long code = (long) map.http(span) << HTTP_SHIFT
                        | (CallTarget.isRequest(target) ? flagsOfRequest(map, span) : 0);
                sink.transaction(kindOf(tree, map, span, target, code), record);
            } else if (spans.is(span, SpanKind.EVENT) && calls.counts(span) && map.join() == Join.JOIN_NONE) {
                describe(tree, span);
                sink.event(kindOf(tree, map, span, map.target(span), EVENT), record);
            }
        }
    }

    private void describe(TreeView tree, int span) {
        Calls calls = tree.calls();
        record.millis = tree.timeOf(span);
        record.micros = calls.durationMicros(span);
        record.failed = tree.spans().failed(span);
        record.mayBeRepeated = calls.mayBeRepeated(span);
        record.loose = false;
        record.aggregate = calls.aggregate(span);
        record.blocked = calls.blocked(span);
    }

    private long flagsOfRequest(CallMap map, int span) {
        return (map.isProbe(span) ? PROBE : 0) | (record.aggregate != null && record.aggregate.getCoarse() ? BATCH : 0);
    }

    private long selfMicrosOf(Spans spans, int span) {
        SpanDetail detail = spans.detail(span);
        if (detail != null && detail.hasSelfMicros()) {
            return Math.max(CallRecord.UNKNOWN_SELF_TIME, Math.min(detail.getSelfMicros(), record.micros));
        }
        if (record.mayBeRepeated || record.micros != spans.durationMicros(span)) {
            // A CAT client has cut the tree here.
            return CallRecord.UNKNOWN_SELF_TIME;
        }
        if (spans.end(span) == span + 1) {
            return record.micros;
        }
        selfTime.begin(spans.startMillis(span), record.micros);
        for (int child = span + 1, end = spans.end(span); child < end; child = spans.end(child)) {
            if (spans.is(child, SpanKind.TRANSACTION)) {
                selfTime.addChild(spans.startMillis(child), spans.durationMicros(child));
            }
        }
        return selfTime.micros();
    }

    private void readRequests(TreeView tree, CallMap map, Sink sink) {
        int root = tree.root();
        SpanDetail detail = tree.spans().detail(root);
        if (detail != null && detail.getDeferred()) {
            return;
        }
        if (CallTarget.isRequest(map.target(root))) {
            readRequest(tree, map, root, sink);
        } else if (CallTarget.role(map.target(root)) == SpanRole.WRAPPER) {
            Label ofPart = map.taggedRequest(root);
            for (int child = root + 1; child < tree.end(); child = tree.spans().end(child)) {
                if (CallTarget.isRequest(map.target(child))) {
                    readRequest(tree, map, child, sink);
                } else {
                    readLooseCalls(tree, map, child, ofPart != null ? ofPart : map.taggedRequest(child), sink);
                }
            }
        }
    }

    private void readRequest(TreeView tree, CallMap map, int span, Sink sink) {
        describe(tree, span);
        if (record.aggregate == null || record.aggregate.getCount() > 0 || record.blocked > 0) {
            record.loose = tree.calls().isProvisional(span);
            costs.addUp(tree, map, span, tree.spans().end(span), record);
            sink.costs(kindOf(tree, map, span, 0, COSTS), record);
        }
    }

    private void readLooseCalls(TreeView tree, CallMap map, int span, @Nullable Label request, Sink sink) {
        if (request == null || !CallMap.canBeRequest(request)) {
            return;
        }
        costs.addUp(tree, map, span, tree.spans().end(span), record);
        if (record.totalCostCalls() > 0) {
            describe(tree, span);
            record.loose = true;
            record.aggregate = null;
            record.blocked = 0;
            // The request has no number in the block, so its kind goes under a code that nothing asks for.
            sink.costs(kinds.newInBlock(0, -1, newKind(request, map, 0, COSTS)), record);
        }
    }

    private int kindOf(TreeView tree, CallMap map, int span, long target, long flags) {
        long code = flags | tree.spans().labelNumber(span);
        int known = kinds.find(target, code);
        return known >= 0 ? known : kinds.newInBlock(target, code, newKind(tree.label(span), map, target, flags));
    }

    private static CallKind newKind(Label label, CallMap map, long target, long flags) {
        CallKind.Sort sort = (flags & COSTS) != 0
                ? CallKind.Sort.COSTS
                : (flags & EVENT) != 0
                        ? CallKind.Sort.EVENT
                        : map.join() == Join.JOIN_NONE ? CallKind.Sort.TRANSACTION : CallKind.Sort.JOINED;
        return new CallKind(
                sort,
                KeyLength.shorten(label.type()),
                KeyLength.shorten(label.name()),
                CallTarget.role(target),
                CallTarget.isRequest(target) && (flags & PROBE) == 0,
                CallTarget.isDeferred(target),
                (flags & BATCH) != 0,
                map.text(target, CallTarget.Field.PEER),
                map.text(target, CallTarget.Field.ADDRESS),
                map.text(target, CallTarget.Field.OPERATION),
                (char) (flags >>> HTTP_SHIFT));
    }
}
