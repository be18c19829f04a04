package io.catamount.consumer.internal.table;

import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.table.FlatSlices.Root;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns one checkpoint's changes to one report into parts, a few domains at a time. For one thread. */
public final class PartWriter<C extends Cell<C>> {
    private final StoredReport<C> report;
    private final List<ReportPart> parts;
    /** For each view, where its dimensions are among the report's. */
    private final int[][] places;

    /** The last change's values, and their numbers. The next mostly has the same host, version and so on. */
    private final @Nullable String[] values;

    private final int[] key;
    private final Map<Minute, Root[]> rootsOfViews = new HashMap<>();
    private final Map<Slice, Root> roots = new LinkedHashMap<>();
    private final ByteSink plain = new ByteSink();
    private FlatSlices<C> slices;
    private int heldChanges;

    private record Minute(String domain, long millis, boolean folded) {}

    /** Folded changes make a part of their own. Merging that marks the rows that may have lost calls to it. */
    private record Slice(SliceKey key, StoredView view, boolean folded) {}

    /** It adds to this list. */
    public PartWriter(StoredReport<C> report, List<ReportPart> parts) {
        this.report = report;
        this.parts = parts;
        places = report.views.stream().map(view -> view.placesIn(report.shape)).toArray(int[][]::new);
        key = new int[report.shape.dimensions().size()];
        values = new String[key.length];
        slices = new FlatSlices<>(report.shape);
    }

    /** The change is left as it is. */
    public void add(CellChange<C> change) {
        numberKey(change);
        Minute minute = new Minute(change.domain(), change.minuteMillis(), change.folded());
        Root[] known = rootsOfViews.get(minute);
        Root[] rootOfView = known != null ? known : newRoots(minute);
        for (int view = 0; view < places.length; view++) {
            Root root = rootOfView[view];
            int node = root.node();
            for (int place : places[view]) {
                if (change.folded() && change.value(place).equals(ReportLimits.OVERFLOW)) {
                    slices.markCapped(node);
                }
                node = slices.child(root, node, key[place]);
            }
            slices.add(node, change.cell());
        }
        heldChanges++;
    }

    @SuppressWarnings("ReferenceEquality") // An equal string is only looked up again.
    private void numberKey(CellChange<C> change) {
        for (int place = 0; place < key.length; place++) {
            String value = change.value(place);
            if (value != values[place]) {
                values[place] = value;
                key[place] = slices.numberOf(value);
            }
        }
    }

    private Root[] newRoots(Minute minute) {
        Root[] added = report.views.stream()
                .map(view -> new Slice(
                        view.key(
                                report.analyzer,
                                minute.domain,
                                view.resolution().floor(minute.millis)),
                        view,
                        minute.folded))
                .map(slice -> roots.computeIfAbsent(slice, absent -> slices.addRoot()))
                .toArray(Root[]::new);
        rootsOfViews.put(minute, added);
        return added;
    }

    /** Since the last {@link #flush}. */
    public int heldChanges() {
        return heldChanges;
    }

    /** Flushes, unless the trees of other domains can add to the slices that it holds. */
    public void endDomain() {
        if (heldChanges > 0 && !report.shape.isAcrossDomains() && !report.shape.isShared()) {
            flush();
        }
    }

    /** Further changes to the same slices will be further parts. */
    public void flush() {
        roots.forEach((slice, root) -> {
            CapTrimmer.Check check = new CapTrimmer.Check(slice.view.dimensions(), report.limitsNow());
            plain.truncate(0);
            slices.write(root, plain, check);
            byte[] node = plain.toByteArray();
            parts.add(
                    check.holds()
                            ? report.toPart(slice.key, slice.view, node, PartsFingerprint.OF_NOTHING)
                            : report.toPart(
                                    slice.key,
                                    slice.view,
                                    report.codec.decode(node),
                                    false,
                                    PartsFingerprint.OF_NOTHING));
        });
        roots.clear();
        rootsOfViews.clear();
        Arrays.fill(values, null);
        slices = new FlatSlices<>(report.shape);
        heldChanges = 0;
    }
}
