package io.catamount.consumer.internal.disk;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps files from the machine's other users. */
public final class PrivateFiles {
    private static final Logger LOG = LoggerFactory.getLogger(PrivateFiles.class);
    private static final Set<PosixFilePermission> OF_OWNER = Set.copyOf(PosixFilePermissions.fromString("rwx------"));

    private PrivateFiles() {}

    /** Leaves a file or directory to its owner alone. False if this user may not; true if it is missing, or has no modes. */
    public static boolean restrict(Path path) {
        try {
            Set<PosixFilePermission> mode = Files.getPosixFilePermissions(path);
            if (mode.retainAll(OF_OWNER)) {
                Files.setPosixFilePermissions(path, mode);
            }
            return true;
        } catch (NoSuchFileException | UnsupportedOperationException e) {
            return true;
        } catch (IOException e) {
            LOG.debug("{} cannot be made private", path, e);
            return false;
        }
    }

    /** Restricts a path or else, as with a volume that root owns, all that is in it. False if some file stays as it was. */
    public static boolean restrictContents(Path path) throws IOException {
        if (restrict(path)) {
            return true;
        }
        if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        boolean all = true;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                all &= Files.isSymbolicLink(entry) || restrictContents(entry);
            }
        }
        return all;
    }
}
