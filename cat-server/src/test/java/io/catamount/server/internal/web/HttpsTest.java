package io.catamount.server.internal.web;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.Visitor.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import io.catamount.server.Server;
import io.catamount.server.StartupException;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.testkit.Certificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
    private static Certificates.Pem pem;

    @TempDir
    Path data;

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        pem = Certificates.makePem(folder, "ip:127.0.0.1");
    }

    @Test
    void theConsoleAndTheApiMoveAndThePlainPortKeepsTheRouterAndTheHealthChecks() throws IOException {
        try (TestServer server = new TestServer(data, NOW, withCertificate(0))) {
            int port = server.httpsPort().orElseThrow();
            Visitor ana = new Visitor(() -> "https://127.0.0.1:" + port, Visitor.trusting(pem.chain()));
            assertThat(server.signInLink().orElseThrow()).startsWith("https://127.0.0.1:" + port + "/#/setup?code=");

            assertThat(ana.post("/setup", "code", server.code(), "name", "ana", "password", PASSWORD)
                            .expect(200)
                            .header("Set-Cookie"))
                    .endsWith("; Secure");
            assertThat(ana.readStatus()).isEqualTo(200);
            ana.get("/").expect(200);

            Visitor plain = Visitor.root(server).header("X-Forwarded-Proto", "https");
            for (String path : List.of("/healthz", "/readyz", "/cat/s/router")) {
                plain.get(path).expect(200);
            }
            for (String path : List.of("/", "/session", "/metrics", "/api/v1/state", "/healthz/../api/v1/state")) {
                plain.get(path).expect(403, "https and port " + port);
            }
            plain.signIn("ana", PASSWORD).expect(403, "https");
        }
    }

    @Test
    void aPortThatCannotBeHadIsOneClearLineAndNothingIsTouched() throws IOException {
        assertThatThrownBy(() -> new TestServer(data, NOW, "--https-port=0"))
                .isInstanceOf(StartupException.class)
                .hasMessage("https-port needs tls-cert and tls-key");
        int port;
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = taken.getLocalPort();
            assertThatThrownBy(() -> new TestServer(data, NOW, withCertificate(port)))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining(":" + port + " (--https-port)");
        }
        Map<String, String> onePort =
                Map.of("CAT_DATA_DIR", data.toString(), "CAT_PORT", "0", "CAT_HTTP_PORT", "" + port);
        try (Server server = new Server(List.of(withCertificate(port)), onePort, new ManualClock(NOW))) {
            assertThatThrownBy(server::start).hasMessageEndingWith("(--https-port): it is the HTTP port");
        }
        assertThat(data).isEmptyDirectory();
    }

    private static String[] withCertificate(int port) {
        return new String[] {"--https-port=" + port, "--tls-cert=" + pem.chain(), "--tls-key=" + pem.key()};
    }
}
