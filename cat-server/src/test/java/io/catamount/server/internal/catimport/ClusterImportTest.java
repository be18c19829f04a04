package io.catamount.server.internal.catimport;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestCluster;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ClusterImportTest {
    @Test
    void twoServersThatImportAnHourAtOnceStoreItOnceAndEitherCanRemoveIt(@TempDir Path folder) throws IOException {
        try (TestCluster cluster = new TestCluster(folder, "redis")) {
            cluster.add(1);
            cluster.add(2);
            for (int days = 2; days < 6; days++) {
                long hour = TestServer.TEN - days * 24 * TestServer.HOUR;
                assertThat(cluster.servers.stream()
                                .map(server -> CompletableFuture.supplyAsync(
                                        () -> ImportApiTest.outcome(server, "shop", hour, ImportApiTest.TRANSACTIONS)))
                                .toList()
                                .stream()
                                .map(CompletableFuture::join))
                        .containsExactlyInAnyOrder("imported", "present");
                for (TestServer server : cluster.servers) {
                    assertThat(server.count("shop", hour)).isEqualTo(407);
                    assertThat(Api.reasons(server.hour("shop", hour))).contains("imported");
                }
            }

            long hour = TestServer.TEN - 48 * TestServer.HOUR;
            assertThat(ImportApiTest.remove(cluster.servers.get(0), "shop", hour)
                            .body())
                    .contains("removed");
            for (TestServer server : cluster.servers) {
                assertThat(server.count("shop", hour)).isZero();
                assertThat(Api.reasons(server.hour("shop", hour)))
                        .contains("noRecords")
                        .doesNotContain("imported");
            }
        }
    }
}
