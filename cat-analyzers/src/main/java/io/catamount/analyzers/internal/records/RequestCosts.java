package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.TreeView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Adds up the calls that one request made, by kind. For one thread. */
final class RequestCosts {
    private int[] statements = new int[16];
    private int statementCount;

    /** The hash tells apart the statements that are named only for their table. */
    private record Statement(String name, int hash) {}

    /** Sets the record's costs to those of these spans. */
    void addUp(TreeView tree, CallMap map, int from, int to, CallRecord record) {
        Arrays.fill(record.costCalls, 0);
        Arrays.fill(record.costMicros, 0);
        statementCount = 0;
        for (int span = from; span < to; span++) {
            SpanRole role = CallTarget.role(map.target(span));
            if (role == SpanRole.SQL || role == SpanRole.CACHE || role == SpanRole.CALL) {
                add(tree, span, role == SpanRole.SQL ? 0 : role == SpanRole.CACHE ? 1 : 2, record);
            }
        }
        record.repeats = 0;
        if (statementCount > 1) {
            findRepeats(tree, record);
        }
    }

    private void add(TreeView tree, int span, int kind, CallRecord record) {
        Aggregate aggregate = tree.calls().aggregate(span);
        record.costCalls[kind] = ReportMath.add(record.costCalls[kind], aggregate == null ? 1 : aggregate.getCount());
        record.costMicros[kind] = ReportMath.add(
                record.costMicros[kind],
                aggregate == null ? tree.spans().durationMicros(span) : aggregate.getSumMicros());
        if (kind == 0 && aggregate == null) {
            if (statementCount == statements.length) {
                statements = Arrays.copyOf(statements, 2 * statementCount);
            }
            statements[statementCount++] = span;
        }
    }

    /** By the folded name, as the statements of an N+1 query differ in their literals. Ties go to the greater name. */
    private void findRepeats(TreeView tree, CallRecord record) {
        Map<Statement, Integer> times = new HashMap<>();
        for (int i = 0; i < statementCount; i++) {
            String name = tree.label(statements[i]).name();
            SpanDetail detail = tree.spans().detail(statements[i]);
            int now = times.merge(new Statement(name, detail == null ? 0 : detail.getStatement()), 1, Integer::sum);
            if (now > record.repeats || (now == record.repeats && name.compareTo(record.repeatedStatement) > 0)) {
                record.repeats = now;
                record.repeatedStatement = name;
            }
        }
        record.repeatedStatement = KeyLength.shorten(record.repeatedStatement);
    }
}
