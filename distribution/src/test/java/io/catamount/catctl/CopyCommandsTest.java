package io.catamount.catctl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.time.ManualClock;
import io.catamount.server.Server;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.Postgres;
import io.catamount.testkit.engines.Program;
import io.catamount.testkit.engines.Redis;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store goes through a backup and every mode, and a server on it must then answer as the first did. */
class CopyCommandsTest {
    private static final long NOW = Instant.parse("2026-03-10T10:30:00Z").toEpochMilli();
    private static final String TOKEN = "test-token";
    private static final List<String> QUESTIONS = List.of(
            "reports/transaction?domain=商店&type=URL&detail=true",
            "reports/event?domain=商店",
            "domains",
            "rules",
            "users",
            "senders",
            "limits?domain=商店");

    @TempDir
    Path folder;

    private record Outcome(int status, String out, String err) {}

    private static Outcome catctl(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        return new Outcome(
                Catctl.run(Map.of("CAT_ADMIN_TOKEN", TOKEN), new PrintWriter(out), new PrintWriter(err), arguments),
                out.toString(),
                err.toString());
    }

    private Server start(String directory, String... flags) {
        Server server = new Server(
                Stream.concat(
                                Stream.of(
                                        "--data-dir=" + folder.resolve(directory),
                                        "--port=0",
                                        "--http-port=0",
                                        "--public-url=http://monitor.example"),
                                Stream.of(flags))
                        .toList(),
                Map.of("CAT_ADMIN_TOKEN", TOKEN, "CAT_SECRET_KEY", "k".repeat(32)),
                new ManualClock(NOW));
        server.start();
        api(server).awaitReady();
        return server;
    }

    private static Api api(Server server) {
        return new Api(server.httpPort(), TOKEN);
    }

    private static List<JsonNode> answers(Server server) {
        return QUESTIONS.stream()
                .map(question -> api(server).get("/api/v1/" + question.replace("商店", Api.escape("商店"))))
                .toList();
    }

    private static Outcome backUp(Server server, Path file) {
        return catctl("backup", file.toString(), "--url", "http://127.0.0.1:" + server.httpPort());
    }

    private Server startWithData() throws IOException {
        Server server = start("source");
        Sender shop = new Sender("商店");
        Wire.send(
                server.port(),
                IntStream.range(0, 2_000)
                        .mapToObj(i -> shop.binary(
                                Call.transaction("URL", "/page" + (char) ('a' + i % 20), NOW - i * 1_000L, i)
                                        .with(Call.event("Cache", "miss", NOW - i * 1_000L))))
                        .toList());
        Api api = api(server);
        api.awaitSettled(2_000);
        assertThat(
                        List.of(
                                api.call(
                                        "POST",
                                        "/api/v1/users",
                                        "{\"name\":\"ana\",\"role\":\"admin\",\"password\":\"correct horse\"}"),
                                api.call(
                                        "PUT",
                                        "/api/v1/rules/quiet",
                                        "{\"name\":\"quiet\",\"source\":\"requests\",\"conditions\":[{\"measure\":\"count\",\"atMost\":0}]}"),
                                api.call(
                                        "PUT",
                                        "/api/v1/senders/hook",
                                        "{\"type\":\"webhook\",\"settings\":{\"url\":\"http://127.0.0.1:9/\",\"secret\":\"s3cret\"}}")))
                .allMatch(reply -> reply.status() < 300);
        return server;
    }

    @Test
    @Tag("slow")
    void aBackupOfARunningServerAndEachMigrationGiveTheSameReportsRulesAndUsers() throws IOException {
        assumeTrue(Program.areInstalled(), Program.VARIABLE + " names no folder; ./test.sh sets it");
        Path file = folder.resolve("my backup");
        List<JsonNode> expected;
        try (Server source = startWithData()) {
            assertThat(backUp(source, file).out()).startsWith("Saved and checked");
            expected = answers(source);
            assertThat(expected.get(0).at("/total/count").asLong()).isEqualTo(2_000);
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        try (Postgres postgres = new Postgres();
                Redis redis = new Redis()) {
            String database = postgres.newUrl();
            String keys = redis.newUrl();
            assertThat(catctl("restore", file.toString(), "--to", database).out())
                    .contains("totals and checksum")
                    .doesNotContain("s3cret");
            try (Server restored = start("db", "--store-mode=db", "--store-url=" + database)) {
                assertThat(answers(restored)).isEqualTo(expected);
                assertThat(catctl("migrate", "--from", database, "--to", keys).err())
                        .contains("a server is running");
            }
            assertThat(catctl("migrate", "--from", database, "--to", keys).status())
                    .isZero();
            try (Server migrated = start("redis", "--store-mode=redis", "--store-url=" + keys)) {
                assertThat(answers(migrated)).isEqualTo(expected);
            }
            assertThat(catctl(
                                    "migrate",
                                    "--from",
                                    keys,
                                    "--to",
                                    folder.resolve("back").toString())
                            .status())
                    .isZero();
        }
        try (Server back = start("back")) {
            assertThat(answers(back)).isEqualTo(expected);
        }
    }

    @Test
    void whatCannotBeCopiedIsNamedAndLeavesTheTargetAlone() throws IOException {
        Path file = folder.resolve("backup");
        String source = folder.resolve("source").toString();
        String target = folder.resolve("target").toString();
        try (Server server = startWithData()) {
            assertThat(backUp(server, folder.resolve("no/such")).err()).contains("a folder that exists");
            assertThat(backUp(server, file).status()).isZero();
            assertThat(catctl("migrate", "--from", source, "--to", target).err())
                    .contains("another server is using");
        }
        assertThat(catctl("restore", file.toString(), "--to", source).err()).contains("used by a server already");
        assertThat(catctl("migrate", "--from", target, "--to", source).err()).contains("is no data directory");

        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(1);
        for (int attempt = 0; attempt < 30; attempt++) {
            int place = random.nextInt(14, whole.length);
            byte[] bad = Arrays.copyOf(whole, attempt % 2 == 0 ? place : whole.length);
            bad[place - 1] ^= (byte) (attempt % 2);
            Files.write(file, bad);
            assertThat(catctl("restore", file.toString(), "--to", target).err())
                    .as("at %d", place)
                    .contains("damaged or cut short");
        }
        assertThat(catctl("restore", Files.writeString(file, "notes").toString(), "--to", target)
                        .err())
                .contains("is not a Catamount backup");
        assertThat(Path.of(target)).doesNotExist();
    }
}
