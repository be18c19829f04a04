package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.message.Span;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.SpanDetail;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The dictionaries and columns of a block being written, with a mark to roll back to. */
final class BlockColumns {
    static final int FLAG_CAT_CONVENTIONS = 1;
    static final int FLAG_W3C_IDS = 2;
    static final int SHAPE_END = 0;

    final Dictionary origins = new Dictionary();
    final Dictionary threads = new Dictionary();
    final Dictionary labels = new Dictionary();
    final Dictionary statuses = new Dictionary();
    final Dictionary idPrefixes = new Dictionary();
    final Dictionary sharedDetails = new Dictionary();
    final Dictionary resources = new Dictionary();

    // These are written only once a tree is whole, so they are never rolled back.
    final ByteSink treeFlags = new ByteSink();
    final ByteSink treeOrigins = new ByteSink();
    final ByteSink treeThreads = new ByteSink();
    final ByteSink treeIdPrefixes = new ByteSink();
    final ByteSink treeIdNumbers = new ByteSink();
    final ByteSink treeTimes = new ByteSink();
    final ByteSink treeW3cIds = new ByteSink();

    final ByteSink treeLinks = new ByteSink();
    final ByteSink shape = new ByteSink();
    final ByteSink spanLabels = new ByteSink();
    final ByteSink spanTimes = new ByteSink();
    final ByteSink spanStatuses = new ByteSink();
    final ByteSink spanDurations = new ByteSink();
    final ByteSink spanDataLengths = new ByteSink();
    final ByteSink spanData = new ByteSink();
    final SparseColumn sharedDetailUses = new SparseColumn();
    final SparseColumn spanW3cIds = new SparseColumn();
    final SparseColumn spanLinks = new SparseColumn();
    final SparseColumn treeResources = new SparseColumn();
    final SparseColumn treeWeights = new SparseColumn();
    final AttributeColumns attributes = new AttributeColumns();
    private final SparseColumn[] sparseColumns = {sharedDetailUses, spanW3cIds, spanLinks, treeResources, treeWeights};
    private final NavigableMap<Integer, SpanDetail> spanDetails = new TreeMap<>();

    int treeCount;
    int spanCount;

    private final Dictionary[] dictionaries = {origins, threads, labels, statuses, idPrefixes, sharedDetails, resources
    };
    private final ByteSink[] lateColumns = {
        treeFlags, treeOrigins, treeThreads, treeIdPrefixes, treeIdNumbers, treeTimes, treeW3cIds
    };
    private final ByteSink[] eagerColumns = {
        treeLinks, shape, spanLabels, spanTimes, spanStatuses, spanDurations, spanDataLengths, spanData
    };
    private final int[] dictionaryMarks = new int[dictionaries.length];
    private final int[] columnMarks = new int[eagerColumns.length];
    private int spanMark;
    private int detailBytes;
    private int detailMark;
    private int markedBytes;

    BlockColumns() {
        clear();
    }

    /** Roughly the size of the block, as of the last mark. */
    int markedBytes() {
        return markedBytes;
    }

    void addDetail(SpanDetail detail) {
        spanDetails.put(spanCount - 1, detail);
        detailBytes += detail.getSerializedSize();
    }

    void mark() {
        int bytes = detailBytes + attributes.sizeBytes() + spanLinks.bytes.size();
        for (int i = 0; i < dictionaries.length; i++) {
            dictionaryMarks[i] = dictionaries[i].size();
            bytes += dictionaries[i].entries().size();
        }
        for (int i = 0; i < eagerColumns.length; i++) {
            columnMarks[i] = eagerColumns[i].size();
            bytes += columnMarks[i];
        }
        for (SparseColumn column : sparseColumns) {
            column.mark();
        }
        attributes.mark();
        spanMark = spanCount;
        detailMark = detailBytes;
        markedBytes = bytes;
    }

    void fallBack() {
        for (int i = 0; i < dictionaries.length; i++) {
            dictionaries[i].truncate(dictionaryMarks[i]);
        }
        for (int i = 0; i < eagerColumns.length; i++) {
            eagerColumns[i].truncate(columnMarks[i]);
        }
        spanDetails.tailMap(spanMark, true).clear();
        for (SparseColumn column : sparseColumns) {
            column.fallBack();
        }
        attributes.fallBack();
        spanCount = spanMark;
        detailBytes = detailMark;
    }

    void clear() {
        Arrays.fill(dictionaryMarks, 0);
        Arrays.fill(columnMarks, 0);
        for (SparseColumn column : sparseColumns) {
            column.clear();
        }
        attributes.clear();
        spanMark = 0;
        detailMark = 0;
        fallBack();
        for (ByteSink column : lateColumns) {
            column.truncate(0);
        }
        treeCount = 0;
        statuses.intern(Span.SUCCESS.getBytes(UTF_8), 0, 1);
        mark();
    }

    /** The result shares these arrays, so it must be serialized before the next write. */
    BlockRecord.Builder toRecord() {
        BlockRecord.Builder record = BlockRecord.newBuilder();
        attributes.writeTo(record);
        boolean needsVersion2 =
                record.getAttributesCount() + resources.size() + treeWeights.bytes.size() + spanLinks.bytes.size() > 0;
        return record.setVersion(needsVersion2 ? Block.VERSION : 1)
                .setResources(view(resources.entries()))
                .setTreeResources(view(treeResources.bytes))
                .setTreeWeights(view(treeWeights.bytes))
                .setSpanLinks(view(spanLinks.bytes))
                .setTreeCount(treeCount)
                .setSpanCount(spanCount)
                .setOrigins(view(origins.entries()))
                .setThreads(view(threads.entries()))
                .setLabels(view(labels.entries()))
                .setStatuses(view(statuses.entries()))
                .setIdPrefixes(view(idPrefixes.entries()))
                .setTreeFlags(view(treeFlags))
                .setTreeOrigins(view(treeOrigins))
                .setTreeThreads(view(treeThreads))
                .setTreeIdPrefixes(view(treeIdPrefixes))
                .setTreeIdNumbers(view(treeIdNumbers))
                .setTreeTimes(view(treeTimes))
                .setTreeLinks(view(treeLinks))
                .setTreeW3CIds(view(treeW3cIds))
                .setShape(view(shape))
                .setSpanLabels(view(spanLabels))
                .setSpanTimes(view(spanTimes))
                .setSpanStatuses(view(spanStatuses))
                .setSpanDurations(view(spanDurations))
                .setSpanDataLengths(view(spanDataLengths))
                .setSpanData(view(spanData))
                .putAllSpanDetails(spanDetails)
                .setSharedDetails(view(sharedDetails.entries()))
                .setSharedDetailUses(view(sharedDetailUses.bytes))
                .setSpanW3CIds(view(spanW3cIds.bytes));
    }

    static ByteString view(ByteSink column) {
        return UnsafeByteOperations.unsafeWrap(column.array(), 0, column.size());
    }
}
