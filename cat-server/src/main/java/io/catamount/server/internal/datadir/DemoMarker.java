package io.catamount.server.internal.datadir;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Keeps the demo's made-up data and real data out of each other's directories. */
final class DemoMarker {
    private static final String MARKER = "DEMO";
    private static final String MARKER_TEXT =
            "Catamount demo data. All in this directory is deleted when the demo starts.\n";

    /** Any new volume has lost+found in its root. */
    private static final List<String> NOT_DATA = List.of(DataDirectory.LOCK, "lost+found");

    private DemoMarker() {}

    static void checkKind(Path root, boolean demo) throws IOException {
        boolean marked = isMarked(root);
        if (marked && !demo) {
            throw new IOException(
                    "the data directory " + root + " holds demo data; give another --data-dir, or --demo");
        }
        if (demo && !marked && !contents(root).isEmpty()) {
            throw new IOException("the data directory " + root
                    + " holds data that is not the demo's; give the demo an empty --data-dir, or none");
        }
    }

    /** The text must match too: somebody's own file of that name must not cost them the directory. */
    private static boolean isMarked(Path root) throws IOException {
        Path mark = root.resolve(MARKER);
        return Files.isRegularFile(mark)
                && Files.size(mark) == MARKER_TEXT.length()
                && new String(Files.readAllBytes(mark), UTF_8).equals(MARKER_TEXT);
    }

    /** Only for a directory that has passed {@link #checkKind} and is locked. Links are removed, not followed. */
    static void reset(Path root) throws IOException {
        DataDirectory.writeDurably(root.resolve(MARKER), MARKER_TEXT);
        for (Path entry : contents(root)) {
            if (!entry.endsWith(MARKER)) {
                try (Stream<Path> tree = Files.walk(entry)) {
                    for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            }
        }
    }

    private static List<Path> contents(Path root) throws IOException {
        try (Stream<Path> entries = Files.list(root)) {
            return entries.filter(entry -> NOT_DATA.stream().noneMatch(entry::endsWith))
                    .toList();
        }
    }
}
