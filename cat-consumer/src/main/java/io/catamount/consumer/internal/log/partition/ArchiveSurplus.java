package io.catamount.consumer.internal.log.partition;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * What must leave an archive that is over its cap. Only a partition's owner can act on a key, so each takes those that it knows.
 *
 * @param toThin the size of each whole segment's log, by its key
 * @param toDrop the keys of thinned segments
 */
public record ArchiveSurplus(Map<String, Long> toThin, Set<String> toDrop) {
    /** A segment as a listing of the archive shows it. */
    public record Listed(String key, boolean thinned, long logBytes, long indexBytes) {
        public long bytes() {
            return logBytes + indexBytes;
        }
    }

    /** As on one server, ordinary traces go first, and notable ones may take a quarter of the room. */
    public static ArchiveSurplus of(List<Listed> oldestFirst, long maxBytes) {
        Queue<Listed> whole = new ArrayDeque<>();
        Queue<Listed> thinned = new ArrayDeque<>();
        oldestFirst.forEach(segment -> (segment.thinned ? thinned : whole).add(segment));
        long wholeBytes = whole.stream().mapToLong(Listed::bytes).sum();
        long thinnedBytes = thinned.stream().mapToLong(Listed::bytes).sum();
        ArchiveSurplus surplus = new ArchiveSurplus(new HashMap<>(), new HashSet<>());
        while (wholeBytes + thinnedBytes > Math.max(0, maxBytes)) {
            if (whole.isEmpty() || (!thinned.isEmpty() && thinnedBytes > maxBytes / 4)) {
                thinnedBytes -= thinned.element().bytes();
                surplus.toDrop.add(thinned.remove().key);
            } else {
                Listed oldest = whole.remove();
                wholeBytes -= oldest.bytes();
                surplus.toThin.put(oldest.key, oldest.logBytes);
            }
        }
        return surplus;
    }
}
