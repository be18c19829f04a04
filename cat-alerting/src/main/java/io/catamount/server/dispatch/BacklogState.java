package io.catamount.server.dispatch;

import org.jspecify.annotations.Nullable;

/**
 * A {@link DurableSender}'s books: every event that it ever took is in one of the four counts.
 *
 * @param problem why the latest attempt failed; null if it did not
 */
public record BacklogState(
        int waiting,
        long delivered,
        long failed,
        long dropped,
        @Nullable String problem) {}
