package io.catamount.otlp.internal.spans;

import io.catamount.common.block.RefusedException;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.DetailBytes;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.SelfTime;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.SampleWeight;
import io.catamount.otlp.internal.joins.SpanJoiner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a request's nested spans into its blocks, as trees. It needs no lock. */
final class SpanTreeWriter {
    private static final byte[] BLANK = new byte[3];

    private final ExportRequest export;
    private final byte[] text;
    private final ByteSink scratch = new ByteSink();
    private final ByteSink packedOrigin = new ByteSink();

    /** That of the last tree in the block being filled. */
    private ExportRequest.@Nullable Source lastSource;

    SpanTreeWriter(ExportRequest export) {
        this.export = export;
        this.text = export.text.array();
    }

    void write(List<SpanRow> rows) {
        if (rows.stream().anyMatch(row -> row.repeat)) {
            unlinkRepeats(rows);
        }
        for (SpanRow row : rows) {
            if (row.parent == null && !row.repeat) {
                write(row);
            }
        }
    }

    /** A new span under a repeated one heads a tree of its own, as if it had come alone. */
    private void unlinkRepeats(List<SpanRow> rows) {
        for (SpanRow row : rows) {
            if (row.repeat && (row.parent == null || !row.parent.repeat)) {
                export.addRepeat();
            }
        }
        for (SpanRow row : rows) {
            SpanRow child = row.firstChild;
            SpanRow last = null;
            row.firstChild = null;
            while (child != null) {
                SpanRow next = child.nextSibling;
                child.nextSibling = null;
                if (row.repeat && child.kind == SpanKind.TRANSACTION) {
                    child.parent = null;
                } else if (!child.repeat) {
                    if (last == null) {
                        row.firstChild = child;
                    } else {
                        last.nextSibling = child;
                    }
                    last = child;
                }
                child = next;
            }
        }
    }

    private void write(SpanRow root) {
        Origin from = root.source.origin();
        boolean inner = root.parentSpanId != 0 && !root.entry;
        boolean awaited = false;
        int spans = 0;
        for (SpanRow row = root; row != null; row = nextInPreorder(row)) {
            spans += row.kind == SpanKind.TRANSACTION ? 1 : 0;
            awaited |= !row.earlierChildren.isEmpty();
        }
        root.deferred |= awaited && !inner && !root.outgoing;
        if (!export.admits(from, ExportRequest.millis(root.startNanos), spans)) {
            return;
        }
        lastSource = export.sealIfFull() ? null : lastSource;
        TreeWriter tree = export.block().writer();
        try {
            begin(root, tree);
            writeSpans(root, inner, tree);
            tree.commit();
        } catch (RefusedException e) {
            tree.abandon();
            lastSource = null;
            export.reject(from, e, spans);
        }
    }

    private static @Nullable SpanRow nextInPreorder(SpanRow row) {
        if (row.firstChild != null) {
            return row.firstChild;
        }
        SpanRow last = row;
        while (last != null && last.nextSibling == null) {
            last = last.parent;
        }
        return last == null ? null : last.nextSibling;
    }

    @SuppressWarnings("ReferenceEquality") // A request has one object for each resource.
    private void begin(SpanRow root, TreeWriter tree) {
        ExportRequest.Source source = root.source;
        if (source != lastSource) {
            packedOrigin.truncate(0);
            List.of(
                            source.origin().domain(),
                            source.origin().hostName(),
                            source.origin().address())
                    .forEach(packedOrigin::writeString);
        }
        tree.begin(packedOrigin.array(), 0, packedOrigin.size(), false);
        if (source == lastSource) {
            tree.resourceAgain();
        } else {
            tree.resource(source.packed(), 0, source.packed().length);
        }
        lastSource = source;
        tree.weight(SampleWeight.whole(
                root.weight > 0 ? root.weight : source.weight(), BytesHash.mix(root.traceIdHigh, root.traceIdLow)));
        tree.thread(BLANK, 0, BLANK.length);
        tree.id(BLANK, 0, 0);
        tree.links(BLANK, 0, BLANK.length);
        tree.w3cIds(new W3cIds(root.traceIdHigh, root.traceIdLow, root.spanId, root.parentSpanId));
    }

    private void writeSpans(SpanRow root, boolean inner, TreeWriter tree) {
        for (SpanRow row = root; row != null; ) {
            open(row, inner, tree);
            SpanRow next = row.firstChild;
            for (SpanRow done = row; next == null && done != null; done = done.parent) {
                close(done, tree);
                next = done.nextSibling;
            }
            row = next;
        }
    }

    private void open(SpanRow row, boolean inner, TreeWriter tree) {
        boolean isRoot = row.parent == null;
        row.written = row.kind == SpanKind.TRANSACTION;
        scratch.truncate(0);
        if (row.innerServer) {
            ByteSource label = new ByteSource(text, row.labelAt, row.labelEnd);
            label.skipSized();
            scratch.writeSized(SpanConventions.INTERNAL, 0, SpanConventions.INTERNAL.length);
            scratch.write(text, label.position(), row.labelEnd);
            tree.open(row.kind, ExportRequest.millis(row.startNanos), scratch.array(), 0, scratch.size());
            scratch.truncate(0);
        } else {
            tree.open(row.kind, ExportRequest.millis(row.startNanos), text, row.labelAt, row.labelEnd);
        }
        scratch.write(text, row.detailAt, row.statusAt);
        DetailBytes.writeFlag(scratch, SpanDetail.DEFERRED_FIELD_NUMBER, row.deferred);
        DetailBytes.writeFlag(scratch, SpanDetail.INNER_FIELD_NUMBER, isRoot && inner);
        DetailBytes.writeFlag(scratch, SpanDetail.PROBE_FIELD_NUMBER, row.probe);
        DetailBytes.writeFixed32(scratch, SpanDetail.STATEMENT_FIELD_NUMBER, row.statement);
        DetailBytes.writeNumber(scratch, SpanDetail.HTTP_METHOD_FIELD_NUMBER, HttpCodes.methodIn(row.http));
        DetailBytes.writeNumber(scratch, SpanDetail.HTTP_STATUS_FIELD_NUMBER, HttpCodes.statusIn(row.http));
        if (!row.earlierChildren.isEmpty()) {
            DetailBytes.writeSigned(scratch, SpanDetail.SELF_MICROS_FIELD_NUMBER, selfMicrosOf(row));
        }
        if (scratch.size() > 0) {
            tree.sharedDetail(scratch.array(), 0, scratch.size());
        }
        if (!isRoot && row.spanId != 0) {
            tree.w3cSpanId(row.spanId);
        }
        export.attributes.list.writeTo(tree, row.firstAttribute, row.endOfAttributes);
        tree.spanLinks(row.links);
    }

    /** Reports cannot work it out, as the tree lacks some of the span's children. */
    private static long selfMicrosOf(SpanRow row) {
        List<SpanJoiner.Child> children = new ArrayList<>(row.earlierChildren);
        for (SpanRow child = row.firstChild; child != null; child = child.nextSibling) {
            children.add(new SpanJoiner.Child(ExportRequest.millis(child.startNanos), child.durationMicros));
        }
        children.sort(Comparator.comparingLong(SpanJoiner.Child::startMillis));
        SelfTime self = new SelfTime();
        self.begin(ExportRequest.millis(row.startNanos), row.durationMicros);
        children.forEach(child -> self.addChild(child.startMillis(), child.micros()));
        return self.micros();
    }

    private void close(SpanRow row, TreeWriter tree) {
        if (row.kind == SpanKind.TRANSACTION) {
            tree.close(text, row.statusAt, row.dataAt, row.dataAt, row.endAt, row.durationMicros);
        } else {
            tree.finishLeaf(text, row.statusAt, row.dataAt, row.dataAt, row.endAt);
        }
    }
}
