package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one checkpoint's changes to one report into parts. It is given them domain by domain. What a domain's own trees counted is
 * written at its end, while those cells are still in the processor's cache. Copies for other domains wait for a flush. For one thread.
 */
public final class PartWriter<C extends Cell<C>> {
    private static final int CHANGE_HEAP_BYTES = 1_000;

    private final StoredReport<C> report;
    private final List<ReportPart> parts;
    private final KeyNumbers keys = new KeyNumbers();
    private final ByteSink plain = new ByteSink();

    /** The last change's values, and their numbers. The next mostly has the same host, version and so on. */
    private final @Nullable String[] values;

    private final int[] key;
    private final CellRows<C> ownRows;
    private String ownDomain = "";

    /** The current domain's copies that have no host, summed over its hosts. */
    private final Map<List<Object>, CellChange<C>> hostlessCopies = new HashMap<>();

    private final Map<String, CellRows<C>> copiedRows = new HashMap<>();
    private long copiedBytes;
    private final ByteSink cellBytes = new ByteSink();
    private @Nullable C lastCell;

    /** Folded changes make a part of their own. Merging that marks the rows that may have lost calls to it. */
    private final List<CellChange<C>> folded = new ArrayList<>();

    /** It adds to this list. */
    public PartWriter(StoredReport<C> report, List<ReportPart> parts) {
        this.report = report;
        this.parts = parts;
        key = new int[report.shape.dimensions().size()];
        values = new String[key.length];
        ownRows = new CellRows<>(report.shape, keys);
    }

    /** The change is left as it is. */
    public void add(CellChange<C> change) {
        if (change.folded()) {
            folded.add(change);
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

    private void addOwn(CellChange<C> change) {
        if (!change.domain().equals(ownDomain)) {
            endDomain();
            ownDomain = change.domain();
        }
        ownRows.add(keyOf(change), change.minuteMillis(), change.cell());
    }

    @SuppressWarnings("ReferenceEquality") // One cell is filed under several domains in a row.
    private void addCopy(CellChange<C> change) {
        if (change.cell() != lastCell) {
            lastCell = change.cell();
            cellBytes.truncate(0);
            change.cell().writeTo(cellBytes);
        }
        CellRows<C> rows = copiedRows.computeIfAbsent(change.domain(), absent -> new CellRows<>(report.shape, keys));
        copiedBytes -= rows.heapBytes();
        rows.add(keyOf(change), change.minuteMillis(), cellBytes.array(), 0, cellBytes.size());
        copiedBytes += rows.heapBytes();
    }

    @SuppressWarnings("ReferenceEquality") // An equal string is only looked up again.
    private int[] keyOf(CellChange<C> change) {
        for (int place = 0; place < key.length; place++) {
            String value = change.value(place);
            if (value != values[place]) {
                values[place] = value;
                key[place] = keys.numberOf(value);
            }
        }
        return key;
    }

    /** An estimate of what a {@link #flush} would free. */
    public long heldBytes() {
        return ownRows.heapBytes() + copiedBytes + (long) CHANGE_HEAP_BYTES * (hostlessCopies.size() + folded.size());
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
        copiedRows.entrySet().removeIf(rows -> {
            write(rows.getKey(), rows.getValue());
            return true;
        });
        copiedBytes = 0;
        for (StoredView view : report.views) {
            Map<String, SliceBuilder<C>> byDomain = new HashMap<>();
            folded.forEach(change -> byDomain.computeIfAbsent(
                            change.domain(), absent -> new SliceBuilder<>(report.shape, view))
                    .add(change));
            byDomain.forEach((domain, slices) -> slices.byStart()
                    .forEach((start, slice) -> parts.add(report.toPart(
                            view.key(report.analyzer, domain, start),
                            view,
                            slice,
                            false,
                            PartsFingerprint.OF_NOTHING))));
        }
        folded.clear();
    }

    private void write(String domain, CellRows<C> rows) {
        for (StoredView view : report.views) {
            rows.linkBy(view.resolution()).forEach((start, firstRow) -> {
                SliceKey slice = view.key(report.analyzer, domain, start);
                parts.add(
                        report.encode(rows, firstRow, view, SliceEncoder.Cells.COPIED, plain)
                                ? report.toPart(slice, view, plain, PartsFingerprint.OF_NOTHING)
                                : report.toPart(
                                        slice,
                                        view,
                                        report.codec.decode(plain.toByteArray()),
                                        false,
                                        PartsFingerprint.OF_NOTHING));
            });
        }
    }
}
