package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.distribution.SpringService.WayIn;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same two services and the same orders give the same reports, whichever way they are recorded. */
class SpringServicesIT extends PackagedProduct {
    private static final List<String> DOMAINS = List.of("orders", "stock");
    private static final int IN_STOCK = 20;
    private static final int SOLD_OUT = 3;
    private static final int UNKNOWN = 2;
    private static final int ORDERS = IN_STOCK + SOLD_OUT + UNKNOWN;

    /** An order for an unknown item fails before the update. */
    private static final int STATEMENTS = 2 * ORDERS - UNKNOWN;

    private final List<SpringService> services = new ArrayList<>();
    private Api api;
    private SpringService orders;

    @TempDir
    Path folder;

    @AfterEach
    void killServices() {
        for (SpringService service : services) {
            service.kill();
            System.out.print(service.output());
        }
    }

    @Test
    void withTheStarterWhichAlsoRecordsWhatAGracefulShutdownLetsFinish() throws IOException {
        startServices(WayIn.STARTER, WayIn.STARTER);
        placeOrdersButOne();
        awaitHeartbeats();
        placeOrder("pen", 200, () -> {
            orders.terminate();
            orders.awaitOutput(Pattern.compile("Commencing graceful shutdown"));
        });
        stopServices();

        assertTheCommonReports();
        assertHeartbeatsAndErrors();
    }

    /** {@link SpringStackIT} has the agent in every run. */
    @Tag("long")
    @Test
    void withOnlyOpenTelemetrysAgent() throws IOException {
        startServices(WayIn.AGENT, WayIn.AGENT);
        placeOrdersButOne();
        awaitHeartbeats();
        placeOrder("pen", 200, () -> {});
        stopServices();

        assertTheCommonReports();
        assertHeartbeatsAndErrors();
    }

    @Test
    void withSpringBootsOwnTracingAndMicrometersRegistry() throws IOException {
        startServices(WayIn.BOOT, WayIn.BOOT);
        placeOrdersButOne();
        placeOrder("pen", 200, () -> {});
        awaitHeartbeats();
        stopServices();

        assertThat(rows("transaction", "orders", "name count failures", "type", "URL"))
                .containsExactly("/orders/{buyer} " + ORDERS + " " + UNKNOWN);
        assertThat(rows("transaction", "stock", "name count failures", "type", "URL"))
                .containsExactly("/stock/{item} " + ORDERS + " " + UNKNOWN);
        Await.until(
                () -> rows("dependency", "orders", "kind caller callee count failures"),
                List.of("service orders stock " + ORDERS + " " + UNKNOWN)::equals);
        JsonNode timer =
                report(api, "business", "stock", "name", "http.server.requests").path("total");
        JsonNode requests = report(api, "top", "stock").path("total");
        assertThat(timer.path("kind").asText() + " " + timer.path("count")).isEqualTo("timer " + ORDERS);
        assertThat(timer.path("sum").asDouble())
                .isCloseTo(requests.path("sumMs").asDouble(), withinPercentage(50));
        assertThat(timer.path("p50Ms").asDouble())
                .isBetween(
                        timer.at("/percentiles/p50/atLeast").asDouble(),
                        timer.at("/percentiles/p50/atMost").asDouble())
                .isPositive();
        assertThat(total(report(api, "business", "stock", "name", "http.server.requests", "tag.status", "500")))
                .isEqualTo(UNKNOWN);
        // The heap's pools alone. The others would add hundreds of megabytes to a limit of 256.
        JsonNode limit = report(api, "heartbeat", "stock", "group", "(common)", "name", "heapMaxBytes")
                .path("total");
        assertThat(limit.path("last").asDouble()).isCloseTo(256 << 20, withinPercentage(5));
        double pools = report(api, "heartbeat", "stock", "group", "jvm")
                .path("rows")
                .valueStream()
                .filter(row -> row.path("name").asText().startsWith("jvm.memory.used{area=heap"))
                .mapToDouble(row -> row.path("last").asDouble())
                .sum();
        assertThat(report(api, "heartbeat", "stock", "group", "(common)", "name", "heapUsedBytes")
                        .at("/total/last")
                        .asDouble())
                .isPositive()
                .isEqualTo(pools);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"STARTER, CAT_CLIENT", "CAT_CLIENT, STARTER"})
    void withOneOnDianpingsClient(WayIn caller, WayIn callee) throws IOException {
        startServices(caller, callee);
        placeOrdersButOne();
        placeOrder("pen", 200, () -> {});
        // That client sends nothing at its exit.
        Await.until(() -> DOMAINS.stream()
                .allMatch(domain -> total(report(api, "transaction", domain, "type", "URL")) >= ORDERS));
        stopServices();

        assertTheCommonReports();
    }

    private void assertTheCommonReports() {
        assertThat(rows("transaction", "orders", "name count failures", "type", "URL"))
                .containsExactly("/orders/{buyer} " + ORDERS + " " + UNKNOWN);
        assertThat(rows("transaction", "stock", "name count failures", "type", "URL"))
                .containsExactly("/stock/{item} " + ORDERS + " " + UNKNOWN);
        assertThat(rows("transaction", "orders", "count", "type", "SQL")).isEmpty();
        assertThat(rows("transaction", "stock", "count failures", "type", "SQL"))
                .containsExactlyInAnyOrder(ORDERS + " 0", ORDERS - UNKNOWN + " 0");

        String call = "service orders stock " + ORDERS + " " + UNKNOWN;
        assertThat(rows("dependency", "orders", "kind caller callee count failures"))
                .containsExactly(call);
        assertThat(rows("dependency", "stock", "kind caller callee count failures"))
                .containsExactlyInAnyOrder(call, "database stock goods " + STATEMENTS + " 0");

        for (String domain : DOMAINS) {
            JsonNode hits = api.get("/api/v1/traces?type=URL&failed=false&domain=" + domain);
            assertOneStitchedTrace(api.trace(hits.at("/traces/0/id").asText()).json());
        }
        assertThat(api.state().at("/trees/refused").asLong()).isZero();
    }

    private static void assertOneStitchedTrace(JsonNode trace) {
        List<String> calls = new ArrayList<>();
        for (JsonNode tree : trace.path("trees")) {
            for (int span = 0; span < tree.path("spans").size(); span++) {
                if (tree.path("spans").path(span).path("type").asText().equals("SQL")) {
                    calls.add(lineage(trace, tree, span));
                }
            }
        }
        assertThat(calls).as("%s", trace).hasSize(2).containsOnly("/orders:URL/orders:Call/stock:URL/stock:SQL");
        assertThat(trace.path("missingCount").asInt()).as("%s", trace).isZero();
    }

    /** The transactions from the top of the trace down to this span. */
    private static String lineage(JsonNode trace, JsonNode tree, int index) {
        JsonNode spans = tree.path("spans");
        JsonNode span = spans.path(index);
        String own = span.path("kind").asText().equals("transaction")
                ? "/" + tree.path("domain").asText() + ":" + span.path("type").asText()
                : "";
        for (int above = index - 1; above >= 0; above--) {
            if (spans.path(above).path("depth").asInt() < span.path("depth").asInt()) {
                return lineage(trace, tree, above) + own;
            }
        }
        JsonNode parent = tree.path("parent");
        return parent.isObject()
                ? lineage(
                                trace,
                                trace.path("trees").path(parent.path("tree").asInt()),
                                parent.path("span").asInt())
                        + own
                : own;
    }

    /** A sold-out item is only logged. An unknown one fails its request, and is then logged by Tomcat as well. */
    private void assertHeartbeatsAndErrors() {
        assertThat(rows("problem", "stock", "kind name count"))
                .filteredOn(row -> row.startsWith("error"))
                .containsExactlyInAnyOrder(
                        "error java.util.NoSuchElementException " + SOLD_OUT,
                        "error java.lang.IllegalArgumentException " + UNKNOWN);
        for (String domain : DOMAINS) {
            assertThat(rows("heartbeat", domain, "name last", "group", "(common)"))
                    .anyMatch(row -> row.matches("heapUsedBytes [1-9].*"))
                    .anyMatch(row -> row.matches("threads [1-9].*"));
        }
    }

    private List<String> rows(String analyzer, String domain, String fields, String... parameters) {
        return report(api, analyzer, domain, parameters)
                .path("rows")
                .valueStream()
                .map(row -> Stream.of(fields.split(" "))
                        .map(field -> row.path(field).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private void startServices(WayIn caller, WayIn callee) throws IOException {
        ServerProcess server = start();
        api = server.api();
        SpringService stock = new SpringService("Stock", callee, server, folder);
        services.add(stock);
        orders = new SpringService("Orders", caller, server, folder, "-Dstock.url=http://127.0.0.1:" + stock.port());
        services.add(orders);
    }

    /** Neither way reads the heap as its JVM exits. */
    private void awaitHeartbeats() {
        for (String domain : DOMAINS) {
            Await.until(
                    () -> rows("heartbeat", domain, "name", "group", "(common)"),
                    names -> names.contains("heapUsedBytes"));
        }
    }

    private void stopServices() {
        services.forEach(SpringService::terminate);
        services.forEach(SpringService::awaitEnd);
        api.awaitSettled(2 * ORDERS);
    }

    private void placeOrdersButOne() throws IOException {
        for (int i = 0; i < ORDERS - 1; i++) {
            placeOrder(
                    i < UNKNOWN ? "yacht" : i < UNKNOWN + SOLD_OUT ? "ink" : "pen", i < UNKNOWN ? 500 : 200, () -> {});
        }
    }

    /** Holds back the body until the service has taken the request, and the test has had its turn. */
    private void placeOrder(String item, int status, Runnable meanwhile) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), orders.port())) {
            BufferedReader answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            socket.getOutputStream()
                    .write(
                            ("POST /orders/ann HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Type: text/plain\r\n"
                                            + "Expect: 100-continue\r\nContent-Length: " + item.length() + "\r\n\r\n")
                                    .getBytes(UTF_8));
            assertThat(answer.readLine()).startsWith("HTTP/1.1 100");
            meanwhile.run();
            socket.getOutputStream().write(item.getBytes(UTF_8));
            assertThat(answer.lines()).anyMatch(line -> line.startsWith("HTTP/1.1 " + status));
        }
    }
}
