package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The imported hours that one query touches, and what they cannot answer. For one thread. */
public final class ImportedRange<C extends Cell<C>> {
    private static final long HOUR_MILLIS = Resolution.HOUR.millis();

    private final StoredReport<C> report;
    private final Map<String, Predicate<String>> filters;
    private final List<String> domains = new ArrayList<>();
    private final NavigableSet<Long> imported = new TreeSet<>();

    /** The hours of which only other reports were imported. */
    private final NavigableSet<Long> lacking = new TreeSet<>();

    private final Map<Long, Boolean> withoutMinutes = new HashMap<>();

    /** Tells whether any call of a range of whole hours passes some filters. */
    interface CallFinder {
        boolean hasCalls(Projection filtered, long fromMillis, long toMillis);
    }

    private record OrUnknown(Predicate<String> filter) implements Predicate<String> {
        @Override
        public boolean test(String value) {
            return value.equals(ImportedHour.UNKNOWN) || filter.test(value);
        }
    }

    public ImportedRange(StoredReport<C> report, Map<String, Predicate<String>> filters) {
        this.report = report;
        this.filters = filters;
    }

    /** The range is of whole hours. */
    public void include(String domain, long fromMillis, long toMillis) {
        NavigableSet<Long> any = ImportMarks.importedHours(report.store, domain, fromMillis, toMillis);
        if (!any.isEmpty()) {
            NavigableSet<Long> own = ImportMarks.hours(
                    report.store, ImportMarks.ofReport(report.analyzer, domain, fromMillis), toMillis);
            any.removeAll(own);
            domains.add(domain);
            imported.addAll(own);
            lacking.addAll(any);
        }
    }

    /** Whether the hour has imported calls that pass the filters, and whose minutes are not known. */
    public boolean lacksMinutes(long hourMillis) {
        return imported.contains(hourMillis) && withoutMinutes.computeIfAbsent(hourMillis, this::readLacksMinutes);
    }

    /** A query's rows and its series may be read from different views, so each that could serve is asked. */
    private boolean readLacksMinutes(long hourMillis) {
        Projection filtered = new Projection(filters, List.of());
        for (StoredView view : report.views) {
            if (view.resolution() == Resolution.MINUTE && view.names().containsAll(filters.keySet())) {
                List<ReportPart> marks = new ArrayList<>();
                domains.forEach(domain -> report.store.read(
                        ImportMarks.ofMissingMinutes(report.analyzer, view, domain, hourMillis),
                        hourMillis + 1,
                        marks::add));
                if (marks.stream().anyMatch(mark -> hasKeys(mark, view, filtered))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean hasKeys(ReportPart mark, StoredView view, Projection filtered) {
        try {
            return !filtered.apply(view, report.codec.decode(PartCodec.decode(mark), view, filtered))
                    .isBlank();
        } catch (MalformedException e) {
            return true;
        }
    }

    List<Caveat> caveats(CallFinder finder) {
        List<Caveat> caveats = new ArrayList<>();
        if (!imported.isEmpty()) {
            caveats.add(new Caveat(
                    Caveat.Reason.IMPORTED,
                    "Calls of " + ImportedHour.describe(imported)
                            + " were imported from CAT. Counts are exact, durations are whole"
                            + " milliseconds, and percentiles are CAT's own, or estimated from those where rows or"
                            + " hours are added up."));
            for (Dimension dimension : report.shape.dimensions()) {
                if (hidesCalls(dimension, finder)) {
                    caveats.add(new Caveat(
                            Caveat.Reason.NOT_IMPORTED,
                            "Some imported calls have no " + dimension.name()
                                    + ", so the filter on it leaves them out."));
                }
            }
        }
        if (!lacking.isEmpty()) {
            caveats.add(new Caveat(
                    Caveat.Reason.NOT_IMPORTED,
                    "Calls of " + ImportedHour.describe(lacking)
                            + " were imported from CAT without their traces or the " + report.analyzer + " report."));
        }
        return caveats;
    }

    private boolean hidesCalls(Dimension dimension, CallFinder finder) {
        Predicate<String> filter = filters.get(dimension.name());
        if (filter == null) {
            return false;
        }
        if (report.shape.optionalDimensions().contains(dimension)) {
            return !filter.test("");
        }
        Map<String, Predicate<String>> unknown = new HashMap<>();
        filters.forEach((name, other) -> unknown.put(name, new OrUnknown(other)));
        unknown.put(dimension.name(), new Projection.Is(ImportedHour.UNKNOWN));
        return !filter.test(ImportedHour.UNKNOWN)
                && finder.hasCalls(new Projection(unknown, List.of()), imported.first(), imported.last() + HOUR_MILLIS);
    }
}
