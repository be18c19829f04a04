package io.catamount.server.internal.reports;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.server.TestServer.countsBy;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules on names and slowness reach the reports. */
class ReportRulesTest {
    @TempDir
    Path data;

    @Test
    void reportsHaveFoldedNamesAndTracesThoseThatWereSent() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--fold-names=paths", "--name-patterns=URL=/user/{login}")) {
            Sender shop = new Sender("shop");
            server.deliver(
                    shop,
                    transaction("SQL", "select 1", NOW, 1),
                    transaction("URL", "/user/ann", NOW, 1),
                    transaction("URL", "/order/1", NOW, 1),
                    transaction("URL", "/order/22", NOW, 1));

            assertThat(countsBy("name", server.hour("shop", TEN, "by", "name")))
                    .isEqualTo(Map.of("select 1", 1L, "/user/{login}", 1L, "/order/{num}", 2L));
            assertThat(server.api().trace(shop.lastId()).body()).contains("/order/22");
        }
    }

    @Test
    void aCallIsSlowFromItsOwnDomainsThresholdOn() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--slow-calls=sql=20ms,batch/sql=1s")) {
            for (String domain : List.of("shop", "batch")) {
                server.deliver(
                        new Sender(domain),
                        transaction("SQL", "a", NOW, 19_999),
                        transaction("SQL", "b", NOW, 20_000),
                        transaction("SQL", "c", NOW, 1_000_000));
            }

            assertThat(countsBy("name", server.api().report("problem", "shop", TEN, TEN + HOUR)))
                    .isEqualTo(Map.of("b", 1L, "c", 1L));
            assertThat(countsBy("name", server.api().report("problem", "batch", TEN, TEN + HOUR)))
                    .isEqualTo(Map.of("c", 1L));
            assertThat(server.api()
                            .get("/api/v1/reports/storage")
                            .at("/total/slow")
                            .asLong())
                    .isEqualTo(3);
        }
    }

    @Test
    void noReportNamesAPassword() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--fold-names=off")) {
            server.deliver(
                    new Sender("shop"),
                    transaction("SQL", "a", NOW, 1).with(event("SQL.Database", "ann:hunter2@orders", NOW)),
                    transaction("SQL", "a", NOW, 1)
                            .with(event("SQL.Database", "jdbc:mysql://db/crm?password=hunter2", NOW)),
                    transaction("Cache.redis", "get", NOW, 1)
                            .with(event("Cache.redis.server", "redis://:hunter2@kv:6379", NOW)));

            Map.of("event", "name", "storage", "resource,server", "dependency", "callee")
                    .forEach((report, by) -> assertThat(server.api()
                                    .report(report, "shop", TEN, TEN + HOUR, "by", by)
                                    .toString())
                            .contains("orders", "crm", "redis")
                            .doesNotContain("hunter2"));
        }
    }
}
