package io.catamount.analyzers.internal.calls;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.schema.Aggregate;
import io.catamount.consumer.analyzer.TreeView;
import java.net.URL;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Judges calls by the {@link SlowThresholds} of their domain. For one thread. */
@SuppressWarnings("EnumOrdinal") // The thresholds are looked up for every span.
public final class SlowCallDetector {
    private final LongFunction<SlowThresholds> thresholdsAt;
    private final long[] microsByRole = new long[SpanRole.values().length];
    private @Nullable SlowThresholds thresholds;
    private String domain = "";
    private long receivedMillis = Long.MIN_VALUE;

    public SlowCallDetector(LongFunction<SlowThresholds> thresholdsAt) {
        this.thresholdsAt = thresholdsAt;
    }

    /** Null for a role whose calls are never slow. */
    public static SlowThresholds.@Nullable Kind kindOf(SpanRole role) {
        return switch (role) {
            case URL -> SlowThresholds.Kind.URL;
            case SERVICE -> SlowThresholds.Kind.SERVICE;
            case CALL -> SlowThresholds.Kind.CALL;
            case SQL -> SlowThresholds.Kind.SQL;
            case CACHE -> SlowThresholds.Kind.CACHE;
            default -> null;
        };
    }

    /** Loads the thresholds of the tree's domain. Trees come grouped by block and domain, so only the last are cached. */
    public void moveTo(TreeView tree) {
        moveTo(tree.domain(), tree.receivedMillis());
    }

    @SuppressWarnings("ReferenceEquality") // Other thresholds are another object.
    private void moveTo(String nextDomain, long nextReceivedMillis) {
        SlowThresholds due = nextReceivedMillis == receivedMillis && thresholds != null
                ? thresholds
                : thresholdsAt.apply(nextReceivedMillis);
        receivedMillis = nextReceivedMillis;
        if (due != thresholds || !nextDomain.equals(domain)) {
            domain = nextDomain;
            thresholds = due;
            load(due);
        }
    }

    private void load(SlowThresholds due) {
        String name = ServiceKey.parse(domain).name();
        for (SpanRole role : SpanRole.values()) {
            SlowThresholds.Kind kind = kindOf(role);
            microsByRole[role.ordinal()] =
                    kind == null ? Long.MAX_VALUE : TimeUnit.MICROSECONDS.convert(due.of(name, kind));
        }
    }

    public boolean isSlow(SpanRole role, long micros) {
        return micros >= microsByRole[role.ordinal()] && kindOf(role) != null;
    }

    /** The slow ones among an aggregate's calls, as well as its histogram can tell. */
    public Histogram slowCalls(SpanRole role, Aggregate calls) {
        Histogram slow = new Histogram();
        if (isSlow(role, calls.getMaxMicros())) {
            ReportMath.durationsOf(calls).forEachBucket((middle, count) -> {
                long micros = Math.max(calls.getMinMicros(), Math.min(calls.getMaxMicros(), middle));
                slow.record(micros, isSlow(role, micros) ? count : 0);
            });
        }
        return slow;
    }

    /** How many of the calls that a transaction stands for are slow. */
    public long countSlow(SpanRole role, CallRecord call) {
        moveTo(call.domain, call.receivedMillis);
        Aggregate aggregate = call.aggregate;
        if (aggregate != null) {
            return slowCalls(role, aggregate).count();
        }
        return isSlow(role, call.micros) ? call.weight : 0;
    }
}
