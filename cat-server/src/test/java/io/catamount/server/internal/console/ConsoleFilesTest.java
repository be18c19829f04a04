package io.catamount.server.internal.console;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a browser is sent: files, protective headers and compression. */
class ConsoleFilesTest {
    private static final String REPORT = "/api/v1/reports/transaction?domain=shop&type=URL";
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW);
        server.deliver(
                new Sender("shop"),
                IntStream.range(0, 100)
                        .mapToObj(i -> transaction("URL", "page" + i, NOW, 1_000))
                        .toArray(Call[]::new));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({"/,index.html,text/html; charset=utf-8", "/console/icon.svg,icon.svg,image/svg+xml"})
    void aFileComesPlainOrZippedAndIsNotSentTwice(String path, String name, String type) throws IOException {
        Visitor browser = new Visitor(server);
        Visitor.Answer plain = browser.get(path).expect(200);
        Visitor.Answer zipped = browser.header("Accept-Encoding", "gzip, br").get(path);

        try (InputStream file = requireNonNull(getClass().getResourceAsStream("/console/" + name))) {
            assertThat(new String(file.readAllBytes(), UTF_8))
                    .isEqualTo(plain.body())
                    .isEqualTo(zipped.body());
        }
        assertThat(plain.header("Content-Type")).isEqualTo(type);
        assertThat(plain.header("Content-Encoding")).isEmpty();
        assertThat(zipped.header("Content-Encoding")).isEqualTo("gzip");
        assertThat(zipped.header("Cache-Control")).isEqualTo("no-cache");
        assertThat(zipped.header("Vary")).isEqualTo("Accept-Encoding");
        assertThat(browser.header("If-None-Match", plain.header("ETag"))
                        .get(path)
                        .expect(304)
                        .body())
                .isEmpty();
        browser.header("If-None-Match", "W/\"older\"").get(path).expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing.js", "..%2Flogback.xml", "..%2Fconsole%2Findex.html", "..%5Cindex.html", "%00.js"})
    void onlyTheConsolesOwnFilesAreServed(String name) {
        new Visitor(server).get("/console/" + name).expect(404, "no file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/console/icon.svg", "/session", "/metrics", REPORT + "&format=csv", "/api/nothing"})
    void everyAnswerHasTheProtectiveHeaders(String path) {
        for (Visitor visitor : new Visitor[] {new Visitor(server), Visitor.root(server)}) {
            Visitor.Answer answer = visitor.get(path);
            assertThat(answer.header("Content-Security-Policy"))
                    .isEqualTo("default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                            + " connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'");
            assertThat(answer.header("X-Content-Type-Options")).isEqualTo("nosniff");
            assertThat(answer.header("Referrer-Policy")).isEqualTo("no-referrer");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gzip                    | gzip
            br, GZIP;q=0.5, deflate | gzip
            gzip;q=0                | ''
            gzip; q=0.000, br       | ''
            identity                | ''
            """)
    void aLargeAnswerIsZippedForThoseWhoAcceptIt(String accepted, String encoding) {
        for (String path : new String[] {REPORT, REPORT + "&format=csv"}) {
            Visitor.Answer answer =
                    Visitor.root(server).header("Accept-Encoding", accepted).get(path);
            assertThat(answer.header("Content-Encoding")).isEqualTo(encoding);
            assertThat(answer.body())
                    .contains("page99")
                    .isEqualTo(Visitor.root(server).get(path).body());
        }
    }

    @Test
    void theRouterStaysPlainAndCatsModelIsZippedOnce() {
        Visitor eager = Visitor.root(server).header("Accept-Encoding", "gzip");
        Visitor.Answer router = eager.get("/cat/s/router?op=json");
        assertThat(router.headers().map()).containsOnlyKeys("content-type", "content-length", "connection");
        assertThat(eager.get("/cat/r/model/transaction/shop/CURRENT?type=URL").body())
                .startsWith("<?xml");
    }
}
