package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.store.ReportPart;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns one checkpoint's changes to one report into parts, a few domains at a time. For one thread. */
public final class PartWriter<C extends Cell<C>> {
    private final StoredReport<C> report;
    private final List<ReportPart> parts;
    private final Map<String, List<SliceBuilder<C>>> byDomain = new HashMap<>();
    private int heldChanges;

    /** It adds to this list. */
    public PartWriter(StoredReport<C> report, List<ReportPart> parts) {
        this.report = report;
        this.parts = parts;
    }

    /** The change is left as it is. */
    public void add(CellChange<C> change) {
        for (SliceBuilder<C> view : byDomain.computeIfAbsent(change.domain(), this::newBuilders)) {
            view.add(change);
        }
        heldChanges++;
    }

    private List<SliceBuilder<C>> newBuilders(String domain) {
        return report.views.stream()
                .map(view -> new SliceBuilder<>(report.shape, view))
                .toList();
    }

    /** Since the last {@link #flush}. */
    public int heldChanges() {
        return heldChanges;
    }

    /** Further changes to the same slices will be further parts. */
    public void flush() {
        byDomain.forEach((domain, builders) -> {
            for (SliceBuilder<C> slices : builders) {
                slices.byStart()
                        .forEach((start, slice) -> parts.add(report.toPart(
                                slices.view.key(report.analyzer, domain, start),
                                slices.view,
                                slice,
                                false,
                                PartsFingerprint.OF_NOTHING)));
            }
        });
        byDomain.clear();
        heldChanges = 0;
    }
}
