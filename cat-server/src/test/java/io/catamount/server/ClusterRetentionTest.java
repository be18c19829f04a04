package io.catamount.server;

import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.ObjectStore;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** At a cap, a cluster's ordinary traces go before its failed and slow ones. */
@Tag("slow")
class ClusterRetentionTest {
    private static final int TREES_IN_A_BLOCK = 100;

    /** With the least disk-cap, two blocks fill a segment. */
    private static final int NOISE_BYTES = 4_500;

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @Test
    void onTheServersDisksAndForThePartitionsNextOwner() throws IOException {
        try (TestCluster cluster = new TestCluster(folder, "redis", "--disk-cap=16MB")) {
            TestServer server = cluster.add(1);
            fill(cluster, server, 26);

            assertOnlyNotableTracesAreLeft(server);
            TestServer next = cluster.add(2);
            assertOnlyNotableTracesAreLeft(next);
            assertThat(next.count("shop", TEN)).isEqualTo(26 * TREES_IN_A_BLOCK);
        }
    }

    @Tag("long")
    @Test
    void inTheBucket() throws IOException {
        SharedEngines.assumeInstalled();
        try (ObjectStore bucket = new ObjectStore();
                TestCluster cluster = new TestCluster(folder, "redis", "--disk-cap=16MB", "--s3-cap=4MB")) {
            cluster.flags.addAll(bucket.flags("cat"));
            TestServer first = cluster.add(1);
            fill(cluster, first, 26);

            Await.until(() -> bucket.bytes("cat", "") <= 4 << 20
                    && bucket.keys("cat").stream().anyMatch(key -> key.contains("-kept")));
            assertOnlyNotableTracesAreLeft(first);
            cluster.stop(first);
            assertOnlyNotableTracesAreLeft(cluster.add(2));
        }
    }

    /** Each block's first tree has failed, and its second is slow. One producer's blocks share a partition. */
    private void fill(TestCluster cluster, TestServer server, int blocks) {
        byte[] noise = new byte[NOISE_BYTES];
        try (V1Client client = V1Client.registered(server.port())) {
            for (int block = 1; block <= blocks; block++) {
                BlockBuilder builder = new BlockBuilder();
                for (int tree = 0; tree < TREES_IN_A_BLOCK; tree++) {
                    random.nextBytes(noise);
                    Span request = Span.builder(SpanKind.TRANSACTION, "URL", "/", cluster.nowMillis)
                            .status(tree == 0 ? "500" : "0")
                            .durationMicros(tree == 1 ? 2_000_000 : 1_000)
                            .data(HexFormat.of().formatHex(noise))
                            .build();
                    builder.add(MessageTree.builder(V1Client.SHOP, request)
                            .id("tree-" + block + "-" + tree)
                            .build());
                }
                byte[] bytes = builder.seal(3, block).bytes();
                assertThat(client.send(bytes)).isEqualTo(V1Client.OK);
                server.api().awaitSettled((long) block * TREES_IN_A_BLOCK);
                cluster.advance(Duration.ofMillis(100));
            }
        }
        // A checkpoint lets the last segments go to the archive.
        cluster.advance(Duration.ofMinutes(1));
    }

    private static void assertOnlyNotableTracesAreLeft(TestServer server) {
        Api api = server.api();
        Await.until(() -> api.trace("tree-2-50"), reply -> reply.status() == 404);
        assertThat(Stream.of("tree-2-0", "tree-2-1", "tree-26-50"))
                .allSatisfy(id -> assertThat(api.trace(id).status()).isEqualTo(200));
        assertThat(api.get("/api/v1/traces?domain=shop&failed=true&limit=100").path("traces"))
                .hasSize(26);
        assertThat(api.state().at("/disk/tracesExpiredBefore").isNumber()).isTrue();
        // What is kept favours failures, so statistics leave it out.
        JsonNode explored = api.get("/api/v1/explore?domain=shop&from=" + TEN + "&to=" + (TEN + TestServer.HOUR))
                .at("/rows/0");
        assertThat(explored.path("count").asLong())
                .isPositive()
                .isEqualTo(explored.path("failures").asLong() * TREES_IN_A_BLOCK);
    }
}
