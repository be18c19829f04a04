package io.catamount.consumer.internal.records;

import io.catamount.consumer.analyzer.Cell;

/**
 * A report that nearly every span adds to. The engine does not run its analyzer, but has one {@link Recorder} note each span
 * for all such reports, and replays the records when it needs cells.
 */
public interface RecordedDefinition<C extends Cell<C>> extends BuiltInDefinition<C> {
    /** Once one block has added so many bytes, the recorder folds its further new names. */
    Recorder newRecorder(long blockGrowthBytes);
}
