package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ClientDeliveryIT extends PackagedClient {
    private static final String[] SMALL_HEAP = {"-Xmx64m", "-XX:+ExitOnOutOfMemoryError"};

    private Proxy proxy;

    @BeforeEach
    void openProxy() throws IOException {
        proxy = new Proxy();
    }

    @AfterEach
    void closeProxy() throws IOException {
        proxy.close();
    }

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void everyCallIsCountedOnceThroughKillsAndCutConnections() throws IOException {
        ServerProcess server = startBehindProxy();
        Application shop = startApplication(proxy.port(), "-Xmx512m");
        shop.ask("start-trading");
        for (int round = 0; round < (LONG ? 40 : 2); round++) {
            awaitNewTrees(server.api());
            // Half the kills find a block that is durable and not acknowledged, and half fall where they may.
            if (round % 2 == 0) {
                loseAnAcknowledgement();
            }
            proxy.leadNowhere();
            server.kill();
            proxy.cut();
            server = startBehindProxy("--checkpoint-interval", round % 3 == 1 ? "1h" : "100ms");

            Api api = server.api();
            awaitNewTrees(api);
            long duplicatesBefore = duplicates(api);
            // The reply that is lost may be to something other than a block.
            for (int tries = 0; duplicates(api) == duplicatesBefore; tries++) {
                assertThat(tries).isLessThan(20);
                loseAnAcknowledgement();
                proxy.cut();
                awaitNewTrees(api);
                awaitNewTrees(api);
            }
        }

        long orders = shop.askNumber("stop-trading");
        deliver(shop, server.api());

        assertOrdersCountedExactly(server.api(), orders);
        assertThat(duplicates(server.api())).isPositive();
        assertThat(shop.askNumber("dropped")).isZero();
    }

    @Test
    void aSampleSetOnTheServerStoresFewTreesAndKeepsCountsExact() throws IOException {
        ServerProcess server = start("--sample", "0.01");
        Api api = server.api();
        Application shop = startApplication(server.port(), "-Xmx512m");
        // The sample comes before any acknowledgement.
        long orders = shop.askNumber("order 1");
        deliver(shop, api);
        // In lots so small that the client has no other reason to aggregate.
        for (int lot = 0; lot < 10; lot++) {
            orders = shop.askNumber("order 2000");
            deliver(shop, api);
        }

        assertOrdersCountedExactly(api, orders);
        assertThat(counted(api)).as("trees stored").isBetween(orders / 200, orders / 20);
        JsonNode urls = transactions(api, "URL");
        assertThat(Api.reasons(urls)).isEmpty();
        assertOpensAsOneTree(
                api, urls.path("rows").path(0).path("failedTraceId").asText());
    }

    @Test
    void millionsOfCallsOnASmallHeapAreAllCountedWhenTheServerReturns() throws IOException {
        Application shop = startApplication(proxy.port(), SMALL_HEAP);
        long orders = shop.askNumber("order " + (LONG ? 10_000_000 : 2_000_000) / CALLS_PER_ORDER);
        assertStillHasHalfItsHeap(shop);

        Api api = startBehindProxy().api();
        deliver(shop, api);

        assertOrdersCountedExactly(api, orders);
        assertThat(droppedCalls(api)).isZero();
    }

    @Test
    void callsUnderTooManyNamesToKeepAreCountedOrReportedAsDropped() throws IOException {
        Application shop = startApplication(proxy.port(), SMALL_HEAP);
        long orders = shop.askNumber("order-under-new-names " + (LONG ? 5_000_000 : 500_000));
        assertStillHasHalfItsHeap(shop);

        Api api = startBehindProxy().api();
        deliver(shop, api);

        JsonNode report = report(api, "transaction", DOMAIN);
        assertThat(droppedCalls(api)).isPositive().isEqualTo(shop.askNumber("dropped"));
        assertThat(total(report) + droppedCalls(api)).isEqualTo(orders * CALLS_PER_ORDER);
        assertThat(Api.reasons(report)).contains("clientDrops");
    }

    @Test
    void aCallMadeJustBeforeMainReturnsIsCounted() throws IOException {
        ServerProcess server = start();

        assertThat(startApplication(server.port()).endWith("order 1")).isZero();

        server.api().awaitSettled(0);
        assertOrdersCountedExactly(server.api(), 1);
    }

    @Test
    void theJvmExitsWhenMainReturnsThoughTheServerIsDown() throws IOException {
        Application shop = startApplication(proxy.port());

        assertThat(shop.endWith("order 1")).isZero();
    }

    private ServerProcess startBehindProxy(String... flags) throws IOException {
        ServerProcess server = start(flags);
        proxy.leadTo(server);
        return server;
    }

    private void loseAnAcknowledgement() {
        proxy.loseReplies();
        Await.until(proxy::hasLostAReply);
    }

    private static void awaitNewTrees(Api api) {
        long before = counted(api);
        Await.until(() -> counted(api) > before);
    }

    private static void assertStillHasHalfItsHeap(Application shop) throws IOException {
        assertThat(shop.askNumber("allocate-megabytes 32")).isEqualTo(32);
        assertThat(shop.output()).doesNotContain("OutOfMemoryError");
    }

    private static long duplicates(Api api) {
        return api.state().path("trees").path("duplicates").asLong();
    }

    private long droppedCalls(Api api) {
        return report(api, "state", DOMAIN).path("total").path("droppedCalls").asLong();
    }
}
