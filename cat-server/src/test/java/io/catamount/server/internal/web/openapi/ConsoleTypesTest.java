package io.catamount.server.internal.web.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console is built before the server, so the types that it gets from the server's records are committed. */
class ConsoleTypesTest {
    private static final Path FILE = Path.of("../cat-console/src/main/console/api/generated.d.ts");
    private static final String COMMAND = "./mvnw test -pl cat-server -am -Dtest=ConsoleTypesTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dcatamount.rewrite=true";

    @Test
    void theCommittedTypesAreThoseOfTheDocument(@TempDir Path data) throws IOException {
        String types;
        try (TestServer server = new TestServer(data, TestServer.NOW)) {
            types = "// Generated from the server's routes and records. Do not edit. To write it again:\n// " + COMMAND
                    + "\n\n" + new TypeScriptWriter(server.api().get("/api/v1/openapi.json")).write();
        }
        if (Boolean.getBoolean("catamount.rewrite")) {
            Files.writeString(FILE, types);
        }

        assertThat(Files.readAllLines(FILE))
                .as("%s is stale. Run %s", FILE, COMMAND)
                .containsExactlyElementsOf(types.lines().toList());
    }
}
