package io.catamount.alerting.internal.evaluation;

import io.catamount.alerting.internal.rule.RuleMeasurement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where rules get their numbers. One that is made for a round of evaluation may share its reads among the rules. */
public interface MetricSource {
    /** The domains that a pattern is tried against. */
    List<String> domains();

    /** One for each minute of the range, which is half-open. Minutes are counted from the epoch. */
    List<Minute> read(RowSelector selector, String domain, long fromMinute, long toMinute);

    /** Whether anything at all came from the domain in a minute, or from one host of it. */
    boolean isAlive(String domain, @Nullable String host, long minute);

    /** Whether the domain was reporting an hour before this minute, and had no such key in so many days before it. */
    boolean isNew(RowSelector selector, String domain, List<String> key, long minute, int days);

    /**
     * One minute of the rows that a rule selects.
     *
     * @param samples by key. A key without calls has none
     * @param capped whether a key without a sample may have had calls even so
     * @param doubt why calls may be missing, or null if none are
     */
    record Minute(
            Map<List<String>, RuleMeasurement> samples,
            boolean capped,
            @Nullable String doubt) {}
}
