package io.catamount.server;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerLifecycleTest {
    @TempDir
    Path folder;

    @Test
    void closingTwiceLeavesNoThreadOrPort() throws IOException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        TestServer server = new TestServer(folder, NOW);
        List<Integer> ports = List.of(server.port(), server.httpPort());
        try (server) {
            server.deliver(new Sender("shop"), transaction("URL", "/", NOW, 1));
            server.exchange("GET /cat/s/router HTTP/1.0\r\n\r\n");
            server.count("shop", TestServer.TEN);
            assertThat(threadsSince(before)).isNotEmpty();
        }
        server.close();

        Await.until(() -> threadsSince(before), List::isEmpty);
        for (int port : ports) {
            assertThatCode(() -> new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close())
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void aBadSettingIsRefusedBeforeTheStart() {
        assertThatThrownBy(() -> server(List.of("--port=http")))
                .isInstanceOf(StartupException.class)
                .hasMessageStartingWith("--port must be");
    }

    @Test
    void closingBeforeTheStartTouchesNothing() {
        Server server = server(TestServer.arguments(folder));
        server.close();

        assertThatThrownBy(server::start).isInstanceOf(IllegalStateException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"--port,--http-port", "--http-port,--port"})
    void aTakenPortIsNamedAndNothingIsLeft(String flag, String other) throws IOException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Server server =
                        server(List.of("--data-dir=" + folder, flag + "=" + taken.getLocalPort(), other + "=0"))) {
            assertThatThrownBy(server::start)
                    .isInstanceOf(StartupException.class)
                    .hasMessageContainingAll(flag, ":" + taken.getLocalPort());
            Await.until(() -> threadsSince(before), List::isEmpty);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSecondServerOnOneDirectoryIsRefusedAndTheFirstGoesOn() throws IOException {
        try (TestServer first = new TestServer(folder, NOW);
                Server second = server(TestServer.arguments(folder))) {
            assertThatThrownBy(second::start)
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("another server");
            assertThat(first.deliver(new Sender("shop"), transaction("URL", "/", NOW, 1))
                            .path("counted")
                            .asLong())
                    .isEqualTo(1);
        }
    }

    @Test
    void aDirectoryOfANewerFormatIsRefusedUntouched() throws IOException {
        Path format = Files.writeString(folder.resolve("FORMAT"), "catamount 99\n");
        try (Server server = server(TestServer.arguments(folder))) {
            assertThatThrownBy(server::start)
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("format 99");
        }
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).containsExactly(format);
        }
    }

    @Test
    void theFirstStartMakesATokenThatLaterStartsKeep() throws IOException {
        String token = null;
        for (int run = 0; run < 2; run++) {
            try (Server server = server(TestServer.arguments(folder))) {
                server.start();
                token = run == 0
                        ? Files.readString(folder.resolve("admin-token")).strip()
                        : token;
                assertThat(new Api(server.httpPort(), token)
                                .call("/api/v1/state")
                                .status())
                        .isEqualTo(200);
                assertThat(new Api(server.httpPort(), "").call("/api/v1/state").status())
                        .isEqualTo(401);
            }
        }
    }

    private static Server server(List<String> arguments) {
        return new Server(arguments, Map.of(), new ManualClock(NOW));
    }

    /** The test's own HTTP client and the JDK's shared pools are not the server's. */
    private static List<String> threadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> !name.matches("(HttpClient|ForkJoinPool|CompletableFuture|junit).*"))
                .toList();
    }
}
