package io.catamount.consumer.internal.log.segment;

import io.catamount.consumer.internal.log.LogEntry;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The newest durable entries, in memory, so that readers which keep up share one decoded block and never read the disk.
 * Safe for any thread.
 *
 * <p>An entry stays until every reader within the tail has taken it. When the tail is full the writer waits, which is
 * how slow analysis pushes back on intake. But it waits only so long for one entry: a reader slower than that falls
 * out of the tail, no longer delays the writer, and catches up from the disk.
 */
public final class TailCache {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final NavigableMap<Long, Held> entries = new TreeMap<>();
    private final Set<Reader> readers = new HashSet<>();
    private long bytes;
    private long maxBytes;

    /** Every durable entry from this offset on is here. */
    private long start;

    private record Held(LogEntry entry, long sinceNanos) {}

    public TailCache(long start, long maxBytes) {
        this.start = start;
        this.maxBytes = maxBytes;
    }

    public synchronized void resize(long newMaxBytes) {
        maxBytes = newMaxBytes;
    }

    public synchronized long start() {
        return start;
    }

    public synchronized void publish(LogEntry entry) throws InterruptedException {
        while (bytes >= maxBytes) {
            long left = entries.firstEntry().getValue().sinceNanos + PATIENCE_NANOS - System.nanoTime();
            if (left > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } else {
                dropOldest();
                dropTaken();
            }
        }
        entries.put(entry.offset(), new Held(entry, System.nanoTime()));
        bytes += entry.block().heapBytes();
        dropTaken();
        notifyAll();
    }

    private void dropTaken() {
        long wanted = readers.stream()
                .mapToLong(reader -> reader.next)
                .filter(next -> next >= start)
                .min()
                .orElse(Long.MAX_VALUE);
        while (!entries.isEmpty() && entries.firstKey() < wanted) {
            dropOldest();
        }
    }

    private void dropOldest() {
        LogEntry oldest = entries.pollFirstEntry().getValue().entry;
        bytes -= oldest.block().heapBytes();
        start = oldest.offset() + 1;
    }

    synchronized Reader newReader(long nextOffset) {
        Reader reader = new Reader(nextOffset);
        readers.add(reader);
        return reader;
    }

    /** One cursor's place, whether within the tail or behind it. */
    final class Reader {
        private volatile long next;
        private boolean woken;

        private Reader(long next) {
            this.next = next;
        }

        long next() {
            return next;
        }

        void moveTo(long offset) {
            next = offset;
        }

        /** The next entry; null if the wait ran out, the reader was woken, or it is behind the tail. */
        @Nullable
        LogEntry take(Duration wait) throws InterruptedException {
            long deadline = System.nanoTime() + wait.toNanos();
            synchronized (TailCache.this) {
                while (next >= start) {
                    Map.Entry<Long, Held> found = entries.ceilingEntry(next);
                    if (found != null) {
                        boolean writerMayWait = bytes >= maxBytes;
                        next = found.getKey() + 1;
                        dropTaken();
                        if (writerMayWait) {
                            TailCache.this.notifyAll();
                        }
                        return found.getValue().entry;
                    }
                    long left = deadline - System.nanoTime();
                    if (woken || left <= 0) {
                        woken = false;
                        break;
                    }
                    TimeUnit.NANOSECONDS.timedWait(TailCache.this, left);
                }
                return null;
            }
        }

        void wake() {
            synchronized (TailCache.this) {
                woken = true;
                TailCache.this.notifyAll();
            }
        }

        void leave() {
            synchronized (TailCache.this) {
                readers.remove(this);
                dropTaken();
                TailCache.this.notifyAll();
            }
        }
    }
}
