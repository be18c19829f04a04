package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.SpanDetail;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A block's spans as flat arrays. Immutable.
 *
 * <p>Spans are numbered through the whole block in the order they begin, so a span's descendants are the spans after it
 * up to its {@link #end}. Values are as sent; {@link Calls} says what they count as.
 */
public final class Spans {
    private final Trees trees;
    private final Entries<Label> labelEntries;
    private final Entries<String> statusEntries;
    private final byte[] data;
    private final Map<Integer, SpanDetail> details;
    private final int[] roots;
    private final byte[] kinds;
    private final int[] ends;
    private final int[] labels;
    private final int[] statuses;
    private final byte[] firstDataBytes;
    private final int[] dataStarts;
    private final int[] dataLengths;
    private final long[] startMillis;
    private final long[] durationMicros;

    Spans(BlockRecord record, Trees trees) {
        int count = record.getSpanCount();
        this.trees = trees;
        labelEntries =
                Entries.ofPacked(record.getLabels(), packed -> new Label(packed.readString(), packed.readString()));
        statusEntries = Entries.ofText(record.getStatuses());
        data = record.getSpanData().toByteArray();
        details = record.getSpanDetailsMap();
        labels = Trees.readNumbers(record.getSpanLabels(), count, labelEntries.size());
        roots = new int[trees.count()];
        kinds = new byte[count];
        ends = new int[count];
        statuses = new int[count];
        firstDataBytes = new byte[count];
        dataStarts = new int[count];
        dataLengths = new int[count];
        startMillis = new long[count];
        durationMicros = new long[count];
        Decoder decoder = new Decoder(record);
        for (int tree = 0; tree < roots.length; tree++) {
            decoder.readTree(tree);
        }
    }

    public int root(int tree) {
        return roots[tree];
    }

    /** The number just past the span's last descendant. */
    public int end(int span) {
        return ends[span];
    }

    public boolean is(int span, SpanKind kind) {
        return kinds[span] == kind.code();
    }

    public SpanKind kind(int span) {
        return SpanKind.ofCode(kinds[span]);
    }

    public int labelCount() {
        return labelEntries.size();
    }

    /** The span's label as a number below {@link #labelCount}, so that a reader can resolve each label once. */
    public int labelNumber(int span) {
        return labels[span];
    }

    public Label label(int span) {
        return labelEntries.get(labels[span]);
    }

    public long startMillis(int span) {
        return startMillis[span];
    }

    public long durationMicros(int span) {
        return durationMicros[span];
    }

    /** Whether the span is a transaction or an event whose status is not success. */
    public boolean failed(int span) {
        return statuses[span] != 0 && (is(span, SpanKind.TRANSACTION) || is(span, SpanKind.EVENT));
    }

    public String status(int span) {
        return statusEntries.get(statuses[span]);
    }

    public String data(int span) {
        return new String(data, dataStarts[span], dataLengths[span], UTF_8);
    }

    public @Nullable SpanDetail detail(int span) {
        return details.isEmpty() ? null : details.get(span);
    }

    boolean dataStartsWith(int span, char ascii) {
        return firstDataBytes[span] == ascii;
    }

    /** Builds the tree's objects from its last span back, so that children exist before their parent. */
    Span assemble(int tree) {
        int root = roots[tree];
        Span[] built = new Span[ends[root] - root];
        for (int span = ends[root] - 1; span >= root; span--) {
            Label label = label(span);
            Span.Builder builder = Span.builder(kind(span), label.type(), label.name(), startMillis[span])
                    .durationMicros(durationMicros[span])
                    .status(status(span))
                    .data(data(span))
                    .detail(detail(span));
            for (int child = span + 1; child < ends[span]; child = ends[child]) {
                builder.child(built[child - root]);
            }
            built[span - root] = builder.build();
        }
        return built[0];
    }

    private final class Decoder {
        private final ByteSource shape;
        private final ByteSource timeSteps;
        private final ByteSource statusColumn;
        private final ByteSource durationColumn;
        private final ByteSource lengthColumn;
        private int[] open = new int[32];
        private int next;
        private int dataAt;
        private int dataLeft = data.length;

        Decoder(BlockRecord record) {
            shape = Trees.source(record.getShape());
            timeSteps = Trees.source(record.getSpanTimes());
            statusColumn = Trees.source(record.getSpanStatuses());
            durationColumn = Trees.source(record.getSpanDurations());
            lengthColumn = Trees.source(record.getSpanDataLengths());
        }

        void readTree(int tree) {
            roots[tree] = next;
            long time = trees.startMillis(tree);
            int depth = 0;
            do {
                int code = shape.readByte();
                if (code == Columns.SHAPE_END && depth > 0) {
                    int span = open[--depth];
                    durationMicros[span] = Math.max(0, durationColumn.readSmallVarint());
                    finish(span);
                    continue;
                }
                if (next == kinds.length || depth == TreeWriter.MAX_DEPTH) {
                    throw new MalformedException("the block's shape passes its span count or the depth limit");
                }
                int span = next++;
                kinds[span] = (byte) code;
                time += depth == 0 ? 0 : timeSteps.readSigned();
                startMillis[span] = time;
                if (SpanKind.ofCode(code).canHaveChildren()) {
                    if (depth == open.length) {
                        open = Arrays.copyOf(open, depth * 2);
                    }
                    open[depth++] = span;
                } else {
                    finish(span);
                }
            } while (depth > 0);
        }

        private void finish(int span) {
            ends[span] = next;
            statuses[span] = statusColumn.readBelow(statusEntries.size());
            int length = lengthColumn.readBelow(dataLeft + 1);
            firstDataBytes[span] = length == 0 ? 0 : data[dataAt];
            dataStarts[span] = dataAt;
            dataLengths[span] = length;
            dataAt += length;
            dataLeft -= length;
        }
    }
}
