package io.catamount.consumer.report;

import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.store.Resolution;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A question to one report. The range is half-open, and is widened to whole minutes. Immutable. */
public final class ReportQuery {
    /**
     * As the domain, asks a report that is kept across domains for all that name no environment. {@link ServiceKey#allOf} gives
     * the domain for those of another.
     */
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
    private Map<String, Predicate<String>> conditions = Map.of();
    private List<String> formerDomains = List.of();
    private long formerUntilMillis;
    private UnaryOperator<String> domainNames = UnaryOperator.identity();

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
        copy.conditions = conditions;
        copy.formerDomains = formerDomains;
        copy.formerUntilMillis = formerUntilMillis;
        copy.domainNames = domainNames;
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
     * through many minutes and wants few of their rows described. The range is never widened: a minute that is not kept is shown
     * as unavailable.
     */
    public ReportQuery minuteByMinute(MinuteVisitor reader) {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.visitor = reader;
        return changed;
    }

    /**
     * Takes only the keys whose value in the dimension meets a condition, in place of any filter on it. Answers are cached by the
     * condition's {@code equals}.
     */
    public ReportQuery where(String dimension, Predicate<String> condition) {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.conditions = new HashMap<>(conditions);
        changed.conditions.put(dimension, condition);
        return changed;
    }

    /** Adds what these domains have before a time, as the past of a domain that was renamed then. */
    public ReportQuery withPast(List<String> domains, long untilMillis) {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.formerDomains = List.copyOf(domains);
        changed.formerUntilMillis = untilMillis;
        return changed;
    }

    /** Has rows show the domains in their keys by other names. Rows that then have the same key become one. */
    public ReportQuery withDomainNames(UnaryOperator<String> names) {
        ReportQuery changed = over(fromMillis, toMillis);
        changed.domainNames = names;
        return changed;
    }

    public Map<String, Predicate<String>> conditions() {
        return Collections.unmodifiableMap(conditions);
    }

    /** Those of {@link #withPast}, or none if the range, even in whole hours, is after their time. */
    public List<String> formerDomains() {
        return Resolution.HOUR.floor(fromMillis) < formerUntilMillis ? formerDomains : List.of();
    }

    public long formerUntilMillis() {
        return formerUntilMillis;
    }

    /** See {@link #withDomainNames}. */
    public String nameOf(String domainInRow) {
        return domainNames.apply(domainInRow);
    }

    /** Whether the domain stands for all of an environment. */
    public static boolean isAll(String domain) {
        return ServiceKey.parse(domain).isAll();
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
