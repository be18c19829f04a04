package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.calls.SlowCallDetector;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.internal.cells.TimedCalls;
import org.jspecify.annotations.Nullable;

/** The transactions of one kind, instance and minute. They are added up once, and then added to each report that counts them. */
public final class TimedTotals {
    public final TimedCalls calls = new TimedCalls();
    public long selfMicros;

    /** The calls whose self time is known. */
    public long selfCalls;

    public long slowCalls;

    void add(CallRecord call, SpanRole role, @Nullable SlowCallDetector slow) {
        calls.record(call);
        if (call.selfMicros != CallRecord.UNKNOWN_SELF_TIME) {
            selfMicros = ReportMath.add(
                    selfMicros, call.weight == 1 ? call.selfMicros : ReportMath.times(call.selfMicros, call.weight));
            selfCalls = ReportMath.add(selfCalls, call.weight);
        }
        if (slow != null) {
            slowCalls = ReportMath.add(slowCalls, slow.countSlow(role, call));
        }
    }
}
