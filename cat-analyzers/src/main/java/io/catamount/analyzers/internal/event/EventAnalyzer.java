package io.catamount.analyzers.internal.event;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.records.CallKind;
import io.catamount.analyzers.internal.records.CallReport;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.history.ImportableDefinition;
import io.catamount.consumer.internal.history.ImportedCalls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts every event by type and name. */
public final class EventAnalyzer extends CallReport<EventCell> implements ImportableDefinition<EventCell> {
    @Override
    public String name() {
        return "event";
    }

    @Override
    public EventCell cellOf(ImportedCalls calls) {
        return EventCell.of(calls);
    }

    @Override
    public ReportShape<EventCell> shape() {
        return ReportShape.byTypeAndName(EventCell::new, EventCell::readFrom);
    }

    @Override
    protected @Nullable List<String> subjectOf(CallKind kind, String version) {
        return kind.sort() == CallKind.Sort.EVENT ? List.of(kind.type(), kind.name()) : null;
    }

    @Override
    protected void add(EventCell cell, CallRecord record) {
        cell.record(record);
    }
}
