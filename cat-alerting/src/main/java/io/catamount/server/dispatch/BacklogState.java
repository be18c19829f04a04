package io.catamount.server.dispatch;

import io.catamount.common.internal.input.Doc;
import org.jspecify.annotations.Nullable;

/**
 * A {@link DurableSender}'s counters: every event that it ever took is in one of the four.
 *
 * @param problem why the latest attempt failed; null if it did not
 */
public record BacklogState(
        int waiting,
        long delivered,
        long failed,
        long dropped,
        @Doc("Why the latest attempt failed.") @Nullable String problem) {}
