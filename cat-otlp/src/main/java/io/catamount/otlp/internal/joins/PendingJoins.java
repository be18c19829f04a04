package io.catamount.otlp.internal.joins;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.DetailBytes;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.Join;
import io.catamount.common.schema.SpanDetail;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The joins of one kind that are made and not yet logged, each under the span that it is about. */
final class PendingJoins {
    private static final byte[] BLANK = new byte[3];
    private static final byte[] STATUSES = "0ERROR".getBytes(UTF_8);

    private final Map<Long, Joined> pending = new LinkedHashMap<>();
    private final Join join;
    private final BlockBuilder builder;
    private final ByteSink scratch = new ByteSink();

    /** The tags are the root's, as keys and values in turn. */
    record Joined(
            Origin origin, W3cIds ids, SpanKind kind, JoinedCall root, List<String> tags, List<JoinedCall> calls) {}

    PendingJoins(Join join) {
        this.join = join;
        builder = new BlockBuilder(join);
    }

    void add(Joined joined) {
        pending.put(keyOf(joined.ids), joined);
    }

    int size() {
        return pending.size();
    }

    void markLogged(W3cIds ids) {
        pending.remove(keyOf(ids));
    }

    /** A call has one callee, so that is known by its parent, and needs no id of its own. */
    private long keyOf(W3cIds ids) {
        return join == Join.JOIN_PEERS && ids.parentSpanId() != 0
                ? ~TraceFragment.key(ids, ids.parentSpanId())
                : TraceFragment.key(ids, ids.spanId());
    }

    void drainTo(List<Block> blocks) {
        for (Joined joined : pending.values()) {
            write(joined, builder.writer());
            if (builder.isFull()) {
                blocks.add(builder.seal());
            }
        }
        pending.clear();
        if (!builder.isEmpty()) {
            blocks.add(builder.seal());
        }
    }

    private void write(Joined joined, TreeWriter tree) {
        pack(joined.origin.domain(), joined.origin.hostName());
        scratch.writeString(joined.origin.address());
        tree.begin(scratch.array(), 0, scratch.size(), false);
        tree.thread(BLANK, 0, BLANK.length);
        tree.id(BLANK, 0, 0);
        tree.links(BLANK, 0, BLANK.length);
        tree.w3cIds(joined.ids);
        tree.weight(joined.root.weight());
        open(joined.kind, joined.root, tree);
        if (!joined.tags.isEmpty()) {
            scratch.truncate(0);
            for (int tag = 0; tag < joined.tags.size(); tag += 2) {
                byte[] value = joined.tags.get(tag + 1).getBytes(UTF_8);
                DetailBytes.writeTag(scratch, joined.tags.get(tag), value, 0, value.length);
            }
            tree.sharedDetail(scratch.array(), 0, scratch.size());
        }
        for (JoinedCall call : joined.calls) {
            open(SpanKind.TRANSACTION, call, tree);
            if (call.statement() != 0) {
                scratch.truncate(0);
                DetailBytes.writeFixed32(scratch, SpanDetail.STATEMENT_FIELD_NUMBER, call.statement());
                tree.sharedDetail(scratch.array(), 0, scratch.size());
            }
            close(call, tree);
        }
        close(joined.root, tree);
        tree.commit();
    }

    private void open(SpanKind kind, JoinedCall span, TreeWriter tree) {
        pack(span.label().type(), span.label().name());
        tree.open(kind, span.startMillis(), scratch.array(), 0, scratch.size());
    }

    private static void close(JoinedCall span, TreeWriter tree) {
        tree.close(STATUSES, span.failed() ? 1 : 0, span.failed() ? STATUSES.length : 1, 0, 0, span.durationMicros());
    }

    private void pack(String first, String second) {
        scratch.truncate(0);
        scratch.writeString(first);
        scratch.writeString(second);
    }
}
