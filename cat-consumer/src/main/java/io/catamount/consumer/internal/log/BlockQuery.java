package io.catamount.consumer.internal.log;

import org.jspecify.annotations.Nullable;

/**
 * What a search can tell the log, to be spared the blocks that cannot hold a match. Null stands for any value.
 *
 * <p>With a type or a name, the last two conditions are about that span. Without, some span has failed and the root
 * has taken so long.
 *
 * @param domain a service's key. That of a whole environment asks for every block of the range
 * @param orFragments whether any block that has a {@link RequestFragments fragment} of the domain is wanted too
 */
public record BlockQuery(
        String domain,
        long fromMillis,
        long toMillis,
        @Nullable String host,
        @Nullable String type,
        @Nullable String name,
        boolean failed,
        long minMicros,
        boolean orFragments) {}
