package io.catamount.otlp.internal.joins;

import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Spans that wait for another, by key and oldest first, within a time and an amount of heap. */
final class WaitingSpans<T extends WaitingSpans.Waiter> {
    interface Waiter {
        long sinceMillis();

        long heapBytes();
    }

    private final Map<Long, T> byKey = new LinkedHashMap<>();
    private final long timeoutMillis;
    private final long maxBytes;
    private long bytes;

    WaitingSpans(Duration timeout, long maxBytes) {
        this.timeoutMillis = timeout.toMillis();
        this.maxBytes = maxBytes;
    }

    /** False if the key is taken. */
    boolean add(long key, T waiter) {
        boolean added = byKey.putIfAbsent(key, waiter) == null;
        bytes += added ? waiter.heapBytes() : 0;
        return added;
    }

    @Nullable
    T get(long key) {
        return byKey.get(key);
    }

    @Nullable
    T remove(long key) {
        T waiter = byKey.remove(key);
        bytes -= waiter == null ? 0 : waiter.heapBytes();
        return waiter;
    }

    void expire(long nowMillis, Consumer<T> onExpired) {
        removeWhile(oldest -> bytes > maxBytes || nowMillis - oldest.sinceMillis() >= timeoutMillis, onExpired);
    }

    void shrinkToTwiceTheLimit(Consumer<T> onExpired) {
        removeWhile(oldest -> bytes > 2 * maxBytes, onExpired);
    }

    private void removeWhile(Predicate<T> due, Consumer<T> onExpired) {
        for (Iterator<T> waiters = byKey.values().iterator(); waiters.hasNext(); ) {
            T oldest = waiters.next();
            if (!due.test(oldest)) {
                return;
            }
            waiters.remove();
            bytes -= oldest.heapBytes();
            onExpired.accept(oldest);
        }
    }

    long oldestMillis() {
        return byKey.isEmpty()
                ? Long.MAX_VALUE
                : byKey.values().iterator().next().sinceMillis();
    }
}
