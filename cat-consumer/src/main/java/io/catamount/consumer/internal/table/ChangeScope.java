package io.catamount.consumer.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * The unsaved changes that a reader wants. The range is half-open.
 *
 * @param domain the one that they are filed under, or null for any
 */
public record ChangeScope(@Nullable String domain, long fromMillis, long toMillis) {
    public static final ChangeScope ALL = new ChangeScope(null, Long.MIN_VALUE, Long.MAX_VALUE);

    boolean covers(long minuteMillis) {
        return minuteMillis >= fromMillis && minuteMillis < toMillis;
    }

    boolean takes(String filedUnder) {
        return domain == null || domain.equals(filedUnder);
    }
}
