package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Merges the parts that checkpoints add to one report, and rolls the hours of a day that is over up into one part. For one
 * thread.
 */
public final class PartCompactor<C extends Cell<C>> {
    /** A busy slice is merged every so many checkpoints: often enough for queries, and seldom rewritten. */
    private static final int MERGE_AT_PARTS = 8;

    private final StoredReport<C> report;
    private final Store store;
    private final Set<SliceKey> damaged = new HashSet<>();

    /** Days whose hours have changed since their roll-up. They are stored too, so that a crash forgets none. */
    private final Set<Day> staleDays = new HashSet<>();

    private final String staleCollection;

    private record Day(long startMillis, String domain) {
        String key() {
            return startMillis + " " + domain;
        }
    }

    public PartCompactor(StoredReport<C> report) {
        this.report = report;
        this.store = report.store;
        this.staleCollection = "stale-days/" + report.analyzer;
        for (String key : store.list(staleCollection).keySet()) {
            int split = key.indexOf(' ');
            staleDays.add(new Day(Long.parseLong(key.substring(0, split)), key.substring(split + 1)));
        }
    }

    /** Of these domains, merges the slices that have many parts, and those that ended before {@code settledMillis}. */
    public void run(Predicate<String> domains, long settledMillis, BooleanSupplier stopping) {
        store.unmerged(report.analyzer).forEach((key, parts) -> {
            boolean settled = key.startMillis() + key.resolution().millis() <= settledMillis;
            for (StoredView view : report.views) {
                if ((settled || parts >= MERGE_AT_PARTS)
                        && domains.test(key.domain())
                        && view.key(report.analyzer, key.domain(), key.startMillis())
                                .equals(key)
                        && !(settled && parts == 1 && damaged.contains(key))
                        && !stopping.getAsBoolean()) {
                    merge(key, view);
                }
            }
        });
        for (Day day : List.copyOf(staleDays)) {
            if (day.startMillis + Resolution.DAY.millis() <= settledMillis
                    && domains.test(day.domain)
                    && !stopping.getAsBoolean()) {
                rollUp(day);
                store.delete(staleCollection, day.key());
                staleDays.remove(day);
            }
        }
    }

    private void merge(SliceKey key, StoredView view) {
        boolean hour = key.resolution() == Resolution.HOUR;
        Day day = new Day(Resolution.DAY.floor(key.startMillis()), key.domain());
        if (hour && !staleDays.contains(day)) {
            store.put(staleCollection, day.key(), "");
            staleDays.add(day);
        }
        List<Long> ids = new ArrayList<>();
        ReportNode<C> merged = read(key, key.startMillis() + 1, view, ids);
        if (!ids.isEmpty()) {
            // If the slice has expired meanwhile, this does nothing.
            store.replace(ids, report.toPart(key, view, merged, hour, PartsFingerprint.OF_NOTHING));
        }
    }

    private void rollUp(Day day) {
        StoredView hours = report.hours();
        List<Long> sources = new ArrayList<>();
        ReportNode<C> merged = read(
                hours.key(report.analyzer, day.domain, day.startMillis),
                day.startMillis + Resolution.DAY.millis(),
                hours,
                sources);
        SliceKey key = hours.rolledUp().key(report.analyzer, day.domain, day.startMillis);
        List<Long> outdated = new ArrayList<>();
        store.index(key, day.startMillis + 1, (start, id) -> outdated.add(id));
        if (!sources.isEmpty()) {
            long fingerprint = sources.stream().mapToLong(PartsFingerprint::of).sum();
            store.replace(outdated, report.toPart(key, hours, merged, true, fingerprint));
        }
    }

    /** Merges the parts of a range, and notes which they were. */
    private ReportNode<C> read(SliceKey first, long toMillis, StoredView view, List<Long> ids) {
        ReportNode<C> merged = new ReportNode<>();
        store.read(first, toMillis, part -> {
            // A damaged part stays where it is, so that queries go on reporting it.
            ReportNode<C> slice = report.decode(part);
            if (slice != null) {
                ids.add(part.id());
                merged.absorb(slice);
                CapTrimmer.trim(merged, view.dimensions(), report.limits);
            } else {
                damaged.add(part.key());
            }
        });
        return merged;
    }
}
