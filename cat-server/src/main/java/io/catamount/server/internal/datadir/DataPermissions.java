package io.catamount.server.internal.datadir;

import io.catamount.consumer.internal.disk.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Makes the server's own files private, and the directory only if it holds no others: it may be a home directory or a volume. */
final class DataPermissions {
    private static final Pattern OWN_NAMES = Pattern.compile(
            "FORMAT|LOCK|ID|RUNNING|STOPPED|DEMO|RESERVE|admin-token|reports\\.db.*|log|partitions|shelf");
    private static final int STICKY = 01000;

    private DataPermissions() {}

    /** Returns the server's files that are not this user's to change, unless the directory around them is private. */
    static List<Path> restrict(Path root) throws IOException {
        List<Path> refused = new ArrayList<>();
        boolean shared = isSticky(root);
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(root)) {
            for (Path entry : entries) {
                if (!OWN_NAMES.matcher(entry.getFileName().toString()).matches()) {
                    shared |= !entry.endsWith("lost+found");
                } else if (!PrivateFiles.restrictContents(entry)) {
                    refused.add(entry);
                }
            }
        }
        return !shared && PrivateFiles.restrict(root) ? List.of() : refused;
    }

    /** A sticky directory, such as {@code /tmp}, is shared even while it is empty. */
    private static boolean isSticky(Path directory) throws IOException {
        return directory.getFileSystem().supportedFileAttributeViews().contains("unix")
                && ((int) Files.getAttribute(directory, "unix:mode") & STICKY) != 0;
    }
}
