package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.Replacement;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Merges the parts that checkpoints add to one report, and rolls the hours of a day that is over up into one part. For one
 * thread.
 */
public final class PartCompactor<C extends Cell<C>> {
    /** A busy slice is merged every so many checkpoints: often enough for queries, and seldom rewritten. */
    private static final int MERGE_AT_PARTS = 12;

    private static final int BATCH_SLICES = 500;
    private static final int BATCH_BYTES = 4 << 20;

    private final StoredReport<C> report;
    private final Store store;
    private final Set<SliceKey> damaged = new HashSet<>();

    /** Days whose hours have changed since their roll-up. They are stored too, so that a crash forgets none. */
    private final Set<Day> staleDays = new HashSet<>();

    private final String staleCollection;
    private final List<Replacement> batch = new ArrayList<>();
    private long batchBytes;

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
        batch.clear();
        Map<SliceKey, Integer> unmerged = store.unmerged(report.analyzer);
        // Hours and days first: after a flood of late data, long queries wait for those.
        merge(report.hours(), unmerged, domains, settledMillis, stopping);
        for (Day day : List.copyOf(staleDays)) {
            if (day.startMillis + Resolution.DAY.millis() <= settledMillis
                    && domains.test(day.domain)
                    && !stopping.getAsBoolean()) {
                rollUp(day);
                store.delete(staleCollection, day.key());
                staleDays.remove(day);
            }
        }
        report.views.stream().skip(1).forEach(view -> merge(view, unmerged, domains, settledMillis, stopping));
    }

    private void merge(
            StoredView view,
            Map<SliceKey, Integer> unmerged,
            Predicate<String> domains,
            long settledMillis,
            BooleanSupplier stopping) {
        List<SliceKey> due = new ArrayList<>();
        unmerged.forEach((key, parts) -> {
            boolean settled = hasEnded(key, settledMillis);
            if ((settled || parts >= MERGE_AT_PARTS)
                    && key.resolution() == view.resolution()
                    && key.view().equals(view.name())
                    && domains.test(key.domain())
                    && !(settled && parts == 1 && damaged.contains(key))) {
                due.add(key);
            }
        });
        for (SliceKey key : due) {
            if (!stopping.getAsBoolean()) {
                merge(key, view, hasEnded(key, settledMillis));
            }
        }
        flush();
    }

    private static boolean hasEnded(SliceKey key, long millis) {
        return key.startMillis() + key.resolution().millis() <= millis;
    }

    private void merge(SliceKey key, StoredView view, boolean settled) {
        Day day = new Day(Resolution.DAY.floor(key.startMillis()), key.domain());
        if (key.resolution() == Resolution.HOUR && !staleDays.contains(day)) {
            store.put(staleCollection, day.key(), "");
            staleDays.add(day);
        }
        List<ReportPart> parts = new ArrayList<>();
        store.read(key, key.startMillis() + 1, parts::add);
        SliceMerger<C> merger = new SliceMerger<>(report, view, damaged::add);
        ReportPart part = merger.merge(key, (settled ? parts : smallestTier(parts))::forEach);
        if (part != null) {
            batch.add(new Replacement(merger.ids, part));
            batchBytes += part.bytes().length;
        }
        if (batch.size() >= BATCH_SLICES || batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    /** Leaves out what earlier merges have made, until the newer parts have grown to match it. */
    private static List<ReportPart> smallestTier(List<ReportPart> parts) {
        parts.sort(Comparator.comparingInt(part -> part.bytes().length));
        long bytes = parts.stream().mapToLong(part -> part.bytes().length).sum();
        int count = parts.size();
        for (; count > MERGE_AT_PARTS && 3L * parts.get(count - 1).bytes().length > bytes; count--) {
            bytes -= parts.get(count - 1).bytes().length;
        }
        return parts.subList(0, count);
    }

    /** A slice that has expired meanwhile is left out. */
    private void flush() {
        if (!batch.isEmpty()) {
            store.replaceAll(batch);
        }
        batch.clear();
        batchBytes = 0;
    }

    private void rollUp(Day day) {
        StoredView hours = report.hours();
        SliceKey first = hours.key(report.analyzer, day.domain, day.startMillis);
        SliceKey key = hours.rolledUp().key(report.analyzer, day.domain, day.startMillis);
        SliceMerger<C> merger = new SliceMerger<>(report, hours, damaged::add);
        ReportPart part =
                merger.merge(key, parts -> store.read(first, day.startMillis + Resolution.DAY.millis(), parts));
        if (part != null) {
            List<Long> outdated = new ArrayList<>();
            store.index(key, day.startMillis + 1, (start, id) -> outdated.add(id));
            store.replace(outdated, part);
        }
    }
}
