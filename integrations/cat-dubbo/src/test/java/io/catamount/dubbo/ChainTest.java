package io.catamount.dubbo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.common.time.Clock;
import io.catamount.server.Server;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Applications that call each other report to a real server. */
class ChainTest {
    private static final String TOKEN = "a-token-for-this-test";

    /** The shop calls the depot through the stock service, and again through one that has no filters. */
    @Test
    void aChainIsOneTraceAndEachEdgeHasItsTrueEnds(@TempDir Path folder) throws IOException {
        List<String> options = List.of("--data-dir=" + folder, "--port=0", "--http-port=0");
        try (Server server = new Server(options, Map.of("CAT_ADMIN_TOKEN", TOKEN), Clock.SYSTEM)) {
            server.start();
            String id = runChain("127.0.0.1:" + server.port());
            Api api = new Api(server.httpPort(), TOKEN);
            api.awaitSettled(4);

            assertThat(rowsOf(api.trace(id).json().path("trees"), "domain"))
                    .containsExactlyInAnyOrder("shop", "库存", "depot", "depot");
            assertThat(cross(api, "shop"))
                    .containsExactlyInAnyOrder("shop 库存 Stock.reserve 1 1", "shop plain-app Stock.reserve 1 -");
            assertThat(cross(api, "depot"))
                    .containsExactlyInAnyOrder("库存 depot Stock.reserve 1 1", "plain-app depot Stock.reserve - 1");
        }
    }

    private static String runChain(String server) {
        try (Catamount shopCat = Catamount.start("shop", server);
                Catamount stockCat = Catamount.start("库存", server);
                Catamount depotCat = Catamount.start("depot", server);
                Application depot = new Application("depot-app", depotCat);
                Application stock = new Application("stock-app", stockCat);
                Application plain = new Application("plain-app", null);
                Application shop = new Application("shop-app", shopCat)) {
            String depotUrl = depot.export("tri", new ScriptedStock(), service -> {});
            String stockUrl = stock.export("tri", relayTo(stock.refer(depotUrl)), service -> {});
            Stock unrecorded = plain.refer(depotUrl, reference -> reference.setFilter("-catamount-consumer"));
            String plainUrl =
                    plain.export("dubbo", relayTo(unrecorded), service -> service.setFilter("-catamount-provider"));

            Transaction request = shopCat.transaction("URL", "/pay");
            shop.refer(stockUrl).reserve("hat");
            // A registry would give the name in this way.
            shop.refer(plainUrl + "?application=plain-app").reserve("hat");
            request.close();
            assertThat(List.of(shopCat, stockCat, depotCat)).allMatch(cat -> cat.flush(Duration.ofMinutes(1)));
            return request.traceId();
        }
    }

    private static Stock relayTo(Stock next) {
        ScriptedStock relay = new ScriptedStock();
        relay.now = next::reserve;
        return relay;
    }

    private static List<String> cross(Api api, String domain) {
        long now = System.currentTimeMillis();
        JsonNode report = api.report("cross", domain, now - 3_600_000, now + 120_000);
        return rowsOf(report.path("rows"), "caller", "callee", "method", "client/count", "server/count");
    }

    private static List<String> rowsOf(JsonNode nodes, String... fields) {
        List<String> rows = new ArrayList<>();
        nodes.forEach(node -> rows.add(
                Stream.of(fields).map(field -> node.at("/" + field).asText("-")).collect(Collectors.joining(" "))));
        return rows;
    }
}
