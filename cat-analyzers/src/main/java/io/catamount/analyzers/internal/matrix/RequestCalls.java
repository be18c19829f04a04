package io.catamount.analyzers.internal.matrix;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.TreeView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The calls that one request made, by kind. The object is reused for each request. For one thread. */
final class RequestCalls {
    /** In the order of the arrays. */
    static final List<String> KINDS = List.of("sql", "cache", "call");

    final long[] calls = new long[KINDS.size()];
    final long[] micros = new long[KINDS.size()];

    /** How often the statement that ran most did so, and a span of it. Only whole calls are looked at. */
    int repeats;

    int repeatedSpan;

    private int[] statements = new int[16];
    private int statementCount;

    /** The hash tells apart the statements that are named only for their table. */
    private record Statement(String name, int hash) {}

    /** Starts afresh with these spans. Returns the number of calls. */
    long addUp(TreeView tree, CallMap map, int from, int to) {
        Arrays.fill(calls, 0);
        Arrays.fill(micros, 0);
        statementCount = 0;
        for (int span = from; span < to; span++) {
            SpanRole role = CallTarget.role(map.target(span));
            if (role == SpanRole.SQL || role == SpanRole.CACHE || role == SpanRole.CALL) {
                add(tree, span, role == SpanRole.SQL ? 0 : role == SpanRole.CACHE ? 1 : 2);
            }
        }
        repeats = 0;
        if (statementCount > 1) {
            findRepeats(tree);
        }
        return total();
    }

    long total() {
        return ReportMath.add(ReportMath.add(calls[0], calls[1]), calls[2]);
    }

    private void add(TreeView tree, int span, int kind) {
        Aggregate aggregate = tree.calls().aggregate(span);
        calls[kind] = ReportMath.add(calls[kind], aggregate == null ? 1 : aggregate.getCount());
        micros[kind] = ReportMath.add(
                micros[kind], aggregate == null ? tree.spans().durationMicros(span) : aggregate.getSumMicros());
        if (kind == 0 && aggregate == null) {
            if (statementCount == statements.length) {
                statements = Arrays.copyOf(statements, 2 * statementCount);
            }
            statements[statementCount++] = span;
        }
    }

    /** By the folded name, as the statements of an N+1 query differ in their literals. Ties go to the greater name. */
    private void findRepeats(TreeView tree) {
        Map<Statement, Integer> times = new HashMap<>();
        for (int i = 0; i < statementCount; i++) {
            String name = tree.label(statements[i]).name();
            SpanDetail detail = tree.spans().detail(statements[i]);
            int now = times.merge(new Statement(name, detail == null ? 0 : detail.getStatement()), 1, Integer::sum);
            if (now > repeats
                    || (now == repeats
                            && name.compareTo(tree.label(repeatedSpan).name()) > 0)) {
                repeats = now;
                repeatedSpan = statements[i];
            }
        }
    }
}
