package io.catamount.consumer.internal.query;

import static io.catamount.consumer.store.Resolution.HOUR;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.internal.table.ImportMarks;
import io.catamount.consumer.internal.table.ReportReader;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.MinuteVisitor;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Finds the times around imported hours that were neither imported nor counted, and would read as times without calls. Safe
 * for any thread.
 *
 * <p>From the oldest report on, an hour with nothing stored is such a gap until the server's own records begin. For a service
 * with imported hours it is one until the first minute that the server counted after the last of them. If there is none yet,
 * the current hour is still no gap, so that an alert tells of a service that never arrives.
 */
public final class ImportGaps {
    /** Every import and every removal moves this lease on. Its state is when the server's own records begin. */
    public static final String LEASE = "(import)";

    /** A checkpoint may end a gap, and tells nobody. */
    private static final Duration FRESH = Duration.ofSeconds(10);

    private static final int MAX_GAPS_KEPT = 100_000;

    private final Store store;
    private final List<StoredReport<?>> witnesses;
    private final Clock clock;
    private final Cache<Key, List<Gap>> known;

    private record Key(List<String> domains, long leaseSequence) {}

    private record Gap(long fromMillis, long toMillis) {}

    /** The witnesses are the reports that have an hour only if the service itself reported in it, here or to CAT. */
    public ImportGaps(Store store, List<StoredReport<?>> witnesses, Clock clock) {
        this.store = store;
        this.witnesses = witnesses;
        this.clock = clock;
        known = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(MAX_GAPS_KEPT)
                .ticker(clock::nanos)
                .expireAfterWrite(FRESH)
                .<Key, List<Gap>>weigher((key, gaps) -> 1 + gaps.size())
                .build();
    }

    public static byte[] leaseState(long ownBeginMillis) {
        return ByteBuffer.allocate(Long.BYTES).putLong(ownBeginMillis).array();
    }

    /** A caveat if the range has gaps. The query's visitor is shown their minutes. */
    List<Caveat> caveats(ReportQuery query, long fromMillis, long toMillis) {
        List<Gap> gaps = store.leases(LEASE).stream()
                .filter(lease -> lease.state().length > 0)
                .flatMap(lease -> gapsOf(ReportReader.domainsOf(query), lease).stream())
                .map(gap -> new Gap(Math.max(fromMillis, gap.fromMillis), Math.min(toMillis, gap.toMillis)))
                .filter(gap -> gap.fromMillis < gap.toMillis)
                .toList();
        if (gaps.isEmpty()) {
            return List.of();
        }
        MinuteVisitor visitor = query.visitor();
        if (visitor != null) {
            for (Gap gap : gaps) {
                for (long at = gap.fromMillis; at < gap.toMillis; at += Resolution.MINUTE.millis()) {
                    visitor.unrecorded(at);
                }
            }
        }
        return List.of(new Caveat(
                Caveat.Reason.NO_RECORDS,
                "There are no records " + (gaps.size() == 1 ? "" : "in " + gaps.size() + " gaps ") + "between "
                        + Instant.ofEpochMilli(gaps.get(0).fromMillis) + " and "
                        + Instant.ofEpochMilli(gaps.get(gaps.size() - 1).toMillis)
                        + ". That time was neither imported from CAT nor counted here, so its calls are unknown."));
    }

    private List<Gap> gapsOf(List<String> domains, Lease lease) {
        return known.get(
                new Key(domains, lease.sequence()),
                key -> find(domains, ByteBuffer.wrap(lease.state()).getLong()));
    }

    private List<Gap> find(List<String> domains, long ownBeginMillis) {
        long from = store.oldest(HOUR).orElse(Long.MAX_VALUE);
        NavigableSet<Long> recorded = new TreeSet<>();
        domains.forEach(domain -> recorded.addAll(ImportMarks.importedHours(store, domain, 0, Long.MAX_VALUE)));
        Long lastImported = recorded.floor(Long.MAX_VALUE);
        long searched = lastImported == null ? ownBeginMillis : Long.MAX_VALUE;
        for (StoredReport<?> report : witnesses) {
            domains.forEach(domain -> recorded.addAll(ImportMarks.storedHours(report, domain, 0, searched)));
        }
        long until = ownBeginMillis;
        if (lastImported != null) {
            Long moved = recorded.higher(lastImported);
            until = Math.max(
                    until, moved == null ? ImportedHour.firstUnfinished(clock.millis()) : firstMinute(domains, moved));
        }
        if (recorded.contains(HOUR.floor(until))) {
            // Late calls may have been stored from before the server's records began.
            until = Math.min(until, firstMinute(domains, HOUR.floor(until)));
        }
        List<Gap> gaps = new ArrayList<>();
        for (long hour : recorded.headSet(HOUR.floor(until))) {
            gaps.add(new Gap(from, hour));
            from = hour + HOUR.millis();
        }
        gaps.add(new Gap(from, until));
        return gaps.stream().filter(gap -> gap.fromMillis < gap.toMillis).toList();
    }

    /** The hour's start, if its minutes are no longer kept. */
    private long firstMinute(List<String> domains, long hourMillis) {
        NavigableSet<Long> minutes = new TreeSet<>();
        for (StoredReport<?> report : witnesses) {
            domains.forEach(domain -> minutes.addAll(ImportMarks.storedMinutes(report, domain, hourMillis)));
        }
        return minutes.isEmpty() ? hourMillis : minutes.first();
    }
}
