package io.catamount.server.internal.operations;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.engines.Redis;
import io.catamount.testkit.engines.SharedEngines;
import io.catamount.testkit.engines.StoreServer;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a whole server says of a store that answers, and cannot be trusted with a write. */
@Tag("slow")
class StoreHealthTest {
    private final Sender shop = new Sender("shop");

    @TempDir
    Path folder;

    @Test
    void anIdleServerOnAReadOnlyPostgresIsUnreadyAnswersQueriesTellsPeopleAndRecovers() throws IOException {
        String admin = SharedEngines.store("postgresql").newUrl();
        StoreServer.execute(admin, "CREATE ROLE demoted SUPERUSER LOGIN");
        try (StandIn hook = new StandIn(Vendor.SLACK);
                TestServer server = new TestServer(
                        folder, NOW, "--store-mode=db", "--store-url=" + admin.replace("user=cat", "user=demoted"))) {
            server.deliver(shop, Call.transaction("URL", "/", NOW, 1_000));
            server.restartAfter(Duration.ZERO);
            Api api = server.api();
            assertThat(api.call("PUT", "/api/v1/senders/chat", hook.senderJson())
                            .status())
                    .isLessThan(300);

            // As a failover leaves it: the sessions end, and new ones stay read-only for life.
            StoreServer.execute(admin, "ALTER ROLE demoted SET default_transaction_read_only = on");
            StoreServer.execute(
                    admin, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'demoted'");

            Await.until(() -> api.state().path("problems").toString(), problems -> problems.contains("read-only"));
            assertThat(api.call("/readyz").json().path("reason").asText()).isEqualTo("store");
            assertThat(api.call("/readyz?exclude=store").status()).isEqualTo(200);
            assertThat(api.call("/readyz?exclude=stor").status()).isEqualTo(400);
            assertThat(api.call("/metrics").body()).contains("catamount_store_up 0");
            Await.until(() -> server.count("shop", TEN), count -> count == 1);
            server.deliver(shop, Call.transaction("URL", "/", NOW, 1_000));
            awaitMessage(server, hook, "Catamount is in trouble");
            assertThat(hook.accepted().get(0).body())
                    .contains("The store is down")
                    .doesNotContain("s3cret");

            StoreServer.execute(admin, "ALTER ROLE demoted RESET default_transaction_read_only");

            Await.until(() -> api.state().path("problems"), JsonNode::isEmpty);
            api.awaitReady();
            assertThat(api.call("/metrics").body()).contains("catamount_store_up 1");
            assertThat(server.count("shop", TEN)).isEqualTo(2);
        }
    }

    private static void awaitMessage(TestServer server, StandIn receiver, String text) {
        Await.until(() -> {
            server.clock.advance(Duration.ofSeconds(2));
            return receiver.accepted().stream()
                    .anyMatch(request -> request.body().contains(text));
        });
    }

    @Test
    void aRedisThatMayLoseReportsIsRefused() throws IOException {
        SharedEngines.assumeInstalled();
        try (Redis redis = new Redis("--appendonly", "no", "--maxmemory-policy", "allkeys-lru")) {
            assertThatThrownBy(
                            () -> new TestServer(folder, NOW, redis.newFlags().toArray(String[]::new)).close())
                    .hasMessageContainingAll("noeviction", "appendonly")
                    .hasMessageNotContaining("s3cret");
        }
    }
}
