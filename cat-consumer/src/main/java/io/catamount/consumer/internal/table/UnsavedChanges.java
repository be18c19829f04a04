package io.catamount.consumer.internal.table;

import java.util.function.Consumer;

/** Where a query gets the counts that the store does not have yet. */
@FunctionalInterface
public interface UnsavedChanges<C> {
    /** The action must not keep a change's cell. It may also be shown changes outside the scope's range. */
    void read(ChangeScope scope, Consumer<CellChange<C>> action);
}
