package io.catamount.server.internal.datadir;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.StartupException;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoModeTest {
    @TempDir
    Path data;

    @Test
    void theLinkSignsInAsAnAdministratorForAsLongAsTheServerRuns() {
        try (TestServer demo = new TestServer(data, NOW, "--demo")) {
            Visitor visitor = new Visitor(demo);
            JsonNode before = visitor.get("/session").json();
            assertThat(List.of(
                            before.path("demo").asBoolean(),
                            before.path("needsSetup").asBoolean()))
                    .containsExactly(true, false);
            assertThat(demo.signInLink().orElseThrow())
                    .startsWith("http://127.0.0.1:" + demo.httpPort() + "/#/enter?code=");
            String code = demo.code();
            visitor.post("/session", "code", "wrong").expect(403, "not valid");
            visitor.post("/setup", "code", code, "name", "eve", "password", Visitor.PASSWORD)
                    .expect(409);

            assertEnters(visitor, code);
            new Visitor(demo).signIn("demo", "").expect(401);
            Visitor ana = Visitor.user(demo, "ana", "admin");
            ana.put("/api/v1/users/demo", "role", "viewer").expect(200);
            assertEnters(visitor, code);
            ana.delete("/api/v1/users/demo").expect(204);
            demo.clock.advance(Duration.ofDays(40));
            assertEnters(visitor, code);

            demo.restartAfter(Duration.ZERO);
            visitor.post("/session", "code", code).expect(403);
            assertEnters(visitor, demo.code());
            assertThat(visitor.cookies).as("cookies do not pile up").hasSize(2);
        }
    }

    private static void assertEnters(Visitor visitor, String code) {
        assertThat(visitor.post("/session", "code", code).expect(200).json().path("user"))
                .hasToString("{\"name\":\"demo\",\"role\":\"admin\",\"allServices\":true,\"local\":true}");
        visitor.get("/api/v1/users").expect(200);
    }

    @Test
    void eachStartIsEmptyAndFollowsNoLink(@TempDir Path elsewhere) throws IOException {
        Path precious = Files.writeString(elsewhere.resolve("precious"), "kept");
        try (TestServer demo = new TestServer(data, NOW, "--demo")) {
            demo.deliver(new Sender("shop"), transaction("URL", "/", NOW, 1));
            Files.createSymbolicLink(data.resolve("link"), elsewhere);

            demo.restartAfter(Duration.ZERO);

            assertThat(demo.api().state().at("/trees/received").asLong()).isZero();
            assertThat(demo.api().get("/api/v1/domains").path("domains")).isEmpty();
        }
        assertThat(data.resolve("link")).doesNotExist();
        assertThat(precious).hasContent("kept");
    }

    @Test
    void aSecondDemoDoesNotClearTheFirst() throws IOException {
        try (TestServer first = new TestServer(data, NOW, "--demo")) {
            Path witness = Files.createFile(data.resolve("witness"));
            assertThatThrownBy(() -> new TestServer(data, NOW, "--demo")).hasMessageContaining("another server");
            assertThat(witness).exists();
            assertThat(Visitor.root(first).readStatus()).isEqualTo(200);
        }
    }

    @Test
    void aRealServerRefusesADemosData() throws IOException {
        new TestServer(data, NOW, "--demo").close();
        assertRefusedUntouched("holds demo data");
    }

    @Test
    void aDemoRefusesRealData() throws IOException {
        new TestServer(data, NOW).close();
        assertRefusedUntouched("holds data that is not the demo's", "--demo");
    }

    @Test
    void aDemoRefusesSomebodysOwnFilesWhateverTheirNames() throws IOException {
        Files.writeString(data.resolve("DEMO"), "notes for a talk");
        assertRefusedUntouched("holds data that is not the demo's", "--demo");
    }

    private void assertRefusedUntouched(String reason, String... flags) throws IOException {
        List<String> before = listing();
        assertThatThrownBy(() -> new TestServer(data, NOW, flags))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(data + " " + reason);
        assertThat(listing()).isEqualTo(before);
    }

    private List<String> listing() throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.sorted()
                    .map(file -> file + " " + file.toFile().length() + " "
                            + file.toFile().lastModified())
                    .toList();
        }
    }
}
