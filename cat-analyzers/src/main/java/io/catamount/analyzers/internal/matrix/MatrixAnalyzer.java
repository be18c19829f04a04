package io.catamount.analyzers.internal.matrix;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.analyzers.internal.records.CallKind;
import io.catamount.analyzers.internal.records.CallReport;
import io.catamount.common.schema.Join;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one request of each name costs in SQL, cache and remote calls. */
public final class MatrixAnalyzer extends CallReport<MatrixCell> {
    @Override
    public String name() {
        return "matrix";
    }

    @Override
    public ReportShape<MatrixCell> shape() {
        return ReportShape.byTypeAndName(MatrixCell::new, MatrixCell::readFrom)
                .withRowsFor(List.of(Dimension.TYPE, Dimension.NAME));
    }

    @Override
    public Join join() {
        return Join.JOIN_COSTS;
    }

    @Override
    protected @Nullable List<String> subjectOf(CallKind kind, String version) {
        return kind.sort() == CallKind.Sort.COSTS ? List.of(kind.type(), kind.name()) : null;
    }

    @Override
    protected void add(MatrixCell cell, CallRecord record) {
        cell.record(record);
    }
}
