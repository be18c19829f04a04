package io.catamount.analyzers.internal.transaction;

import io.catamount.analyzers.internal.records.CallKind;
import io.catamount.analyzers.internal.records.CallReport;
import io.catamount.analyzers.internal.records.TimedTotals;
import io.catamount.common.internal.HttpCodes;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.internal.history.ImportableDefinition;
import io.catamount.consumer.internal.history.ImportedCalls;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts and times every transaction, at any depth, by type and name. */
public final class TransactionAnalyzer extends CallReport<TransactionCell>
        implements ImportableDefinition<TransactionCell> {
    private static final List<Dimension> OPTIONAL = Stream.of("httpMethod", "httpStatus", "version")
            .map(name -> new Dimension(name, Dimension.Cap.TYPES))
            .toList();

    @Override
    public String name() {
        return "transaction";
    }

    @Override
    public TransactionCell cellOf(ImportedCalls calls) {
        return TransactionCell.of(calls);
    }

    @Override
    public ReportShape<TransactionCell> shape() {
        List<Dimension> subject = Stream.concat(Stream.of(Dimension.TYPE, Dimension.NAME), OPTIONAL.stream())
                .toList();
        return ReportShape.of(subject, TransactionCell::new, TransactionCell::readFrom)
                .withOptional(OPTIONAL)
                .keepingByMinute(List.of(List.of(Dimension.TYPE, Dimension.HOST), subject));
    }

    @Override
    protected @Nullable List<String> subjectOf(CallKind kind, String version) {
        return kind.sort() == CallKind.Sort.TRANSACTION
                ? List.of(
                        kind.type(),
                        kind.name(),
                        HttpCodes.methodText(kind.http()),
                        HttpCodes.statusText(kind.http()),
                        version)
                : null;
    }

    @Override
    protected void add(TransactionCell cell, CallKind kind, TimedTotals totals) {
        cell.add(totals);
    }
}
