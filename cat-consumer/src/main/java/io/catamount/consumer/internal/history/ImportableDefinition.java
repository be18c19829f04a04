package io.catamount.consumer.internal.history;

import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;

/** A report whose history can be imported from CAT. */
public interface ImportableDefinition<C extends Cell<C>> extends AnalyzerDefinition<C> {
    C cellOf(ImportedCalls calls);
}
