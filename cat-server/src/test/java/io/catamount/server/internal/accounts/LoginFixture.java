package io.catamount.server.internal.accounts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a server that has no user yet. */
@SuppressWarnings("NullAway.Init")
abstract class LoginFixture {
    @TempDir
    Path data;

    TestServer server;
    Visitor root;

    @BeforeEach
    void start() {
        server = new TestServer(data, TestServer.NOW);
        root = Visitor.root(server);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    /** Stops the server. The text that is kept shows that the search would have found a secret. */
    void assertOnDisk(String kept, List<String> secrets) throws IOException {
        server.close();
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(all.indexOf(kept)).as(kept).isNotNegative();
        assertThat(secrets).noneMatch(all.toString()::contains);
    }
}
