package io.catamount.consumer.trace;

import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.report.BadQueryException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search among one domain's trees that began in a half-open range. Null stands for any value.
 *
 * <p>Type, name, filters, failure and duration are conditions on one and the same span, at any depth. With none of the
 * first three, the duration is the root's and the failure is any span's.
 *
 * @param domain a service's key, or that of {@link ServiceKey#allOf all} in an environment
 * @param name as it was sent, or as reports fold it
 * @param text a piece of any span's name, status or data, in either letter case
 * @param after where the page before ended, as {@link SearchPage#next} gave it
 */
public record TraceQuery(
        String domain,
        long fromMillis,
        long toMillis,
        @Nullable String host,
        @Nullable String type,
        @Nullable String name,
        @Nullable Boolean failed,
        long minMicros,
        @Nullable String text,
        int limit,
        @Nullable SearchPosition after,
        List<AttributeFilter> filters) {
    public static final int MAX_LIMIT = 1_000;

    public TraceQuery {
        if (fromMillis >= toMillis) {
            throw new BadQueryException("from must be before to");
        }
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new BadQueryException("limit must be from 1 to " + MAX_LIMIT + ", not " + limit);
        }
        if (minMicros < 0) {
            throw new BadQueryException("the least duration is negative");
        }
    }

    /** A search without filters. */
    public TraceQuery(
            String domain,
            long fromMillis,
            long toMillis,
            @Nullable String host,
            @Nullable String type,
            @Nullable String name,
            @Nullable Boolean failed,
            long minMicros,
            @Nullable String text,
            int limit,
            @Nullable SearchPosition after) {
        this(domain, fromMillis, toMillis, host, type, name, failed, minMicros, text, limit, after, List.of());
    }

    /** Another page of the same search. */
    public TraceQuery page(int otherLimit, @Nullable SearchPosition otherAfter) {
        return new TraceQuery(
                domain,
                fromMillis,
                toMillis,
                host,
                type,
                name,
                failed,
                minMicros,
                text,
                otherLimit,
                otherAfter,
                filters);
    }

    /** The same search in another domain, up to another time. */
    public TraceQuery in(String otherDomain, long otherToMillis) {
        return new TraceQuery(
                otherDomain,
                fromMillis,
                otherToMillis,
                host,
                type,
                name,
                failed,
                minMicros,
                text,
                limit,
                after,
                filters);
    }
}
