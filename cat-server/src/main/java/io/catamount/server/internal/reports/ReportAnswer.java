package io.catamount.server.internal.reports;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Optional;

/**
 * A report as JSON. Its figures, points and rows are the maps that cells fill; {@link ReportSchemas} describes those.
 *
 * @param <T> a {@link Totals}
 * @param <R> a row
 */
record ReportAnswer<T, R>(
        @JsonUnwrapped ServiceScope scope,
        @JsonUnwrapped T current,
        Optional<T> earlier,
        @Doc("The dimensions that tell the rows apart.") List<String> by,
        @Doc("Before limit.") int rowCount,
        List<R> rows) {

    /** One range's figures {@code F} over all rows, and its points {@code P} if a step was asked for. */
    record Totals<F, P>(@JsonUnwrapped CoveredRange range, F total, Optional<List<P>> series) {}
}
