package io.catamount.consumer.internal.period;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.records.RecordedDefinition;
import io.catamount.consumer.internal.table.ChangeFiler;
import io.catamount.consumer.internal.table.ReplayedCells;

/** Where the unsaved changes of one of a group's reports are to go. */
public record ReportSink<C extends Cell<C>>(CountedReport<C> report, ChangeFiler<C> filer) {
    ReplayedCells<C> cellsOf(String domain) {
        return new ReplayedCells<>((RecordedDefinition<C>) report.definition, filer, domain);
    }
}
