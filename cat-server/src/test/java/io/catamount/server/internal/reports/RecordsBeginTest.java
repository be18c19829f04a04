package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordsBeginTest {
    @Test
    void lateTreesMoveItBackBeforeACheckpointStoresThemAndAfter(@TempDir Path data) throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            assertThat(recordsBegin(server)).isEqualTo(NOW);

            server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", NOW - 50 * MINUTE + 5_000, 1_000));
            assertThat(recordsBegin(server)).isEqualTo(NOW - 50 * MINUTE);

            server.restartAfter(Duration.ZERO);
            assertThat(recordsBegin(server)).isEqualTo(NOW - 50 * MINUTE);
        }
    }

    private static long recordsBegin(TestServer server) {
        return server.api().get("/api/v1/domains").path("recordsBegin").asLong();
    }
}
