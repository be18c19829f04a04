package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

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
        return ofReport(report + " " + view.key(report, domain, 0).view(), domain, hourMillis);
    }

    static NavigableSet<Long> hours(Store store, SliceKey first, long toMillis) {
        NavigableSet<Long> hours = new TreeSet<>();
        store.index(first, toMillis, (start, id) -> hours.add(start));
        return hours;
    }

    /** The report's mark, and those of its domain and its environment unless the store has them. */
    public static List<ReportPart> partsOf(StoredReport<?> report, String domain, long hourMillis, long count) {
        ByteSink number = new ByteSink();
        number.writeVarint(count);
        List<ReportPart> parts = new ArrayList<>();
        parts.add(report.toPart(
                ofReport(report.analyzer, domain, hourMillis),
                report.hours(),
                number.toByteArray(),
                PartsFingerprint.OF_NOTHING));
        String environment =
                ServiceKey.allOf(ServiceKey.parse(domain).environment()).toString();
        for (String marked : List.of(domain, environment)) {
            SliceKey key = ofAnyReport(marked, hourMillis);
            if (hours(report.store, key, hourMillis + 1).isEmpty()) {
                parts.add(report.toPart(key, report.hours(), new byte[1], PartsFingerprint.OF_NOTHING));
            }
        }
        return parts;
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
}
