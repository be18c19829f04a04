package io.catamount.consumer.internal.log;

import java.util.Map;

/** The durable record of all that was received, as the analyzers read it. Safe for any thread. */
public interface MessageLog extends LogIntake {
    /** The totals of all that was appended, whether or not it is durable yet. */
    TreeTotals totals();

    /** The position after the last durable entry. */
    LogPosition end();

    /** Whether there are older entries than the last few seconds' that {@link #end} does not reach yet. */
    boolean isBehind();

    /** Whether its {@link #problem} lasts until it is opened again. */
    default boolean hasStopped() {
        return false;
    }

    /** After so many trees a reader should save its place, however little time has passed. */
    long longestReplayTrees();

    /** For each partition, the name under which a reader keeps its place in the store. */
    Map<Integer, String> leaseNames(String reader);

    /** The log keeps all from this position on until the cursor releases it. */
    LogCursor openCursor(LogPosition from);
}
