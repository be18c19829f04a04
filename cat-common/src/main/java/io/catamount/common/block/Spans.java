package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.SpanDetail;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A block's spans as flat arrays. Immutable.
 *
 * <p>A tree's spans are numbered in the order they begin, so a span's descendants are the spans after it
 * up to its {@link #end}. Values are as sent; {@link Calls} says what they count as.
 */
public final class Spans {
    private static final int WORDS = 3;
    private static final int DURATION = 1;
    private static final int PACKED = 2;
    private static final int DATA_START = 1;
    private static final int DATA_END = 2;

    // The packed word, from the top: status (24 bits), label (24), first byte of data (8), kind (8).
    private static final int STATUS_SHIFT = 40;
    private static final int LABEL_SHIFT = 16;
    private static final int LABEL_MASK = (1 << 24) - 1;

    /** Among a tree's kinds, in place of a code that no span has. */
    private static final int MAY_HAVE_AGGREGATES = 1 << BlockColumns.SHAPE_END;

    private static final int MAY_BE_CUT = 1 << 7;

    private final BlockRecord record;
    private final Trees trees;
    private @Nullable SpanAttributes attributes;
    private final DictionaryEntries<Label> labelEntries;
    private final DictionaryEntries<String> statusEntries;
    private final byte[] data;
    /** Empty if no span has any. */
    private final @Nullable SpanDetail[] details;

    /** Empty if no span has one apart from its detail. */
    private final long[] w3cIds;

    private final boolean shapeGoesOn;
    private final int[] treesInOrder;
    private final int[] roots;
    private final int[] ends;

    /** For each tree, a bit for the code of each kind of span in it. */
    private final byte[] kinds;

    /** What counting reads, side by side: start, duration, and packed fields. */
    private final long[] hot;

    /** The rest: end, and where the data starts and ends. */
    private final int[] cold;

    Spans(BlockRecord record, Trees trees) {
        int count = record.getSpanCount();
        this.record = record;
        this.trees = trees;
        labelEntries = DictionaryEntries.ofPacked(
                record.getLabels(), packed -> new Label(packed.readString(), packed.readString()));
        statusEntries = DictionaryEntries.ofText(record.getStatuses());
        data = record.getSpanData().toByteArray();
        details = new SpanDetail
                [record.getSpanDetailsCount() == 0
                                && record.getSharedDetailUses().isEmpty()
                        ? 0
                        : count];
        w3cIds = new long[record.getSpanW3CIds().isEmpty() ? 0 : count];
        ByteSource shape = Trees.source(record.getShape());
        SpanPlacement placement = new SpanPlacement(trees, shape, count);
        shapeGoesOn = shape.remaining() > 0;
        treesInOrder = placement.treesInOrder;
        roots = placement.roots;
        ends = placement.ends;
        kinds = new byte[trees.count()];
        hot = new long[count * WORDS];
        cold = new int[count * WORDS];
        Decoder decoder = new Decoder(record);
        for (int tree = 0; tree < trees.count(); tree++) {
            decoder.readTree(tree);
        }
    }

    /** The trees in the order of their spans, which keeps those of an origin together. It is the quickest to read in. */
    public int treeAt(int place) {
        return treesInOrder[place];
    }

    public int root(int tree) {
        return roots[tree];
    }

    /** The number just past the span's last descendant. */
    public int end(int span) {
        return cold[span * WORDS];
    }

    /** The same as the end of the tree's root. */
    public int endOfTree(int tree) {
        return ends[tree];
    }

    public boolean treeHas(int tree, SpanKind kind) {
        return (kinds[tree] & (1 << kind.code())) != 0;
    }

    public boolean is(int span, SpanKind kind) {
        return (byte) hot[span * WORDS + PACKED] == kind.code();
    }

    public SpanKind kind(int span) {
        return SpanKind.ofCode((byte) hot[span * WORDS + PACKED]);
    }

    public int labelCount() {
        return labelEntries.size();
    }

    /** The span's label as a number below {@link #labelCount}, so that a reader can resolve each label once. */
    public int labelNumber(int span) {
        return (int) (hot[span * WORDS + PACKED] >>> LABEL_SHIFT) & LABEL_MASK;
    }

    public Label label(int span) {
        return labelEntries.get(labelNumber(span));
    }

    public long startMillis(int span) {
        return hot[span * WORDS];
    }

    public long durationMicros(int span) {
        return hot[span * WORDS + DURATION];
    }

    /** Whether the span is a transaction or an event whose status is not success. */
    public boolean failed(int span) {
        return statusNumber(span) != 0 && (is(span, SpanKind.TRANSACTION) || is(span, SpanKind.EVENT));
    }

    public String status(int span) {
        return statusEntries.get(statusNumber(span));
    }

    private int statusNumber(int span) {
        return (int) (hot[span * WORDS + PACKED] >>> STATUS_SHIFT);
    }

    /** See {@link Span#data()}. */
    public String data(int span) {
        return Span.dataOf(attributes(span), text(span));
    }

    /** See {@link Span#attributes()}. */
    public Map<String, Object> attributes(int span) {
        return record.getAttributesCount() == 0
                ? Collections.emptyMap()
                : attributes().of(span);
    }

    /** Tests spans for an attribute whose key and text meet the condition. That is asked once for each value. For one thread. */
    public IntPredicate anyAttribute(BiPredicate<String, String> condition) {
        return record.getAttributesCount() == 0 ? span -> false : attributes().any(condition);
    }

    /** See {@link Span#links()}. */
    public List<W3cIds> links(int span) {
        return record.getSpanLinks().isEmpty()
                ? Collections.emptyList()
                : attributes().linksOf(span);
    }

    /** The attributes of all spans, by number, for a reader that goes through many. */
    public SpanAttributes attributes() {
        SpanAttributes known = attributes;
        if (known == null) {
            int[] spanAt = new int[record.getSpanCount()];
            for (int tree = 0, place = 0; tree < trees.count(); tree++) {
                for (int span = roots[tree]; span < ends[tree]; span++) {
                    spanAt[place++] = span;
                }
            }
            // Made without a lock: its fields are final, so a race only makes it twice.
            known = new SpanAttributes(record, spanAt);
            attributes = known;
        }
        return known;
    }

    /** See {@link Span#text()}. */
    public String text(int span) {
        int start = cold[span * WORDS + DATA_START];
        return new String(data, start, cold[span * WORDS + DATA_END] - start, UTF_8);
    }

    public boolean hasText(int span) {
        return cold[span * WORDS + DATA_END] > cold[span * WORDS + DATA_START];
    }

    /** Whether the tree holds stack samples, and no calls. */
    public boolean isProfile(int tree) {
        return StackProfile.isIn(detail(root(tree)));
    }

    public boolean anyHasText() {
        return data.length > 0;
    }

    public @Nullable SpanDetail detail(int span) {
        return details.length == 0 ? null : details[span];
    }

    /** Zero if it has none. A root's is among its tree's ids instead. */
    public long w3cId(int span) {
        SpanDetail detail = detail(span);
        return w3cIds.length > 0 && w3cIds[span] != 0 ? w3cIds[span] : detail == null ? 0 : detail.getW3CSpanId();
    }

    private @Nullable SpanDetail detailWithId(int span) {
        SpanDetail detail = detail(span);
        if (w3cIds.length == 0 || w3cIds[span] == 0) {
            return detail;
        }
        return (detail == null ? SpanDetail.newBuilder() : detail.toBuilder())
                .setW3CSpanId(w3cIds[span])
                .build();
    }

    void check() {
        if (shapeGoesOn) {
            throw new MalformedException("the shape goes on after the last tree");
        }
        labelEntries.check();
        if (record.getAttributesCount() > 0 || !record.getSpanLinks().isEmpty()) {
            new SpanAttributes(record, new int[record.getSpanCount()]);
        }
        if (statusEntries.size() == 0 || !statusEntries.get(0).equals(Span.SUCCESS)) {
            throw new MalformedException("the first status is not \"0\"");
        }
    }

    /** Whether each span of the tree is simply one call, as in most. It spares every analyzer looking for itself. */
    public boolean isOrdinary(int tree) {
        return (kinds[tree] & (MAY_HAVE_AGGREGATES | MAY_BE_CUT)) == 0;
    }

    boolean dataStartsWith(int span, char ascii) {
        return (byte) (hot[span * WORDS + PACKED] >>> 8) == ascii;
    }

    /** Builds the tree's objects from its last span back, so that children exist before their parent. */
    Span assemble(int tree) {
        int root = roots[tree];
        Span[] built = new Span[end(root) - root];
        for (int span = end(root) - 1; span >= root; span--) {
            Label label = label(span);
            Span.Builder builder = Span.builder(kind(span), label.type(), label.name(), startMillis(span))
                    .durationMicros(durationMicros(span))
                    .status(status(span))
                    .data(text(span))
                    .attributes(attributes(span))
                    .links(links(span))
                    .detail(detailWithId(span));
            for (int child = span + 1; child < end(span); child = end(child)) {
                builder.child(built[child - root]);
            }
            built[span - root] = builder.build();
        }
        return built[0];
    }

    private final class Decoder {
        private final ByteSource shape;
        private final ByteSource labelColumn;
        private final ByteSource timeSteps;
        private final ByteSource statusColumn;
        private final ByteSource durationColumn;
        private final ByteSource lengthColumn;
        private int[] open = new int[32];
        private final Map<Integer, SpanDetail> detailsAsSent;
        private final DictionaryEntries<SpanDetail> sharedDetails;
        private final SparseColumn.Reader sharedDetailUses;
        private final SparseColumn.Reader idColumn;
        private final BitSet ordinaryLastLabels = new BitSet();
        private int seen;
        private int spansRead;
        private int next;
        private int dataAt;
        private int dataLeft = data.length;

        Decoder(BlockRecord record) {
            detailsAsSent = record.getSpanDetailsMap();
            sharedDetails = DictionaryEntries.ofDetails(record.getSharedDetails());
            sharedDetailUses = new SparseColumn.Reader(record.getSharedDetailUses());
            idColumn = new SparseColumn.Reader(record.getSpanW3CIds());
            shape = Trees.source(record.getShape());
            labelColumn = Trees.source(record.getSpanLabels());
            timeSteps = Trees.source(record.getSpanTimes());
            statusColumn = Trees.source(record.getSpanStatuses());
            durationColumn = Trees.source(record.getSpanDurations());
            lengthColumn = Trees.source(record.getSpanDataLengths());
        }

        void readTree(int tree) {

            long time = trees.startMillis(tree);
            int depth = 0;
            seen = 0;
            next = roots[tree];
            do {
                int code = shape.readByte();
                if (code == BlockColumns.SHAPE_END && depth > 0) {
                    int span = open[--depth];
                    hot[span * WORDS + DURATION] = Math.max(0, durationColumn.readDuration());
                    finish(span);
                    continue;
                }

                int span = next++;
                seen |= 1 << code;
                hot[span * WORDS + PACKED] =
                        ((long) labelColumn.readSmallBelow(labelEntries.size()) << LABEL_SHIFT) | code;
                time += depth == 0 ? 0 : timeSteps.readSmallSigned();
                hot[span * WORDS] = time;
                if (SpanKind.ofCode(code).canHaveChildren()) {
                    if (depth == open.length) {
                        open = Arrays.copyOf(open, depth * 2);
                    }
                    open[depth++] = span;
                } else {
                    finish(span);
                }
            } while (depth > 0);
            if (details.length > 0 || w3cIds.length > 0) {
                readDetails(roots[tree]);
            }
            spansRead += next - roots[tree];
            kinds[tree] = (byte) (mayMarkACut(next - 1) ? seen | MAY_BE_CUT : seen);
        }

        private void readDetails(int root) {
            for (int span = root, place = spansRead; span < next; span++, place++) {
                if (idColumn.has(place)) {
                    w3cIds[span] = idColumn.values.readLong();
                }
                SpanDetail detail = sharedDetailUses.has(place)
                        ? sharedDetails.get(sharedDetailUses.values.readBelow(sharedDetails.size()))
                        : detailsAsSent.isEmpty() ? null : detailsAsSent.get(place);
                if (detail != null) {
                    details[span] = detail;
                    seen |= detail.hasAggregate() || detail.getBlocked() ? MAY_HAVE_AGGREGATES : 0;
                }
            }
        }

        private boolean mayMarkACut(int last) {
            if (ordinaryLastLabels.get(labelNumber(last))) {
                return false;
            }
            boolean marks = Calls.marksACut(label(last));
            ordinaryLastLabels.set(labelNumber(last), !marks);
            return marks;
        }

        private void finish(int span) {
            long status = statusColumn.readBelow(statusEntries.size());
            int length = lengthColumn.readBelow(dataLeft + 1);
            int firstByte = length == 0 ? 0 : data[dataAt] & 0xFF;
            hot[span * WORDS + PACKED] |= (status << STATUS_SHIFT) | (firstByte << 8);
            seen |= firstByte == Calls.BATCH_MARK ? MAY_HAVE_AGGREGATES : 0;
            cold[span * WORDS] = next;
            cold[span * WORDS + DATA_START] = dataAt;
            cold[span * WORDS + DATA_END] = dataAt + length;
            dataAt += length;
            dataLeft -= length;
        }
    }
}
