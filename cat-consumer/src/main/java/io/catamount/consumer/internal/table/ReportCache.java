package io.catamount.consumer.internal.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.SliceKey;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What queries have read from the store, already filtered and summed. Safe for any thread. */
public final class ReportCache {
    private static final int ENTRY_HEAP_BYTES = 400;

    /** Most entries are of ranges that have moved on, and would otherwise fill a large heap's share. */
    private static final Duration UNUSED = Duration.ofHours(2);

    /** The {@link PartsFingerprint} is that of the parts in the range, so a change in them leaves the entry unused. */
    record Key(SliceKey first, long toMillis, Projection projection, long fingerprint) {}

    private final Cache<Key, byte[]> cache;

    public ReportCache(long maxBytes, Clock clock) {
        cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .ticker(clock::nanos)
                .expireAfterAccess(UNUSED)
                .<Key, byte[]>weigher((key, node) -> ENTRY_HEAP_BYTES + node.length)
                .build();
    }

    byte @Nullable [] get(Key key) {
        return cache.getIfPresent(key);
    }

    void put(Key key, byte[] node) {
        cache.put(key, node);
    }
}
