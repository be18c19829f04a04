package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.MessageId;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one tree at a time into a block, straight from a parser's bytes. For one thread.
 *
 * <p>Call {@link #begin}, {@link #thread}, {@link #id} and {@link #links}, then the spans in document order, then
 * {@link #commit} or {@link #abandon}. Ranges are half-open. "Packed" bytes are strings end to end, each after its byte
 * count as a varint, which is also how NT1 sends them: a type and name are then looked up as one piece.
 */
public final class TreeWriter {
    public static final int MAX_DEPTH = 4_096;
    public static final int MAX_SPANS = 250_000;

    /** Of one span. Those beyond, or with a longer key, are counted in the attribute {@link #DROPPED_ATTRIBUTES}. */
    public static final int MAX_ATTRIBUTES = 512;

    public static final int MAX_KEY_BYTES = 256;
    public static final String DROPPED_ATTRIBUTES = "catamount.dropped_attributes";

    /** A longer value is cut. */
    public static final int MAX_VALUE_BYTES = 64 << 10;

    /** Of one span. Those beyond are left out. */
    public static final int MAX_LINKS = 2_048;

    /** Of one block, which is full at a quarter of this. So only a tree with thousands of keys of its own loses any. */
    static final int MAX_KEYS = 4_096;

    private final BlockColumns columns;
    private long[] lastIdNumbers = new long[64];
    private long lastTreeMillis;

    private int origin = -1;
    private int thread;
    private int resource;
    private int lastResource = -1;
    private long weight;
    private int idPrefix;
    private long idNumber;
    private boolean catConventions;
    private @Nullable W3cIds w3cIds;
    private int firstSpan;
    private int depth;
    private long rootMillis;
    private long lastSpanMillis;

    TreeWriter(BlockColumns columns) {
        this.columns = columns;
    }

    /** Starts a tree from the packed domain, host name and address. */
    public void begin(byte[] packed, int from, int to, boolean followsCatConventions) {
        origin = columns.origins.intern(packed, from, to);
        catConventions = followsCatConventions;
        w3cIds = null;
        resource = -1;
        weight = 1;
        firstSpan = columns.spanCount;
        depth = 0;
    }

    /** Takes the packed thread group, id and name. */
    public void thread(byte[] packed, int from, int to) {
        thread = columns.threads.intern(packed, from, to);
    }

    public void id(byte[] text, int from, int to) {
        int split = MessageId.numberStart(text, from, to);
        idPrefix = columns.idPrefixes.intern(text, from, split);
        idNumber = MessageId.number(text, split, to);
    }

    /** Takes the packed parent id, root id and session. */
    public void links(byte[] packed, int from, int to) {
        columns.treeLinks.write(packed, from, to);
    }

    public void w3cIds(@Nullable W3cIds ids) {
        w3cIds = ids;
    }

    /** Takes the attributes of the tree's process: packed keys and values in turn, sorted by key. */
    public void resource(byte[] packed, int from, int to) {
        resource = to == from ? -1 : columns.resources.intern(packed, from, to);
    }

    /** The same as {@link #resource} for the one of the last tree in this block. It saves looking up a long text. */
    public void resourceAgain() {
        resource = lastResource;
    }

    /** Says how many requests a sampled tree stands for. */
    public void weight(long requests) {
        weight = requests;
    }

    /** Starts a span from its packed type and name. {@link #close} or {@link #finishLeaf} ends it. */
    public void open(SpanKind kind, long startMillis, byte[] packed, int from, int to) {
        BlockColumns out = columns;
        if (out.spanCount == firstSpan) {
            rootMillis = startMillis;
        } else {
            checkRoomForChild();
            out.spanTimes.writeSigned(startMillis - lastSpanMillis);
        }
        lastSpanMillis = startMillis;
        out.shape.writeByte(kind.code());
        out.spanLabels.writeVarint(out.labels.intern(packed, from, to));
        out.spanCount++;
        if (kind.canHaveChildren()) {
            depth++;
        }
    }

    private void checkRoomForChild() {
        if (depth == 0) {
            throw new MalformedException("the frame has a second root");
        }
        if (depth >= MAX_DEPTH) {
            throw new RefusedException(RefusalReason.TOO_DEEP, "the tree is over " + MAX_DEPTH + " levels deep");
        }
        if (columns.spanCount - firstSpan >= MAX_SPANS) {
            throw new RefusedException(RefusalReason.OVERSIZED, "the tree has over " + MAX_SPANS + " spans");
        }
    }

    /** Attaches detail to the span that was opened last. */
    public void detail(SpanDetail detail) {
        columns.addDetail(detail);
    }

    /** The same as {@link #detail} for a serialized one that many spans have, which the block then holds once. */
    public void sharedDetail(byte[] serialized, int from, int to) {
        columns.sharedDetailUses
                .valueOf(columns.spanCount - 1)
                .writeVarint(columns.sharedDetails.intern(serialized, from, to));
    }

    /** Gives the span that was opened last its id, apart from a detail that it may share. */
    public void w3cSpanId(long id) {
        columns.spanW3cIds.valueOf(columns.spanCount - 1).writeLong(id);
    }

    /** Adds an attribute to the span that was opened last. The value is its text. Call {@link #endAttributes} after the last. */
    public void attribute(byte[] key, int keyFrom, int keyTo, AttributeType type, byte[] value, int from, int to) {
        columns.attributes.add(key, keyFrom, keyTo, type, value, from, to);
    }

    public void endAttributes() {
        columns.attributes.endSpan(columns.spanCount - 1);
    }

    /** Gives the span that was opened last all its attributes. */
    public void attributes(Map<String, Object> attributes) {
        attributes.forEach((name, value) -> {
            byte[] key = name.getBytes(UTF_8);
            byte[] text = value.toString().getBytes(UTF_8);
            attribute(key, 0, key.length, AttributeType.of(value), text, 0, text.length);
        });
        endAttributes();
    }

    /** Links the span that was opened last to spans of other traces. */
    public void spanLinks(List<W3cIds> links) {
        if (!links.isEmpty()) {
            ByteSink column = columns.spanLinks.valueOf(columns.spanCount - 1);
            column.writeVarint(Math.min(links.size(), MAX_LINKS));
            for (W3cIds link : links.subList(0, Math.min(links.size(), MAX_LINKS))) {
                column.writeLong(link.traceIdHigh());
                column.writeLong(link.traceIdLow());
                column.writeLong(link.spanId());
            }
        }
    }

    /** Ends the span just opened, which is of a kind that has no children. */
    public void finishLeaf(byte[] text, int statusFrom, int statusTo, int dataFrom, int dataTo) {
        BlockColumns out = columns;
        if (statusTo - statusFrom == 1 && text[statusFrom] == '0') {
            out.spanStatuses.writeByte(0);
        } else {
            out.spanStatuses.writeVarint(out.statuses.intern(text, statusFrom, statusTo));
        }
        if (dataTo == dataFrom) {
            out.spanDataLengths.writeByte(0);
        } else {
            out.spanDataLengths.writeVarint(dataTo - dataFrom);
            out.spanData.write(text, dataFrom, dataTo);
        }
    }

    /** Ends the innermost open transaction or group. A negative duration, from a clock step, is taken as zero. */
    public void close(byte[] text, int statusFrom, int statusTo, int dataFrom, int dataTo, long durationMicros) {
        if (depth == 0) {
            throw new MalformedException("a transaction ends that never began");
        }
        depth--;
        columns.shape.writeByte(BlockColumns.SHAPE_END);
        columns.spanDurations.writeDuration(Math.max(0, durationMicros));
        finishLeaf(text, statusFrom, statusTo, dataFrom, dataTo);
    }

    /** When the root began. Throws {@link MalformedException} unless the tree is whole. */
    public long startMillis() {
        if (columns.spanCount == firstSpan) {
            throw new MalformedException("the frame has a header and no root");
        }
        if (depth > 0) {
            throw new MalformedException("a transaction never ends");
        }
        return rootMillis;
    }

    /** When the root began, if the tree has come that far; otherwise zero. */
    public long startMillisSoFar() {
        return origin < 0 || columns.spanCount == firstSpan ? 0 : rootMillis;
    }

    /** Moves every span of the tree in time. */
    public void shift(long millis) {
        rootMillis += millis;
    }

    public void commit() {
        long start = startMillis();
        BlockColumns out = columns;
        W3cIds ids = w3cIds;
        out.treeFlags.writeByte((catConventions ? BlockColumns.FLAG_CAT_CONVENTIONS : 0)
                | (ids == null ? 0 : BlockColumns.FLAG_W3C_IDS));
        out.treeOrigins.writeVarint(origin);
        out.treeThreads.writeVarint(thread);
        out.treeIdPrefixes.writeVarint(idPrefix);
        if (idPrefix >= lastIdNumbers.length) {
            lastIdNumbers = Arrays.copyOf(lastIdNumbers, idPrefix * 2);
        }
        out.treeIdNumbers.writeSigned(idNumber - lastIdNumbers[idPrefix]);
        lastIdNumbers[idPrefix] = idNumber;
        out.treeTimes.writeSigned(start - lastTreeMillis);
        lastTreeMillis = start;
        if (ids != null) {
            out.treeW3cIds.writeLong(ids.traceIdHigh());
            out.treeW3cIds.writeLong(ids.traceIdLow());
            out.treeW3cIds.writeLong(ids.spanId());
            out.treeW3cIds.writeLong(ids.parentSpanId());
        }
        if (resource >= 0) {
            out.treeResources.valueOf(out.treeCount).writeVarint(resource);
        }
        if (weight != 1) {
            out.treeWeights.valueOf(out.treeCount).writeVarint(weight);
        }
        lastResource = resource;
        out.treeCount++;
        out.mark();
        origin = -1;
    }

    /** Discards what was written of the tree, and returns its origin if that had been written. */
    public @Nullable Origin abandon() {
        Origin known = origin < 0 ? null : Trees.readOrigin(columns.origins.entry(origin));
        columns.fallBack();
        origin = -1;
        return known;
    }

    void startBlock() {
        Arrays.fill(lastIdNumbers, 0);
        lastTreeMillis = 0;
    }
}
