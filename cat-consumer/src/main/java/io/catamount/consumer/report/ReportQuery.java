package io.catamount.consumer.report;

import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A question to one report. The range is half-open, and is widened to whole minutes. Immutable. */
public final class ReportQuery {
    /** As the domain, asks a report that is kept across domains for all of them. */
    public static final String ALL_DOMAINS = "";

    private final String domain;
    private final long fromMillis;
    private final long toMillis;
    private final Map<String, String> filters;
    private List<String> by = List.of();
    private @Nullable Step step;
    private boolean seriesForRows;
    private boolean detailed;
    private @Nullable MinuteVisitor visitor;

    /** The filters are the values that some dimensions must have. */
    public ReportQuery(String domain, long fromMillis, long toMillis, Map<String, String> filters) {
        if (fromMillis > toMillis) {
            throw new BadQueryException("from (" + Instant.ofEpochMilli(fromMillis) + ") is after to ("
                    + Instant.ofEpochMilli(toMillis) + ")");
        }
        this.domain = domain;
        this.fromMillis = Resolution.MINUTE.floor(fromMillis);
        this.toMillis = Resolution.MINUTE.ceil(toMillis);
        this.filters = Map.copyOf(filters);
    }

    /** The same question about another range. */
    public ReportQuery over(long otherFromMillis, long otherToMillis) {
        ReportQuery copy = new ReportQuery(domain, otherFromMillis, otherToMillis, filters);
        copy.by = by;
        copy.step = step;
        copy.seriesForRows = seriesForRows;
        copy.detailed = detailed;
        copy.visitor = visitor;
        return copy;
    }

    /** Asks for a row for each combination of these dimensions. With none, the report chooses. */
    public ReportQuery withRowsFor(List<String> dimensions) {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.by = List.copyOf(dimensions);
        return changed;
    }

    /** Asks for a series of the total, and perhaps one in each row. */
    public ReportQuery withSeries(Step spacing, boolean forEachRow) {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.step = spacing;
        changed.seriesForRows = forEachRow;
        return changed;
    }

    /** Asks for the bulky fields too, in the rows and the total. */
    public ReportQuery inDetail() {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.detailed = true;
        return changed;
    }

    /**
     * Has each minute's rows shown to the visitor, and leaves only the caveats in the result. It suits a reader that goes
     * through many minutes and wants few of their rows described.
     */
    public ReportQuery minuteByMinute(MinuteVisitor reader) {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.visitor = reader;
        return changed;
    }

    public @Nullable MinuteVisitor visitor() {
        return visitor;
    }

    public String domain() {
        return domain;
    }

    public long fromMillis() {
        return fromMillis;
    }

    public long toMillis() {
        return toMillis;
    }

    public Map<String, String> filters() {
        return filters;
    }

    public List<String> by() {
        return by;
    }

    public @Nullable Step step() {
        return step;
    }

    public boolean wantsSeriesForRows() {
        return seriesForRows;
    }

    public boolean isDetailed() {
        return detailed;
    }

    @Override
    public String toString() {
        return domain + " " + filters + " by " + by + " from " + Instant.ofEpochMilli(fromMillis) + " to "
                + Instant.ofEpochMilli(toMillis);
    }
}
