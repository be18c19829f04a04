package io.catamount.consumer.internal.engine;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.history.ImportableDefinition;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.internal.table.ImportMarks;
import io.catamount.consumer.internal.table.ImportWriter;
import io.catamount.consumer.internal.table.StoredReport;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Adds hours that CAT counted to the stored reports. Safe for any thread, and for several servers on one store.
 *
 * <p>An hour's parts and its mark are one commit. The lease is claimed before the hour is found absent, so of two imports
 * at once, either the second sees the first one's mark or the first is fenced off.
 */
public final class HistoryImporter {
    private static final String LEASE = "(import)";
    private static final int TRIES = 10;
    private static final long FIRST_PAUSE_NANOS = 10_000_000;

    private final Map<String, Target<?>> targets;
    private final Store store;

    record Target<C extends Cell<C>>(StoredReport<C> stored, ImportableDefinition<C> definition) {
        List<ReportPart> partsOf(ImportedHour hour) {
            return new ImportWriter<>(stored, definition, hour).parts();
        }
    }

    HistoryImporter(Map<String, Target<?>> targets, Store store) {
        this.targets = targets;
        this.store = store;
    }

    /** The calls of each imported hour. */
    public Map<Long, Long> importedHours(String report, String domain, long fromMillis, long toMillis) {
        return ImportMarks.counts(target(report).stored, domain, fromMillis, toMillis);
    }

    /** The hours that have stored counts, imported or not. */
    public Set<Long> storedHours(String report, String domain, long fromMillis, long toMillis) {
        return ImportMarks.storedHours(target(report).stored, domain, fromMillis, toMillis);
    }

    /** Stores the hour, unless {@code obstacle} finds a reason not to, which is then returned. It should be quick. */
    public <T> Optional<T> add(ImportedHour hour, Supplier<Optional<T>> obstacle) {
        Target<?> target = target(hour.report());
        List<ReportPart> counts = target.partsOf(hour);
        for (int tries = 1; ; tries++) {
            Lease lease = store.claim(LEASE);
            Optional<T> reason = obstacle.get();
            if (reason.isPresent()) {
                return reason;
            }
            List<ReportPart> parts = new ArrayList<>(counts);
            parts.addAll(ImportMarks.partsOf(target.stored, hour.domain(), hour.hourMillis(), hour.count()));
            try {
                store.commit(List.of(lease.next(new byte[0])), parts, Map.of(hour.domain(), hour.hourMillis()));
                return Optional.empty();
            } catch (FencedException anotherImport) {
                if (tries == TRIES) {
                    throw anotherImport;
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
