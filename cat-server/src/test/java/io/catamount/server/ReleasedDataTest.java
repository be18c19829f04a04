package io.catamount.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.backup.BackupStream;
import io.catamount.store.internal.backup.StoreCopy;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.store.internal.location.StoreLocation;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored must open, whole, in this one. {@link ReleaseFixture} wrote the archives. */
class ReleasedDataTest {
    @TempDir
    Path folder;

    static List<Path> releases() throws IOException {
        try (Stream<Path> archives = Files.list(ReleaseFixture.RELEASES)) {
            return archives.filter(file -> file.toString().endsWith(".zip")).toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aDataDirectoryGivesTheAnswersThatItGaveThen(Path archive) throws IOException {
        JsonNode notes = unpack(archive);
        try (TestServer server = new TestServer(folder.resolve("release/data"), ReleaseFixture.ENDS)) {
            assertThat(notes.path("answers")).hasSizeGreaterThan(20);
            notes.path("answers")
                    .forEachEntry((question, then) ->
                            assertStillHolds(then, server.api().get("/api/v1/" + question), question));
            assertAccountsWork(server, notes);
            try (V1Client client = V1Client.registered(server.port())) {
                assertThat(client.send(V1Client.block(1))).isEqualTo(V1Client.OK);
            }
            assertThat(server.api().state().at("/trees/duplicates").asLong())
                    .as("a block that was sent before")
                    .isOne();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aBackupIsRestored(Path archive) throws IOException {
        JsonNode notes = unpack(archive);
        Path data = folder.resolve("restored");
        try (DataDirectory directory = DataDirectory.open(data, false);
                PortableStore store = new StoreLocation("file", "", directory.store()).open()) {
            StoreCopy.copy(BackupStream.in(folder.resolve("release/backup")), store, copied -> {}, verified -> {});
        }
        try (TestServer server = new TestServer(data, ReleaseFixture.ENDS)) {
            assertThat(ReleaseFixture.treesOfShop(server))
                    .isPositive()
                    .isEqualTo(notes.path("treesInBackup").asLong());
            assertAccountsWork(server, notes);
        }
    }

    private JsonNode unpack(Path archive) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            ReleaseFixture.copy(zip.getPath("/"), folder.resolve("release"));
        }
        return DocumentCollection.JSON.readTree(
                folder.resolve("release/notes.json").toFile());
    }

    private static void assertAccountsWork(TestServer server, JsonNode notes) {
        assertThat(Visitor.signedIn(server, "李").readStatus()).isEqualTo(200);
        assertThat(Visitor.withToken(server, notes.path("token").asText()).readStatus())
                .isEqualTo(200);
    }

    /** A later release may add fields. */
    private static void assertStillHolds(JsonNode then, JsonNode now, String where) {
        if (then.isObject()) {
            then.forEachEntry((field, value) -> assertStillHolds(value, now.path(field), where + " " + field));
        } else if (then.isArray()) {
            assertThat(now).as(where).hasSize(then.size());
            for (int item = 0; item < then.size(); item++) {
                assertStillHolds(then.get(item), now.get(item), where + " " + item);
            }
        } else {
            assertThat(now.toString()).as(where).isEqualTo(then.toString());
        }
    }
}
