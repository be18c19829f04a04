package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.ManualClock;
import io.catamount.consumer.store.Store;
import io.catamount.server.TestServer;
import io.catamount.server.internal.outages.IntakeOutageDetector;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.store.internal.sql.SqlStore;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A report owns up to the trees that the server knows it may have missed. */
class MissingTreesTest {
    @TempDir
    Path data;

    @Test
    void aRefusedTreeMarksItsOwnMinuteAndNoOther() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--max-frame=1KB")) {
            long then = NOW - 20 * MINUTE;
            Call large = Call.transaction("Job", "import", then, 1).data("x".repeat(2_000));
            server.deliver(new Sender("shop"), Call.transaction("URL", "/", NOW, 1), large);
            assertThat(reasons(server, then)).containsExactly("refused");
            assertThat(reasons(server, NOW)).isEmpty();
        }
    }

    @Test
    void aLongStopIsMarkedAndAQuickRestartIsNot() {
        try (TestServer server = new TestServer(data, NOW)) {
            server.restartAfter(Duration.ofSeconds(10));
            assertThat(reasons(server, NOW)).isEmpty();
            server.restartAfter(Duration.ofMinutes(10));
            server.restartAfter(Duration.ZERO);
            assertThat(reasons(server, NOW + 5 * MINUTE)).containsExactly("notReceiving");
            assertThat(reasons(server, NOW + 11 * MINUTE)).isEmpty();
        }
    }

    @Test
    void turningAClientAwayIsMarked() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--max-connections=1");
                Wire first = new Wire(server.port());
                Wire second = new Wire(server.port())) {
            assertThat(second.readUntilClosed()).isEmpty();
            Await.until(() -> reasons(server, NOW), List.of("notReceiving")::equals);
        }
    }

    @Test
    void aLongStallOfTheDiskIsMarkedAndRemembered() throws IOException {
        ManualClock clock = new ManualClock(NOW);
        try (Store store = SqlStore.inFile(data.resolve("store.db"))) {
            OutageHistory outages = new OutageHistory(store, 0);
            IntakeOutageDetector watch = new IntakeOutageDetector(outages, OutageHistory.Kind.DISK, clock);
            for (int seconds = 20; seconds <= 120; seconds += 20) {
                clock.advance(Duration.ofSeconds(20));
                watch.observe(false, 0);
                assertThat(outages.caveats("transaction", "shop", TEN, TEN + HOUR))
                        .hasSize(seconds > 30 ? 1 : 0);
            }
            watch.observe(true, 0);
            assertThat(new OutageHistory(store, 0).all())
                    .containsExactly(new OutageHistory.Outage(OutageHistory.Kind.DISK, NOW, NOW + 2 * MINUTE));
        }
    }

    private static List<String> reasons(TestServer server, long minute) {
        return Api.reasons(server.api().report("transaction", "shop", minute, minute + MINUTE));
    }

    @Test
    void aSearchOwnsUpToRefusalsAndStopsAsAReportDoes() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--max-frame=1KB")) {
            server.deliver(
                    new Sender("shop"),
                    Call.transaction("URL", "/", NOW, 1),
                    Call.transaction("Job", "import", NOW, 1).data("x".repeat(2_000)));
            assertThat(Api.reasons(server.api().get("/api/v1/traces?domain=shop")))
                    .containsExactly("refused");
            assertThat(Api.reasons(server.api().get("/api/v1/traces?domain=other")))
                    .isEmpty();

            server.restartAfter(Duration.ofMinutes(10));

            assertThat(Api.reasons(server.api().get("/api/v1/traces?domain=other")))
                    .containsExactly("notReceiving");
        }
    }

    @Test
    void aRefusedTreeMarksThePeersThatCountItsDomainsCalls() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--max-frame=1KB")) {
            server.deliver(new Sender("shop"), callTo("stock"), callTo("stock").data("x".repeat(2_000)));
            server.deliver(new Sender("mail"), callTo("shop"), callTo("relay"));

            assertThat(reasons(server, "cross", "stock")).containsExactly("refused");
            assertThat(reasons(server, "dependency", "stock")).containsExactly("refused");
            assertThat(reasons(server, "cross", "mail")).containsExactly("refused");
            assertThat(reasons(server, "dependency", "mail")).isEmpty();
            assertThat(reasons(server, "cross", "relay")).isEmpty();
        }
    }

    private static Call callTo(String callee) {
        return Call.transaction("Call", "take", NOW, 5_000).with(Call.event("Call.app", callee, NOW));
    }

    private static List<String> reasons(TestServer server, String analyzer, String domain) {
        return Api.reasons(server.api().report(analyzer, domain, NOW, NOW + MINUTE));
    }
}
