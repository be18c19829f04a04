package io.catamount.server;

import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.alerting.internal.sender.SecretKeys;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.datadir.DataDirectory;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.backup.BackupStream;
import io.catamount.store.internal.backup.StoreCopy;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.store.internal.sql.SqlStore;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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
            assertAnswers(server, notes.path("answers"));
            assertAccountsWork(server, notes);
            try (V1Client client = V1Client.registered(server.port())) {
                assertThat(client.send(V1Client.block(1))).isEqualTo(V1Client.OK);
            }
            assertThat(server.api().state().at("/trees/duplicates").asLong())
                    .as("a block that was sent before")
                    .isOne();
        }
        assertSecretsDecrypt(folder.resolve("release/data"));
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
        // 0.1.0 had no key.
        if (Files.exists(folder.resolve("release/data/secret-key"))) {
            Files.copy(folder.resolve("release/data/secret-key"), data.resolve("secret-key"));
        }
        try (TestServer server = new TestServer(data, ReleaseFixture.ENDS)) {
            assertThat(ReleaseFixture.treesOfShop(server))
                    .isPositive()
                    .isEqualTo(notes.path("treesInBackup").asLong());
            assertAnswers(server, notes.path("answersInBackup"));
            assertAccountsWork(server, notes);
        }
        assertSecretsDecrypt(data);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"file", "postgresql", "mysql", "redis"})
    void itsReportsMergeWithNewOnesWithinAnHourInEveryStore(String kind) throws IOException {
        JsonNode notes = unpack(ReleaseFixture.RELEASES.resolve("0.1.0.zip"));
        Path data = folder.resolve("restored");
        List<String> flags =
                kind.equals("file") ? List.of() : SharedEngines.store(kind).newFlags();
        StoreLocation location;
        try (DataDirectory directory = DataDirectory.open(data, false)) {
            location = StoreLocation.of(
                    flags.isEmpty() ? "" : flags.get(1).substring("--store-url=".length()), directory.store());
        }
        try (PortableStore store = location.open()) {
            StoreCopy.copy(BackupStream.in(folder.resolve("release/backup")), store, copied -> {}, verified -> {});
            try (TestServer server = new TestServer(data, ReleaseFixture.ENDS, flags.toArray(String[]::new))) {
                assertAnswers(server, notes.path("answersInBackup"));
                long old = server.hour("shop", TestServer.TEN, "type", "URL")
                        .at("/total/count")
                        .asLong();
                String name = server.hour("shop", TestServer.TEN, "type", "URL")
                        .at("/rows/0/name")
                        .asText();
                server.deliver(
                        new Sender("shop"),
                        Call.transaction("URL", name, NOW, 1_000).with(Call.event("URL.Method", "PUT", NOW)));
                // Until the new log has been read from, the restored position makes its first tree pass for counted.
                Await.until(() -> server.hour("shop", TestServer.TEN, "type", "URL")
                                .at("/total/count")
                                .asLong()
                        > old);
                assertMethods(server, old);
                server.restartAfter(Duration.ofHours(1));
                Await.until(() -> store.unmerged("transaction").isEmpty());
                assertMethods(server, old);
            }
        }
    }

    /** By the hour, and by the minute. */
    private static void assertMethods(TestServer server, long old) {
        for (long from : List.of(TestServer.TEN, TestServer.TEN + TestServer.MINUTE)) {
            JsonNode report = server.api()
                    .report(
                            "transaction",
                            "shop",
                            from,
                            TestServer.TEN + TestServer.HOUR,
                            "type",
                            "URL",
                            "by",
                            "httpMethod");
            assertThat(TestServer.countsBy("httpMethod", report)).isEqualTo(Map.of("", old, "PUT", 1L));
            assertThat(report.at("/total/selfCount").asLong()).isOne();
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

    /** No route gives a secret out, so this reads the store that the server has left. */
    private static void assertSecretsDecrypt(Path data) throws IOException {
        try (Store store = SqlStore.inFile(data.resolve("reports.db"))) {
            JsonNode sealed = DocumentCollection.JSON
                    .readTree(store.list("senders").get("hook"))
                    .path("secrets");
            assertThat(sealed).allMatch(secret -> secret.asText().startsWith("sealed:"));
            SenderConfig hook = new SenderConfig(
                    "hook",
                    "webhook",
                    DocumentCollection.JSON.convertValue(sealed, new TypeReference<Map<String, String>>() {}));
            String key = Files.readString(data.resolve("secret-key")).strip();
            assertThat(hook.opened(new SecretKeys(List.of(key))).settings()).isEqualTo(ReleaseFixture.SECRETS);
        }
    }

    private static void assertAnswers(TestServer server, JsonNode answers) {
        assertAll(answers.propertyStream()
                .map(then -> () -> assertStillHolds(
                        then.getValue(), server.api().get("/api/v1/" + then.getKey()), then.getKey())));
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
