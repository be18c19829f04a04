package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The parts that say which hours were imported. They are committed with the hour's counts and expire with them, so a mark
 * is never without its counts, nor the reverse. Their analyzer is a name that no report can have.
 *
 * <pre>
 * view              holds
 * (empty)           nothing: some report of the domain, or of the environment, was imported
 * REPORT            the number of calls, as a varint
 * REPORT VIEW       a node with an empty cell for each key of that minute view whose minutes are not known
 * </pre>
 */
public final class ImportMarks {
    private static final String ANALYZER = "(imported)";

    private ImportMarks() {}

    static SliceKey ofAnyReport(String domain, long hourMillis) {
        return ofReport("", domain, hourMillis);
    }

    static SliceKey ofReport(String report, String domain, long hourMillis) {
        return new SliceKey(ANALYZER, domain, Resolution.HOUR, report, hourMillis);
    }

    static SliceKey ofMissingMinutes(String report, StoredView view, String domain, long hourMillis) {
        return ofReport(report + " " + view.name(), domain, hourMillis);
    }

    static NavigableSet<Long> hours(Store store, SliceKey first, long toMillis) {
        NavigableSet<Long> hours = new TreeSet<>();
        store.index(first, toMillis, (start, id) -> hours.add(start));
        return hours;
    }

    /** The report's mark, and those of its domain and its environment unless the store has them. */
    public static List<ReportPart> partsOf(StoredReport<?> report, String domain, long hourMillis, long count) {
        List<ReportPart> parts = new ArrayList<>();
        parts.add(markOf(report, ofReport(report.analyzer, domain, hourMillis), count));
        for (String marked : List.of(domain, environmentOf(domain))) {
            SliceKey key = ofAnyReport(marked, hourMillis);
            if (hours(report.store, key, hourMillis + 1).isEmpty()) {
                parts.add(markOf(report, key, 0));
            }
        }
        return parts;
    }

    private static ReportPart markOf(StoredReport<?> report, SliceKey key, long count) {
        ByteSink number = new ByteSink();
        number.writeVarint(count);
        return report.toPart(key, report.hours(), number, PartsFingerprint.OF_NOTHING);
    }

    public static String environmentOf(String domain) {
        return ServiceKey.allOf(ServiceKey.parse(domain).environment()).toString();
    }

    /** The hours of a domain, or of an environment, of which some report was imported. */
    public static NavigableSet<Long> importedHours(Store store, String domain, long fromMillis, long toMillis) {
        return hours(store, ofAnyReport(domain, fromMillis), toMillis);
    }

    public static List<Long> idsOfAnyReport(Store store, String domain, long hourMillis) {
        return idsIn(store, ofAnyReport(domain, hourMillis));
    }

    /** The parts that importing this report's hour has left. Empty unless they are known to hold no other calls. */
    public static <C extends Cell<C>> Optional<List<Long>> idsOf(
            StoredReport<C> report, String domain, long hourMillis) {
        List<Long> ids = idsIn(report.store, ofReport(report.analyzer, domain, hourMillis));
        long imported = counts(report, domain, hourMillis, hourMillis + 1).getOrDefault(hourMillis, 0L);
        if (imported == 0) {
            return Optional.of(ids);
        }
        for (StoredView view : report.views) {
            ids.addAll(idsIn(report.store, ofMissingMinutes(report.analyzer, view, domain, hourMillis)));
            ids.addAll(idsIn(report.store, view.key(report.analyzer, domain, hourMillis)));
        }
        long day = Resolution.DAY.floor(hourMillis);
        ids.addAll(idsIn(report.store, report.hours().rolledUp().key(report.analyzer, domain, day)));
        // Last, as a checkpoint commits an hour with its minutes: a late call in any of those parts is in this total.
        List<@Nullable ReportNode<C>> slices = new ArrayList<>();
        SliceKey hour = report.hours().key(report.analyzer, domain, hourMillis);
        report.store.read(hour, hourMillis + 1, part -> slices.add(report.decode(part, report.hours())));
        C total = report.shape.newCell();
        slices.stream().filter(Objects::nonNull).forEach(slice -> slice.forEachCell(total::merge));
        boolean unmixed = !slices.contains(null) && total.calls() == imported;
        return unmixed ? Optional.of(ids.stream().distinct().toList()) : Optional.empty();
    }

    private static List<Long> idsIn(Store store, SliceKey first) {
        List<Long> ids = new ArrayList<>();
        store.index(first, first.startMillis() + Resolution.HOUR.millis(), (start, id) -> ids.add(id));
        return ids;
    }

    /** The calls of each imported hour. */
    public static NavigableMap<Long, Long> counts(
            StoredReport<?> report, String domain, long fromMillis, long toMillis) {
        NavigableMap<Long, Long> counts = new TreeMap<>();
        report.store.read(
                ofReport(report.analyzer, domain, fromMillis),
                toMillis,
                part -> counts.merge(part.key().startMillis(), countIn(part), Long::sum));
        return counts;
    }

    private static long countIn(ReportPart mark) {
        try {
            return new ByteSource(PartCodec.decode(mark).node()).readVarint();
        } catch (MalformedException e) {
            // A damaged mark must still keep its hour from being imported twice.
            return 1;
        }
    }

    /** The hours that have stored counts of the report, imported or not. */
    public static NavigableSet<Long> storedHours(
            StoredReport<?> report, String domain, long fromMillis, long toMillis) {
        return hours(report.store, report.hours().key(report.analyzer, domain, fromMillis), toMillis);
    }

    public static NavigableSet<Long> storedMinutes(StoredReport<?> report, String domain, long hourMillis) {
        SliceKey first = report.views.get(1).key(report.analyzer, domain, hourMillis);
        return hours(report.store, first, hourMillis + Resolution.HOUR.millis());
    }
}
