package io.catamount.catctl;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import io.catamount.server.Server;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandTest {
    private static final long NOW = Instant.parse("2026-03-10T10:30:00Z").toEpochMilli();

    @TempDir
    Path data;

    private final StringWriter out = new StringWriter();

    private int verify() {
        return Catctl.run(
                Map.of(), new PrintWriter(out), new PrintWriter(out), "verify", "--data-dir", data.toString());
    }

    private Server start() {
        Server server = new Server(
                List.of("--data-dir=" + data, "--port=0", "--http-port=0"),
                Map.of("CAT_ADMIN_TOKEN", "token"),
                new ManualClock(NOW));
        server.start();
        new Api(server.httpPort(), "token").awaitReady();
        return server;
    }

    private void flipTheMiddleOf(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(data.resolve("log"))) {
            Path file = files.filter(one -> one.toString().endsWith(suffix))
                    .sorted()
                    .findFirst()
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length / 2] ^= 1;
            Files.write(file, bytes);
        }
    }

    @Test
    void flippedBytesCostOneBlockAndAreNamedHereAndInAnswers() throws IOException {
        Sender shop = new Sender("shop");
        List<String> ids = new ArrayList<>();
        try (Server server = start()) {
            for (int block = 1; block <= 5; block++) {
                Wire.send(server.port(), List.of(shop.binary(Call.transaction("URL", "/", NOW, 1_000))));
                ids.add(shop.lastId());
                new Api(server.httpPort(), "token").awaitSettled(block);
            }
            assertThat(verify()).as("%s", out).isZero();
        }
        flipTheMiddleOf(".log");
        flipTheMiddleOf(".idx");

        assertThat(verify()).isEqualTo(1);
        assertThat(out.toString())
                .contains(
                        "Read 5 traces",
                        "1 traces, received soon after 2026-03-10T10:30:00Z, are lost",
                        ".idx is damaged",
                        "Read 4 traces",
                        "in 2 places");
        try (Server server = start()) {
            Api api = new Api(server.httpPort(), "token");
            assertThat(ids).filteredOn(id -> api.trace(id).status() == 200).hasSize(4);
            assertThat(Api.reasons(api.get("/api/v1/traces?domain=shop"))).containsExactly("damagedLog");
            assertThat(api.report("transaction", "shop", NOW, NOW + 60_000)
                            .at("/total/count")
                            .asLong())
                    .isEqualTo(5);
        }
    }
}
