package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.log.partition.ArchiveSurplus;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** The names of archived files: {@code [node<n>-]<last millisecond>-<uuid>[-kept]}, and then {@code .log} or {@code .idx}. */
final class SegmentKeys {
    /** For the end of a pattern, after the time. */
    static final String AFTER_TIME = "-[0-9a-f-]{36}(?:-kept)?\\.(?:log|idx)";

    private static final int SUFFIX_LENGTH = ".log".length();

    private SegmentKeys() {}

    static String next(long endMillis, boolean thinned) {
        return String.format(Locale.ROOT, "%013d-%s%s", endMillis, UUID.randomUUID(), thinned ? "-kept" : "");
    }

    /** The segments of which these are the files and their sizes, in the same order. */
    static List<ArchiveSurplus.Listed> segmentsOf(Map<String, Long> files) {
        return files.keySet().stream()
                .map(file -> file.substring(0, file.length() - SUFFIX_LENGTH))
                .distinct()
                .map(key -> new ArchiveSurplus.Listed(
                        key,
                        key.endsWith("-kept"),
                        files.getOrDefault(key + ".log", 0L),
                        files.getOrDefault(key + ".idx", 0L)))
                .toList();
    }
}
