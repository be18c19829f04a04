package io.catamount.consumer.internal.records;

import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;

/** A report of Catamount's own. These are counted together: one cursor, one pass over each block, and one checkpoint. */
public interface BuiltInDefinition<C extends Cell<C>> extends AnalyzerDefinition<C> {
    /** One core counts about a million trees a second, and each further task resolves a block's names again. */
    @Override
    default int tasks() {
        return Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    }
}
