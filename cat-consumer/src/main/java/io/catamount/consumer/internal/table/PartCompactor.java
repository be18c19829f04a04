package io.catamount.consumer.internal.table;

import static java.util.Objects.requireNonNull;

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
    private static final int MERGE_AT_PARTS = 8;

    private static final int FEW_PARTS = 2;
    /** At worst, for long names that compress well. */
    private static final int HEAP_BYTES_PER_BYTE = 200;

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
    private long untrimmedBytes;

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
        String name = view.key(report.analyzer, "", 0).view();
        List<SliceKey> due = new ArrayList<>();
        unmerged.forEach((key, parts) -> {
            boolean settled = hasEnded(key, settledMillis);
            if ((settled || parts >= MERGE_AT_PARTS)
                    && key.resolution() == view.resolution()
                    && key.view().equals(name)
                    && domains.test(key.domain())
                    && !(settled && parts == 1 && damaged.contains(key))) {
                due.add(key);
            }
        });
        if (view.resolution() == Resolution.MINUTE && !report.isNarrow()) {
            due.removeAll(leaveAsTheyAre(due, unmerged));
        }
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

    /** Most minutes have one part, and a small one from the checkpoint at their start. Rewriting those would gain nothing. */
    private Set<SliceKey> leaveAsTheyAre(List<SliceKey> minutes, Map<SliceKey, Integer> unmerged) {
        Set<SliceKey> left = new HashSet<>();
        List<Long> ids = new ArrayList<>();
        for (SliceKey key : minutes) {
            if (requireNonNull(unmerged.get(key)) <= FEW_PARTS) {
                List<Long> all = new ArrayList<>();
                store.index(key, key.startMillis() + 1, (start, id) -> all.add(id));
                if (all.size() <= FEW_PARTS) {
                    left.add(key);
                    ids.addAll(all);
                }
            }
        }
        return ids.isEmpty() || store.markMerged(ids) ? left : Set.of();
    }

    private void merge(SliceKey key, StoredView view, boolean settled) {
        boolean hour = key.resolution() == Resolution.HOUR;
        Day day = new Day(Resolution.DAY.floor(key.startMillis()), key.domain());
        if (hour && !staleDays.contains(day)) {
            store.put(staleCollection, day.key(), "");
            staleDays.add(day);
        }
        List<ReportPart> parts = new ArrayList<>();
        store.read(key, key.startMillis() + 1, parts::add);
        List<Long> ids = new ArrayList<>();
        ReportNode<C> merged = new ReportNode<>();
        (settled ? parts : smallestTier(parts)).forEach(part -> absorb(part, view, merged, ids));
        if (!ids.isEmpty()) {
            ReportPart part = report.toPart(key, view, merged, hour, PartsFingerprint.OF_NOTHING);
            batch.add(new Replacement(ids, part));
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
        List<Long> sources = new ArrayList<>();
        ReportNode<C> merged = new ReportNode<>();
        store.read(
                hours.key(report.analyzer, day.domain, day.startMillis),
                day.startMillis + Resolution.DAY.millis(),
                part -> absorb(part, hours, merged, sources));
        SliceKey key = hours.rolledUp().key(report.analyzer, day.domain, day.startMillis);
        List<Long> outdated = new ArrayList<>();
        store.index(key, day.startMillis + 1, (start, id) -> outdated.add(id));
        if (!sources.isEmpty()) {
            long fingerprint = sources.stream().mapToLong(PartsFingerprint::of).sum();
            store.replace(outdated, report.toPart(key, hours, merged, true, fingerprint));
        }
    }

    /** Notes the part's id, unless it is damaged. It then stays where it is, so that queries go on reporting it. */
    private void absorb(ReportPart part, StoredView view, ReportNode<C> merged, List<Long> ids) {
        ReportNode<C> slice = report.decode(part, view);
        if (slice == null) {
            damaged.add(part.key());
            return;
        }
        ids.add(part.id());
        merged.absorb(slice);
        untrimmedBytes += part.bytes().length;
        if (untrimmedBytes * HEAP_BYTES_PER_BYTE > report.limits.sliceHeapBytes()) {
            CapTrimmer.trim(merged, view.dimensions(), report.limits);
            untrimmedBytes = 0;
        }
    }
}
