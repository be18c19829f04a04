package io.catamount.consumer.internal.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskRecoveryTest {
    @TempDir
    Path log;

    @Test
    void indexesGoFirstAndTheNewerHalfOfTheLogNever() throws IOException {
        List<Path> kept = List.of(file("kept/", 1, "log"));
        List<Path> segments = new ArrayList<>();
        for (int offset = 2; offset <= 6; offset++) {
            segments.add(file("", offset, "log"));
        }
        Path index = file("", 5, "idx");

        FullDiskRecovery.makeRoom(log, () -> Files.exists(index));
        assertThat(index).doesNotExist();
        assertThat(kept).allMatch(Files::exists);
        assertThat(segments).allMatch(Files::exists);

        FullDiskRecovery.makeRoom(log, () -> true);
        assertThat(kept).noneMatch(Files::exists);
        assertThat(segments).filteredOn(Files::exists).isEqualTo(segments.subList(2, 5));
    }

    private Path file(String folder, int offset, String suffix) throws IOException {
        Files.createDirectories(log.resolve(folder));
        return Files.createFile(log.resolve(String.format(Locale.ROOT, "%s%020d.%s", folder, offset, suffix)));
    }
}
