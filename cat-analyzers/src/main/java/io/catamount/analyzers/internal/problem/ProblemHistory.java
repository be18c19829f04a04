package io.catamount.analyzers.internal.problem;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.catamount.analyzers.internal.services.FirstRecord;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.report.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks up, in all the kept reports, when the problems of a range first occurred. For one thread. */
public final class ProblemHistory {
    private static final String REPORT = "problem";

    /** A problem that was there this soon after the records began was probably there before. */
    private static final long EDGE_MILLIS = Duration.ofMinutes(10).toMillis();

    /** In a long history the margin is this fraction of its length, as rare problems take longer to show. */
    private static final int EDGE_DIVISOR = 50;

    private static final Set<Caveat.Reason> UNREAD =
            Set.of(Caveat.Reason.STORE_DOWN, Caveat.Reason.UNREACHABLE, Caveat.Reason.DAMAGED_REPORT);

    private final ReportResult past;
    private final Map<List<?>, Map<String, @Nullable Object>> pastRows = new HashMap<>();
    private final List<Map<String, @Nullable Object>> overflowRows;
    private final long rangeFromMillis;
    private final long historyFromMillis;

    /** A problem's first occurrence in the kept reports. */
    public record FirstSeen(
            @Doc("No kept report has the error before the later range.") @JsonProperty("new")
            boolean isNew,

            @Doc("In all kept reports. " + Doc.TIME) @JsonProperty("firstSeen")
            long millis,

            @Doc("The kept reports cannot rule out that it came before firstSeen.")
            boolean maybeEarlier,

            @Doc("When the domain's kept reports begin. " + Doc.TIME) @JsonProperty("historyFrom")
            long historyFromMillis) {}

    /** The query is that of the range, and says what its rows are by. */
    public ProblemHistory(Reports reports, ReportQuery query) {
        long earliest = Step.HOUR.floor(Math.max(0, query.fromMillis() - RetentionPolicy.LONGEST_MILLIS));
        past = reports.query(
                REPORT,
                new ReportQuery(
                                query.domain(),
                                Math.min(earliest, query.fromMillis()),
                                query.fromMillis(),
                                query.filters())
                        .withRowsFor(query.by()));
        past.rows().forEach(row -> pastRows.put(keyOf(row), row));
        overflowRows =
                past.rows().stream().filter(row -> row.containsKey("overflow")).toList();
        rangeFromMillis = query.fromMillis();
        historyFromMillis = FirstRecord.of(
                reports,
                "top",
                "count",
                query.domain(),
                earliest,
                Math.min(query.toMillis(), query.fromMillis() + 10 * RetentionPolicy.LONGEST_MILLIS));
    }

    /** The problem report, with the {@code firstSeen} of its rows and total taken from all that is kept. */
    public static ReportResult query(Reports reports, ReportQuery query) {
        ReportResult result = reports.query(REPORT, query);
        ProblemHistory history = result.rows().isEmpty()
                ? null
                : new ProblemHistory(reports, query.over(result.fromMillis(), result.toMillis()));
        return new ReportResult(
                result.fromMillis(),
                result.toMillis(),
                result.by(),
                result.rows().stream().map(row -> extended(row, history, false)).toList(),
                extended(result.total(), history, true),
                result.series(),
                result.caveats());
    }

    private static Map<String, @Nullable Object> extended(
            Map<String, @Nullable Object> row, @Nullable ProblemHistory history, boolean total) {
        FirstSeen first = null;
        if (history != null && row.get("firstSeen") instanceof Long inRange) {
            first = total
                    ? history.firstSeen(inRange, history.past.total(), List.of())
                    : history.firstSeen(row, inRange);
        }
        Map<String, @Nullable Object> extended = new LinkedHashMap<>(row);
        extended.put("firstInRange", row.get("firstSeen"));
        extended.put("firstSeen", first == null ? null : first.millis());
        extended.put("maybeEarlier", first != null && first.maybeEarlier());
        extended.put("historyFrom", first == null ? null : first.historyFromMillis());
        return extended;
    }

    /** The key has a value for each dimension that the rows are by. */
    public FirstSeen firstSeen(Map<String, ? extends @Nullable Object> key, long firstInRangeMillis) {
        return firstSeen(
                firstInRangeMillis,
                pastRows.getOrDefault(keyOf(key), Map.of()),
                overflowRows.stream().filter(overflow -> mayHold(overflow, key)).toList());
    }

    private FirstSeen firstSeen(
            long inRangeMillis, Map<String, @Nullable Object> pastRow, List<Map<String, @Nullable Object>> overflows) {
        long first = Math.min(inRangeMillis, firstOf(pastRow));
        long from = Math.min(first, historyFromMillis);
        // Under a filter, a report that was capped has no overflow row to say when.
        boolean hidden = past.caveats().stream()
                .anyMatch(caveat -> UNREAD.contains(caveat.reason())
                        || (caveat.reason() == Caveat.Reason.CAPPED && overflowRows.isEmpty()));
        boolean maybeEarlier = hidden
                || first < from + Math.max(EDGE_MILLIS, (past.toMillis() - from) / EDGE_DIVISOR)
                || overflows.stream().anyMatch(row -> firstOf(row) < first);
        return new FirstSeen(first >= rangeFromMillis && !maybeEarlier, first, maybeEarlier, from);
    }

    private boolean mayHold(Map<String, @Nullable Object> overflow, Map<String, ? extends @Nullable Object> key) {
        return past.by().stream()
                .allMatch(dimension -> ReportLimits.OVERFLOW.equals(overflow.get(dimension))
                        || Objects.equals(overflow.get(dimension), key.get(dimension)));
    }

    private List<?> keyOf(Map<String, ? extends @Nullable Object> row) {
        return past.by().stream().map(row::get).toList();
    }

    private static long firstOf(Map<String, @Nullable Object> row) {
        return row.get("firstSeen") instanceof Long millis ? millis : Long.MAX_VALUE;
    }
}
