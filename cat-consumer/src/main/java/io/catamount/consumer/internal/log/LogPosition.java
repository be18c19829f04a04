package io.catamount.consumer.internal.log;

import java.util.HashMap;
import java.util.Map;

/** How far a reader has come in each partition. A partition that is not named is at its beginning. */
public record LogPosition(Map<Integer, Mark> partitions) {
    public static final LogPosition BEGINNING = new LogPosition(Map.of());

    public LogPosition {
        partitions = Map.copyOf(partitions);
    }

    /** The first offset not yet read, and the number of trees before it. */
    public record Mark(long nextOffset, long trees) {}

    public long nextOffset(int partition) {
        Mark mark = partitions.get(partition);
        return mark == null ? 0 : mark.nextOffset;
    }

    public LogPosition only(int partition) {
        Mark mark = partitions.get(partition);
        return mark == null ? BEGINNING : new LogPosition(Map.of(partition, mark));
    }

    /** In each partition, whichever of the two has come less far. */
    public LogPosition earliest(LogPosition other) {
        Map<Integer, Mark> least = new HashMap<>(partitions);
        least.keySet().retainAll(other.partitions.keySet());
        least.replaceAll(
                (number, mark) -> other.nextOffset(number) < mark.nextOffset ? other.partitions.get(number) : mark);
        return new LogPosition(least);
    }

    public long trees() {
        return partitions.values().stream().mapToLong(Mark::trees).sum();
    }

    public LogPosition after(LogEntry entry) {
        Map<Integer, Mark> moved = new HashMap<>(partitions);
        moved.put(
                entry.partition(),
                new Mark(entry.offset() + 1, entry.treesBefore() + entry.block().receivedTrees()));
        return new LogPosition(moved);
    }

    /** How many trees lie between here and the entry. They were in blocks that could not be read. */
    public long treesMissingBefore(LogEntry entry) {
        Mark mark = partitions.get(entry.partition());
        return mark == null ? 0 : Math.max(0, entry.treesBefore() - mark.trees);
    }

    public boolean reaches(LogPosition other) {
        return other.partitions.keySet().stream().allMatch(number -> nextOffset(number) >= other.nextOffset(number));
    }
}
