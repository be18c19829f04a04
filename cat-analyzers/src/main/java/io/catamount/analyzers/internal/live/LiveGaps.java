package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.common.window.LeapArray;
import java.util.ArrayList;
import java.util.List;

/** Counts of the calls and trees that the live view could not show exactly, by second. One thread at a time. */
@SuppressWarnings("EnumOrdinal") // The counts of a second are one array.
final class LiveGaps {
    enum Kind {
        LATE("late", true, "calls had ended over a minute before they came, and are only in the reports."),
        AGGREGATED(
                "aggregated",
                false,
                "calls were added up by a sampling client. They have no second of their own, and are all in the"
                        + " second in which they came."),
        NO_RESOURCE("capped", true, "calls were over the limit on rows, and are in the row marked overflow."),
        NO_PATH(
                "capped",
                true,
                "calls had no room in the tree, or were too deep. Each is in a node marked overflow, or was made"
                        + " by a call that is."),
        REFUSED("refused", true, "trees of this domain were refused."),
        DROPPED("clientDrops", true, "calls were dropped by a client."),
        MISSED("setAside", true, "trees, of any domain, were skipped by the live view.");

        private final String reason;
        private final boolean callsMissing;
        private final String text;

        Kind(String reason, boolean callsMissing, String text) {
            this.reason = reason;
            this.callsMissing = callsMissing;
            this.text = text;
        }
    }

    private final LeapArray<long[]> seconds =
            new LeapArray<>(LiveView.RESOURCE_SECONDS, 1_000, () -> new long[Kind.values().length]);

    void add(Kind kind, long count, long nowMillis) {
        long[] counts = seconds.currentWindow(nowMillis).value();
        counts[kind.ordinal()] = ReportMath.add(counts[kind.ordinal()], count);
    }

    long sum(Kind kind, long fromMillis, long toMillis) {
        long sum = 0;
        for (long second = fromMillis; second < toMillis; second += 1_000) {
            long[] counts = seconds.valueAt(second);
            sum = ReportMath.add(sum, counts == null ? 0 : counts[kind.ordinal()]);
        }
        return sum;
    }

    List<LiveAnswer.Reason> reasons(Kind except, long fromMillis, long toMillis) {
        List<LiveAnswer.Reason> reasons = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            long count = sum(kind, fromMillis, toMillis);
            if (count > 0 && kind != except) {
                reasons.add(new LiveAnswer.Reason(kind.reason, kind.callsMissing, count + " " + kind.text));
            }
        }
        return reasons;
    }
}
