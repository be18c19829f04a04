package io.catamount.consumer.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.KeyLength;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.history.ImportableDefinition;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.internal.query.ImportGaps;
import io.catamount.consumer.internal.table.ImportMarks;
import io.catamount.consumer.internal.table.ImportWriter;
import io.catamount.consumer.internal.table.ImportedRange;
import io.catamount.consumer.internal.table.ReportReader;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Adds hours that CAT counted to the stored reports, and removes them again. Safe for any thread, and for several servers on one store.
 *
 * <p>An hour's parts and its mark are one commit. The lease is claimed before the hour is found absent, so of two imports
 * at once, either the second sees the first one's mark or the first is fenced off. A removal is one write under the same lease.
 */
public final class HistoryImporter {
    private static final int TRIES = 10;
    private static final long FIRST_PAUSE_NANOS = 10_000_000;

    private final Map<String, Target<?>> targets;
    private final List<StoredReport<?>> witnesses;
    private final Store store;
    private final LongSupplier recordsBegin;

    record Target<C extends Cell<C>>(StoredReport<C> stored, ImportableDefinition<C> definition) {
        List<ReportPart> partsOf(ImportedHour hour) {
            return new ImportWriter<>(stored, definition, hour).parts();
        }
    }

    /** The witnesses are those of {@link ImportGaps}. */
    HistoryImporter(
            Map<String, Target<?>> targets, List<StoredReport<?>> witnesses, Store store, LongSupplier recordsBegin) {
        this.targets = targets;
        this.witnesses = witnesses;
        this.store = store;
        this.recordsBegin = recordsBegin;
    }

    /** The calls of each imported hour. */
    public Map<Long, Long> importedHours(String report, String domain, long fromMillis, long toMillis) {
        return ImportMarks.counts(target(report).stored, domain, fromMillis, toMillis);
    }

    /** The hours that have stored counts, imported or not. */
    public Set<Long> storedHours(String report, String domain, long fromMillis, long toMillis) {
        return ImportMarks.storedHours(target(report).stored, domain, fromMillis, toMillis);
    }

    /** Tells the hours of the query's range in which calls that pass its filters were imported without their minutes. */
    public LongPredicate hoursWithoutMinutes(String report, ReportQuery query) {
        Target<?> target = targets.get(report);
        if (target == null) {
            return hour -> false;
        }
        Map<String, Predicate<String>> filters = new HashMap<>();
        query.filters().forEach((name, value) -> filters.put(name, KeyLength.shorten(value)::equals));
        ImportedRange<?> range = new ImportedRange<>(target.stored, filters);
        long from = Resolution.HOUR.floor(query.fromMillis());
        long to = Resolution.HOUR.ceil(query.toMillis());
        ReportReader.domainsOf(query).forEach(domain -> range.include(domain, from, to));
        return range::lacksMinutes;
    }

    /** Stores the hour, unless {@code obstacle} finds a reason not to, which is then returned. It should be quick. */
    public <T> Optional<T> add(ImportedHour hour, Supplier<Optional<T>> obstacle) {
        Target<?> target = target(hour.report());
        List<ReportPart> counts = target.partsOf(hour);
        return underLease(next -> {
            Optional<T> reason = obstacle.get();
            if (reason.isEmpty()) {
                List<ReportPart> parts = new ArrayList<>(counts);
                parts.addAll(ImportMarks.partsOf(target.stored, hour.domain(), hour.hourMillis(), hour.count()));
                store.commit(List.of(next), parts, Map.of(hour.domain(), hour.hourMillis()));
            }
            return reason;
        });
    }

    /**
     * Removes all that was imported of a domain's hour, and the domain too if it then has nothing. False, with nothing
     * changed, if the server has stored late calls of its own among those, as merged counts cannot be taken apart.
     */
    public boolean remove(String domain, long hourMillis) {
        return underLease(next -> {
            List<Long> ids = new ArrayList<>(ImportMarks.idsOfAnyReport(store, domain, hourMillis));
            if (ids.isEmpty()) {
                return true;
            }
            for (Target<?> target : targets.values()) {
                Optional<List<Long>> ofReport = ImportMarks.idsOf(target.stored, domain, hourMillis);
                if (ofReport.isEmpty()) {
                    return false;
                }
                ids.addAll(ofReport.get());
            }
            Map<String, Long> newestHours = store.domains();
            if (isAloneInItsEnvironment(domain, hourMillis, newestHours.keySet())) {
                ids.addAll(ImportMarks.idsOfAnyReport(store, ImportMarks.environmentOf(domain), hourMillis));
            }
            Map<String, Long> emptied = hasOnlyOneImportedHour(domain)
                    ? Map.of(domain, newestHours.getOrDefault(domain, hourMillis))
                    : Map.of();
            if (!store.remove(next, ids, emptied)) {
                throw new FencedException("the hour's parts were merged while they were being removed");
            }
            return true;
        });
    }

    private boolean isAloneInItsEnvironment(String domain, long hourMillis, Set<String> all) {
        String environment = ImportMarks.environmentOf(domain);
        return all.stream()
                .filter(other -> !other.equals(domain)
                        && ImportMarks.environmentOf(other).equals(environment))
                .allMatch(other ->
                        ImportMarks.idsOfAnyReport(store, other, hourMillis).isEmpty());
    }

    private boolean hasOnlyOneImportedHour(String domain) {
        return ImportMarks.importedHours(store, domain, 0, Long.MAX_VALUE).size() == 1
                && witnesses.stream()
                        .allMatch(report -> ImportMarks.counts(report, domain, 0, Long.MAX_VALUE)
                                .keySet()
                                .containsAll(ImportMarks.storedHours(report, domain, 0, Long.MAX_VALUE)));
    }

    /** Gives the change the lease as its write is to leave it, and repeats the change if it is fenced off. */
    private <T> T underLease(Function<Lease, T> change) {
        for (int tries = 1; ; tries++) {
            Lease lease = store.claim(ImportGaps.LEASE);
            // Until the first import, every record is the server's own.
            byte[] state = lease.state().length > 0 ? lease.state() : ImportGaps.leaseState(recordsBegin.getAsLong());
            try {
                return change.apply(lease.next(state));
            } catch (FencedException overtaken) {
                if (tries == TRIES) {
                    throw overtaken;
                }
                // Two that both tried again at once would go on fencing each other off.
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(FIRST_PAUSE_NANOS << tries));
            }
        }
    }

    private Target<?> target(String report) {
        return requireNonNull(targets.get(report), report);
    }
}
