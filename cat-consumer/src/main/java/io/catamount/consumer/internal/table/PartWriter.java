package io.catamount.consumer.internal.table;

import static java.util.Objects.requireNonNull;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns one checkpoint's changes to one report into parts. It is given them domain by domain. What a domain's own trees counted is
 * written at its end, while those cells are still in the processor's cache. Copies for other domains wait for a flush. For one thread.
 */
public final class PartWriter<C extends Cell<C>> {
    private static final int CHANGE_HEAP_BYTES = 1_000;

    private final StoredReport<C> report;
    private final List<ReportPart> parts;
    private final KeyNumbers keys = new KeyNumbers();
    private final int[] key;
    private final ByteSink plain = new ByteSink();
    private final CellRows<C> ownRows;
    private String ownDomain = "";

    /** The current domain's copies that have no host, summed over its hosts. */
    private final Map<List<Object>, CellChange<C>> hostlessCopies = new HashMap<>();

    private final Map<String, CellRows<C>> copiedRows = new HashMap<>();
    private long waitingBytes;

    /** Folded changes make a part of their own. Merging that marks the rows that may have lost calls to it. */
    private final Map<Map.Entry<String, StoredView>, SliceBuilder<C>> folded = new HashMap<>();

    /** It adds to this list. */
    public PartWriter(StoredReport<C> report, List<ReportPart> parts) {
        this.report = report;
        this.parts = parts;
        key = new int[report.shape.dimensions().size()];
        ownRows = new CellRows<>(report.shape, keys);
    }

    /** The change is left as it is. */
    public void add(CellChange<C> change) {
        if (change.folded()) {
            addFolded(change);
        } else if (change.own()) {
            addOwn(change);
        } else if (report.shape.hasHostsInCopies()) {
            addCopy(change);
        } else {
            hostlessCopies
                    .computeIfAbsent(
                            List.of(change.domain(), change.minuteMillis(), change.subject()),
                            absent -> change.with(report.shape.newCell()))
                    .cell()
                    .merge(change.cell());
        }
    }

    private void addFolded(CellChange<C> change) {
        for (StoredView view : report.views) {
            folded.computeIfAbsent(Map.entry(change.domain(), view), absent -> new SliceBuilder<>(report.shape, view))
                    .add(change);
            waitingBytes += CHANGE_HEAP_BYTES;
        }
    }

    private void addOwn(CellChange<C> change) {
        if (!change.domain().equals(ownDomain)) {
            endDomain();
            ownDomain = change.domain();
        }
        if (change.replayed()) {
            ownRows.add(keyOf(change), change.minuteMillis(), change.cell());
        } else {
            ownRows.addAsBytes(keyOf(change), change.minuteMillis(), change.cell()::writeTo);
        }
    }

    private void addCopy(CellChange<C> change) {
        CellRows<C> rows = copiedRows.computeIfAbsent(change.domain(), absent -> new CellRows<>(report.shape, keys));
        waitingBytes -= rows.heapBytes();
        rows.addAsBytes(keyOf(change), change.minuteMillis(), change.cell()::writeTo);
        waitingBytes += rows.heapBytes();
    }

    private int[] keyOf(CellChange<C> change) {
        for (int place = 0; place < key.length; place++) {
            key[place] = keys.numberOf(change.value(place));
        }
        return key;
    }

    /** An estimate of what a {@link #flush} would free. */
    public long heldBytes() {
        return keys.heapBytes + ownRows.heapBytes() + waitingBytes + (long) CHANGE_HEAP_BYTES * hostlessCopies.size();
    }

    /** Writes what the current domain's own trees counted. */
    public void endDomain() {
        write(ownDomain, ownRows);
        ownRows.clear();
        hostlessCopies.values().forEach(this::addCopy);
        hostlessCopies.clear();
    }

    /** Further changes to the same slices will be further parts. */
    public void flush() {
        endDomain();
        Set.copyOf(copiedRows.keySet()).forEach(domain -> write(domain, requireNonNull(copiedRows.remove(domain))));
        waitingBytes = 0;
        keys.clear();
        folded.forEach((of, slices) -> slices.byStart()
                .forEach((start, slice) -> parts.add(
                        report.toPart(of.getValue().key(report.analyzer, of.getKey(), start), of.getValue(), slice))));
        folded.clear();
    }

    private void write(String domain, CellRows<C> rows) {
        for (StoredView view : report.views) {
            rows.linkBy(view.resolution())
                    .forEach((start, firstRow) -> parts.add(new SliceEncoder<>(report, view, rows, false, plain)
                            .toPart(view.key(report.analyzer, domain, start), firstRow, PartsFingerprint.OF_NOTHING)));
        }
    }
}
