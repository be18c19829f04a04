package io.catamount.analyzers.internal.explore;

import io.catamount.common.block.Block;
import io.catamount.common.block.Spans;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.internal.records.CodeMap;
import io.catamount.consumer.internal.scan.BlockScan;
import io.catamount.consumer.internal.scan.ScanJob;
import io.catamount.consumer.internal.scan.SpanColumn;
import io.catamount.consumer.names.FoldedLabels;
import io.catamount.consumer.report.Caveat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Adds the selected spans to a {@link GroupTable}. A value is turned into text once a block, and not once a span. */
final class SpanGrouper extends SelectionReader {
    static final ScanJob<GroupQuery, Part> JOB =
            new ScanJob<>("groups", GroupQuery.class, Part.class, SpanGrouper::scan);

    /** A block has fewer spans than this allows, and so fewer codes. Three fit in a long. */
    private static final int CODE_BITS = 21;

    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    record Part(byte[] table, List<Caveat> caveats) {}

    private final GroupQuery query;
    private final long[] stepStarts;
    private final GroupTable table = new GroupTable();

    private SpanGrouper(GroupQuery query) {
        super(query.selection());
        this.query = query;
        stepStarts = query.stepStarts().stream().mapToLong(Long::longValue).toArray();
    }

    private static Part scan(GroupQuery query, BlockScan blocks) {
        List<SpanGrouper> readers = blocks.newReaders(() -> new SpanGrouper(query));
        query.selection().scan(blocks, readers);
        GroupTable all = readers.get(0).table;
        readers.stream().skip(1).forEach(reader -> all.merge(reader.table.toBytes(), UnaryOperator.identity()));
        return new Part(all.toBytes(), caveatsOf(readers));
    }

    @Override
    SpanVisitor begin(Block block, FoldedLabels labels) {
        return new BlockGroups(block, labels);
    }

    private final class BlockGroups implements SpanVisitor {
        private final Trees trees;
        private final Spans spans;
        private final SpanColumn[] columns;
        private final CodeMap byCodes = new CodeMap();
        private final List<GroupTable.Group> groups = new ArrayList<>();
        private int step = -1;
        private SpanTotals point = new SpanTotals();

        BlockGroups(Block block, FoldedLabels labels) {
            trees = block.trees();
            spans = block.spans();
            columns = query.by().stream()
                    .map(key -> SpanColumn.of(key, block, labels))
                    .toArray(SpanColumn[]::new);
        }

        @Override
        public void visit(int tree, int span, long micros, long weight) {
            GroupTable.Group group = groupOf(tree, span);
            boolean failed = spans.failed(span);
            if (micros > group.totals.maxMicros) {
                group.slowestTraceId = traceIdOf(trees, tree);
            }
            if (failed && group.failedTraceId.isEmpty()) {
                group.failedTraceId = traceIdOf(trees, tree);
            }
            group.totals.add(micros, failed, weight);
            if (stepStarts.length > 0) {
                moveTo(trees.startMillis(tree));
                point.add(micros, failed, weight);
                if (query.seriesInRows()) {
                    group.at(step).add(micros, failed, weight);
                }
            }
        }

        private void moveTo(long millis) {
            if (step < 0
                    || millis < stepStarts[step]
                    || (step + 1 < stepStarts.length && millis >= stepStarts[step + 1])) {
                int place = Arrays.binarySearch(stepStarts, millis);
                step = place >= 0 ? place : -place - 2;
                point = table.overTime.at(step);
            }
        }

        private GroupTable.Group groupOf(int tree, int span) {
            long codes = 0;
            for (SpanColumn column : columns) {
                codes = codes << CODE_BITS | column.codeOf(tree, span);
            }
            int number = byCodes.get(codes);
            if (number == CodeMap.ABSENT) {
                String[] values = new String[columns.length];
                Arrays.setAll(
                        values,
                        key -> KeyLength.shorten(columns[key].valueOf(tree, span, columns[key].codeOf(tree, span))));
                number = groups.size();
                groups.add(table.groupOf(List.of(values)));
                byCodes.add(codes, number);
            }
            return groups.get(number);
        }

        @Override
        public boolean end() {
            table.trim(query.seriesInRows());
            return Stream.of(columns).anyMatch(SpanColumn::hasParsedText);
        }
    }
}
