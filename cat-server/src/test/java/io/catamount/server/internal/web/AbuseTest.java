package io.catamount.server.internal.web;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that would tie the server up, while others go on sending. */
class AbuseTest {
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterEach
    void intakeHasGoneOn() throws IOException {
        try (TestServer running = server) {
            Otlp.export(running, "shop", Otlp.url(1, 1, 0, "/"));
            running.deliver(new Sender("shop"), Call.transaction("URL", "/", NOW, 1_000));
            assertThat(running.count("shop", TEN)).isEqualTo(2);
        }
    }

    @Test
    void anExporterThatTricklesItsBodyLosesItsPlace() throws IOException {
        try (Socket slow = new Socket(InetAddress.getLoopbackAddress(), server.httpPort())) {
            slow.getOutputStream()
                    .write(
                            "POST /v1/traces HTTP/1.1\r\nHost: a\r\nContent-Type: application/x-protobuf\r\nContent-Length: 9999999\r\n\r\n"
                                    .getBytes(UTF_8));
            Await.until(() -> {
                server.clock.advance(Duration.ofSeconds(5));
                try {
                    slow.getOutputStream().write(0);
                    return slow.getInputStream().available() > 0;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            assertThat(new BufferedReader(new InputStreamReader(slow.getInputStream(), UTF_8)).readLine())
                    .contains("503");
        }
    }

    @Test
    void aGzipBombIsRefusedAtTheLimitOnItsContent() throws IOException {
        ByteArrayOutputStream bomb = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bomb)) {
            out.write(new byte[16 << 20]);
        }
        // Members of gzip can follow each other, and these make 8 GB.
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        IntStream.range(0, 500).forEach(copy -> body.writeBytes(bomb.toByteArray()));

        assertThat(Otlp.post(server.httpPort(), "traces", Otlp.PROTOBUF, body.toByteArray(), "Content-Encoding", "gzip")
                        .statusCode())
                .isEqualTo(413);
    }

    @Test
    void connectionsThatNeverFinishARequestOrReadAnAnswerKeepNobodyOut() throws IOException {
        List<Wire> idlers = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            idlers.add(new Wire(server.httpPort()));
            idlers.get(i)
                    .write(("GET " + (i < 5 ? "/api/v1/openapi.json" : "/console/main.js")
                                    + " HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer " + TestServer.TOKEN
                                    + (i % 2 == 0 ? "\r\n\r\n" : ""))
                            .getBytes(UTF_8));
        }
        assertThat(server.api().get("/api/v1/domains").path("domains")).isEmpty();
        for (Wire idler : idlers) {
            idler.close();
        }
    }

    @Test
    void aQueryThatWouldCostTooMuchIsRefusedBeforeItRuns() {
        assertThat(List.of(
                        "reports/transaction?domain=shop&from=0&to=1773140000000&step=minute",
                        "live?domain=shop&seconds=86400",
                        "traces?domain=shop&limit=1000000",
                        "back-test?days=3650&rule=%7B%7D"))
                .allSatisfy(query -> assertThat(
                                server.api().call("/api/v1/" + query).status())
                        .isEqualTo(400));
    }
}
