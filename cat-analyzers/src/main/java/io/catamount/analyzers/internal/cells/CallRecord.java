package io.catamount.analyzers.internal.cells;

import io.catamount.common.schema.Aggregate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One span as the dense reports count it, apart from what it has in common with others. Its reader reuses it for the next. */
public final class CallRecord {
    /** The kinds of call that a request is charged with, in the order of the arrays. */
    public static final List<String> COSTS = List.of("sql", "cache", "call");

    public static final long UNKNOWN_SELF_TIME = -1;

    // These are its tree's.
    public String domain = "";
    public long receivedMillis;
    public long weight = 1;
    public String idPrefix = "";
    public long idNumber;

    public long millis;
    public long micros;
    public long selfMicros;
    public boolean failed;
    public boolean mayBeRepeated;

    /** Null for a single call. See {@code Calls}, as for the next. */
    public @Nullable Aggregate aggregate;

    public long blocked;

    // The rest is set only in the record of a request's costs.
    public final long[] costCalls = new long[COSTS.size()];
    public final long[] costMicros = new long[COSTS.size()];

    /** Whether the calls came apart from their request, which is counted elsewhere. */
    public boolean loose;

    /** How often the statement that ran most did so. Its name is set only if that was more than once. */
    public int repeats;

    public String repeatedStatement = "";

    public long totalCostCalls() {
        return ReportMath.add(ReportMath.add(costCalls[0], costCalls[1]), costCalls[2]);
    }
}
