package io.catamount.catctl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.catamount.common.time.ManualClock;
import io.catamount.server.Server;
import io.catamount.testkit.engines.Program;
import io.catamount.testkit.engines.Redis;
import io.catamount.testkit.engines.StoreServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No server starts on a store that another has replaced, unless that is asked for. */
class StaleStoreTest {
    private static final Instant NOW = Instant.parse("2026-03-10T10:30:00Z");

    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void theSourceOfEachMigrationIsRefusedUntilItIsReopened() throws IOException {
        try (Redis redis = redis()) {
            String url = redis.newUrl();
            startAndStop("old");

            assertThat(catctl("migrate", "--from", path("old"), "--to", url)).contains("totals and checksum");
            assertThatThrownBy(() -> startAndStop("old"))
                    .hasMessageContainingAll("was replaced by redis://127.0.0.1", "catctl reopen")
                    .hasMessageNotContaining("s3cret");
            assertThat(catctl("migrate", "--from", path("old"), "--to", path("new")))
                    .contains("was replaced by");
            startAndStop("old", on(url));

            assertThat(catctl("migrate", "--from", url, "--to", path("new"))).contains("totals and checksum");
            assertThatThrownBy(() -> startAndStop("old", on(url))).hasMessageContaining(path("new"));
            startAndStop("new");

            assertThat(catctl("reopen", "--from", path("old"))).contains("can be used again");
            startAndStop("old");
        }
    }

    /** As after a restore, which does not know where its backup came from. */
    @Test
    @Tag("slow")
    void aDirectoryThatHasMovedOnToASharedStoreDoesNotGoBackToItsFile() throws IOException {
        try (Redis redis = redis()) {
            startAndStop("data");
            startAndStop("data", on(redis.newUrl()));

            assertThatThrownBy(() -> startAndStop("data")).hasMessageContaining("was replaced by redis://");
        }
    }

    /** Release 0.1.0 left no mark and no probe. Its servers made the file ID when they first used a shared store. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileOfTheFirstReleaseIsStaleIfASharedStoreWasUsedAfterIt(boolean after) throws IOException {
        startAndStop("data");
        Path file = folder.resolve("data/reports.db");
        StoreServer.execute(
                "jdbc:sqlite:" + file, "DELETE FROM cat_document WHERE CAST(collection_name AS TEXT) = 'probe'");
        Files.setLastModifiedTime(file, FileTime.from(NOW));
        Files.setLastModifiedTime(
                Files.writeString(folder.resolve("data/ID"), "an-id\n"),
                FileTime.from(NOW.plusSeconds(after ? 60 : -60)));

        for (int start = 0; start < 2; start++) {
            if (after) {
                assertThatThrownBy(() -> startAndStop("data")).hasMessageContaining("was replaced by a db or redis");
            } else {
                startAndStop("data");
            }
        }
    }

    @Test
    @Tag("slow")
    void anUnsafeRedisCanBeLeftAndNotEntered() throws IOException {
        try (Redis redis = redis("--appendonly", "no")) {
            String url = redis.newUrl();
            startAndStop("old", on(url + "?persistence=unchecked"));

            assertThat(catctl("migrate", "--from", url, "--to", path("new"))).contains("totals and checksum");
            assertThat(catctl("migrate", "--from", path("new"), "--to", redis.newUrl()))
                    .contains("set appendonly to yes");
            startAndStop("new");
        }
    }

    private static Redis redis(String... options) throws IOException {
        assumeTrue(Program.areInstalled(), Program.VARIABLE + " names no folder; ./test.sh sets it");
        return new Redis(options);
    }

    private static String[] on(String url) {
        return new String[] {"--store-mode=redis", "--store-url=" + url};
    }

    private String path(String directory) {
        return folder.resolve(directory).toString();
    }

    private void startAndStop(String directory, String... flags) {
        try (Server server = new Server(
                Stream.concat(Stream.of("--data-dir=" + path(directory), "--port=0", "--http-port=0"), Stream.of(flags))
                        .toList(),
                Map.of(),
                new ManualClock(NOW.toEpochMilli()))) {
            server.start();
        }
    }

    private static String catctl(String... arguments) {
        StringWriter all = new StringWriter();
        Catctl.run(Map.of(), new PrintWriter(all), new PrintWriter(all), arguments);
        return all.toString();
    }
}
