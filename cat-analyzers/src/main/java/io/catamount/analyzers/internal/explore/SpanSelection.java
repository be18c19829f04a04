package io.catamount.analyzers.internal.explore;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.scan.BlockReader;
import io.catamount.consumer.internal.scan.BlockScan;
import io.catamount.consumer.trace.AttributeFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The spans that a question is about, among the trees that began in a half-open range.
 *
 * @param domain a service's key, or that of all in an environment. There, a namespace narrows it
 * @param formerDomains the service's earlier keys, whose trees count until {@code formerUntilMillis}
 * @param requestsOnly as the reports count them, without probes. Otherwise every transaction
 * @param maxMicros not included
 */
public record SpanSelection(
        String domain,
        @Nullable String namespace,
        List<String> formerDomains,
        long formerUntilMillis,
        long fromMillis,
        long toMillis,
        boolean requestsOnly,
        List<AttributeFilter> filters,
        long minMicros,
        long maxMicros) {
    SpanSelection over(long otherFromMillis, long otherToMillis) {
        return new SpanSelection(
                domain,
                namespace,
                formerDomains,
                formerUntilMillis,
                otherFromMillis,
                otherToMillis,
                requestsOnly,
                filters,
                minMicros,
                maxMicros);
    }

    /** The time before which the trees of a domain are selected. */
    long untilMillis(String other) {
        ServiceKey own = ServiceKey.parse(domain);
        ServiceKey key = ServiceKey.parse(KeyLength.shorten(other));
        if (own.isAll()
                ? key.environment().equals(own.environment())
                        && (namespace == null || namespace.equals(key.namespace()))
                : key.equals(own)) {
            return toMillis;
        }
        return formerDomains.contains(other) ? Math.min(toMillis, formerUntilMillis) : Long.MIN_VALUE;
    }

    void scan(BlockScan blocks, List<? extends BlockReader> readers) {
        boolean hasPast = !formerDomains.isEmpty() && fromMillis < formerUntilMillis;
        blocks.read(hasPast ? ServiceKey.allOf("").toString() : domain, fromMillis, toMillis, 0, readers);
    }
}
