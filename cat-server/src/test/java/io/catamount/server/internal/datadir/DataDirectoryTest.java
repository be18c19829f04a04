package io.catamount.server.internal.datadir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class DataDirectoryTest {
    @TempDir
    Path folder;

    @Test
    void aNewDirectoryIsPrivate() throws IOException {
        DataDirectory.open(folder.resolve("new/data"), false).close();

        assertThat(modeOf("new/data")).isEqualTo("rwx------");
    }

    @Test
    void anExistingDirectoryIsMadePrivateWithTheLogThatItLinksTo() throws IOException {
        open(Files.createDirectories(folder.resolve("data/lost+found")).getParent());
        open(Files.createFile(folder.resolve("data/reports.db")));
        Files.createSymbolicLink(folder.resolve("data/log"), open(Files.createDirectory(folder.resolve("disk2"))));

        DataDirectory.open(folder.resolve("data"), false).close();

        assertThat(modeOf("data")).isEqualTo("rwx------");
        assertThat(modeOf("data/reports.db")).isEqualTo("rw-------");
        assertThat(modeOf("disk2")).isEqualTo("rwx------");
    }

    @Test
    void inADirectoryThatOthersUseOnlyTheServersFilesAreMadePrivate() throws IOException {
        open(folder);
        open(Files.createFile(folder.resolve("notes.txt")));
        open(Files.createFile(folder.resolve("reports.db-wal")));
        open(Files.createDirectory(folder.resolve("log")));

        DataDirectory.open(folder, false).close();

        assertThat(modeOf("")).isEqualTo("rwxrwxr-x");
        assertThat(modeOf("notes.txt")).isEqualTo("rw-rw-r--");
        assertThat(modeOf("reports.db-wal")).isEqualTo("rw-------");
        assertThat(modeOf("log")).isEqualTo("rwx------");
    }

    /** As Kubernetes leaves a volume with an fsGroup. */
    private static Path open(Path path) throws IOException {
        return Files.setPosixFilePermissions(
                path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwxrwxr-x" : "rw-rw-r--"));
    }

    private String modeOf(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(name)));
    }
}
