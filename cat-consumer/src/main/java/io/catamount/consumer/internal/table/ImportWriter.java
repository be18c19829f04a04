package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.internal.history.ImportableDefinition;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Turns an imported hour into the parts that counting it would have left. For one use. */
public final class ImportWriter<C extends Cell<C>> {
    private final StoredReport<C> report;
    private final ImportableDefinition<C> definition;
    private final ImportedHour hour;
    private final List<ReportPart> parts = new ArrayList<>();

    public ImportWriter(StoredReport<C> report, ImportableDefinition<C> definition, ImportedHour hour) {
        this.report = report;
        this.definition = definition;
        this.hour = hour;
    }

    public List<ReportPart> parts() {
        write(report.hours(), hour.hourMillis(), hour.rows());
        report.views.stream().skip(1).forEach(this::writeMinutes);
        return parts;
    }

    /** A key whose minutes do not add up to its hour gets none, and is marked, so that queries take its hour whole. */
    private void writeMinutes(StoredView view) {
        List<ImportedHour.Row> minutes = hour.minutes().stream()
                .filter(row -> view.dimensions().stream()
                        .allMatch(one ->
                                view.optional().contains(one) || row.key().containsKey(one.name())))
                .toList();
        Map<List<String>, Long> unplaced = new HashMap<>();
        hour.rows().forEach(row -> unplaced.merge(keyIn(view, row), row.calls().count(), Long::sum));
        minutes.forEach(row -> unplaced.merge(keyIn(view, row), -row.calls().count(), Long::sum));
        unplaced.values().removeIf(calls -> calls == 0);
        minutes.stream()
                .filter(row -> !unplaced.containsKey(keyIn(view, row)))
                .collect(Collectors.groupingBy(row -> row.calls().firstMillis(), TreeMap::new, Collectors.toList()))
                .forEach((minute, rows) -> write(view, minute, rows));
        ReportNode<C> missing = new ReportNode<>();
        unplaced.keySet().forEach(key -> leafOf(missing, key).absorb(report.shape.newCell()));
        add(ImportMarks.ofMissingMinutes(report.analyzer, view, hour.domain(), hour.hourMillis()), view, missing);
    }

    private void write(StoredView view, long startMillis, List<ImportedHour.Row> rows) {
        ReportNode<C> slice = new ReportNode<>();
        rows.forEach(row -> leafOf(slice, keyIn(view, row)).absorb(definition.cellOf(row.calls())));
        add(view.key(report.analyzer, hour.domain(), startMillis), view, slice);
    }

    private void add(SliceKey key, StoredView view, ReportNode<C> slice) {
        if (!slice.isBlank()) {
            parts.add(report.toPart(key, view, slice));
        }
    }

    private static List<String> keyIn(StoredView view, ImportedHour.Row row) {
        return view.dimensions().stream()
                .map(Dimension::name)
                .map(name -> row.key().getOrDefault(name, ""))
                .toList();
    }

    private ReportNode<C> leafOf(ReportNode<C> root, List<String> key) {
        ReportNode<C> node = root;
        for (String value : key) {
            node.capped |= value.equals(ReportLimits.OVERFLOW);
            node = node.child(value);
        }
        return node;
    }
}
