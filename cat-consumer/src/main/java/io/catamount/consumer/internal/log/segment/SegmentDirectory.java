package io.catamount.consumer.internal.log.segment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The segments in one directory, by first offset. Safe for any thread. */
public final class SegmentDirectory implements SegmentTier {
    private static final Pattern NAME = Pattern.compile("0\\d{19}" + Pattern.quote(Segment.SUFFIX));

    public final Path directory;
    private final ConcurrentNavigableMap<Long, Segment> byOffset = new ConcurrentSkipListMap<>();

    /** Lists the directory, changing nothing. It need not exist. */
    public SegmentDirectory(Path directory) throws IOException {
        this.directory = directory;
        if (!Files.isDirectory(directory)) {
            return;
        }
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                if (NAME.matcher(file.getFileName().toString()).matches()) {
                    add(Segment.load(file));
                }
            }
        }
    }

    public static SegmentDirectory emptied(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(directory))) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        return new SegmentDirectory(directory);
    }

    public void add(Segment segment) {
        byOffset.put(segment.firstOffset, segment);
    }

    /** It leaves the list first, so that a lookup which misses a trace of it can already tell that it has expired. */
    public void delete(Segment segment) throws IOException {
        boolean listed = byOffset.remove(segment.firstOffset, segment);
        try {
            segment.delete();
        } catch (IOException e) {
            if (listed) {
                byOffset.put(segment.firstOffset, segment);
            }
            throw e;
        }
    }

    @Override
    public Set<Long> firstOffsets() {
        return byOffset.keySet();
    }

    @Override
    public @Nullable Segment startingAt(long firstOffset) {
        return byOffset.get(firstOffset);
    }

    public @Nullable Segment oldest() {
        return valueOf(byOffset.firstEntry());
    }

    public @Nullable Segment newest() {
        return valueOf(byOffset.lastEntry());
    }

    public @Nullable Segment after(Segment segment) {
        return valueOf(byOffset.higherEntry(segment.firstOffset));
    }

    /** The segment in which to look for this offset, or the oldest if it lies before them all. */
    public @Nullable Segment holding(long offset) {
        Segment floor = valueOf(byOffset.floorEntry(offset));
        return floor != null ? floor : oldest();
    }

    /** The first offset of the last segment that was made before this time, or -1. */
    public long lastCreatedBefore(long millis) {
        return byOffset.descendingMap().values().stream()
                .filter(segment -> segment.createdMillis < millis)
                .mapToLong(segment -> segment.firstOffset)
                .findFirst()
                .orElse(-1);
    }

    public long diskBytes() {
        return diskBytesFrom(0);
    }

    public long diskBytesFrom(long firstOffset) {
        return byOffset.tailMap(firstOffset).values().stream()
                .mapToLong(Segment::diskBytes)
                .sum();
    }

    private static @Nullable Segment valueOf(Map.@Nullable Entry<Long, Segment> entry) {
        return entry == null ? null : entry.getValue();
    }
}
