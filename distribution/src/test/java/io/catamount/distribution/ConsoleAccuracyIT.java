package io.catamount.distribution;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Request;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The console shows the span, the stack and the number that were asked for. */
@Tag("slow")
class ConsoleAccuracyIT {
    private static final long DAY = 86_400_000;
    private static final long AT = System.currentTimeMillis() - 120_000;

    private static ServerProcess server;
    private static Window window;
    private static String checkout;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = ConsoleProduct.startServer(data);
        Sender shop = new Sender("shop");
        Sender stock = new Sender("stock");
        List<byte[]> frames = new ArrayList<>();
        frames.add(shop.binary(transaction("URL", "/pay", AT - 9 * DAY, 1_000).with(thrown("Old", "", AT - 9 * DAY))));
        frames.add(stock.binary(transaction("Service", "reserve", AT + 620, 9_000)
                .with(thrown("Timeout", "stock.Dao.lock", AT + 621))));
        frames.add(shop.binary(transaction("URL", "/pay", AT, 700_000)
                .with(
                        transaction("Method", "price", AT, 3_000)
                                .with(transaction("Cache.redis", "price:get", AT, 1_000)
                                        .status("refused")),
                        thrown("Timeout", "shop.Prices.get", AT + 4),
                        thrown("Timeout", "shop.Orders.find", AT + 5),
                        thrown("Old", "", AT + 6),
                        transaction("SQL", "order.find", AT + 10, 600_000)
                                .with(event("SQL.Database", "orders", AT + 10)),
                        transaction("SQL", "order.touch", AT + 611, 1_000),
                        transaction("Call", "reserve", AT + 615, 20_000)
                                .with(
                                        event("Call.app", "stock", AT + 615),
                                        event("RemoteCall", "", AT + 615).data(stock.lastId())))));
        checkout = shop.lastId();
        frames.add(LoneRecords.metric("shop", AT, "availability", "S", "99.96"));
        frames.add(LoneRecords.metric("shop", AT, "hit.ratio", "S", "0.9996"));
        frames.add(LoneRecords.metric("shop", AT, "orders", "C", "24691"));
        ConsoleProduct.deliver(server, frames);
        window = ConsoleProduct.asFirstAdministrator(server, Screen.LIGHT);
    }

    @AfterAll
    static void stop() {
        try {
            window.close();
        } finally {
            server.kill();
        }
    }

    private static Call thrown(String name, String caller, long millis) {
        return event("Error", name, millis)
                .status("ERROR")
                .data(name + ": in " + caller + "\n\tat net.Socket.read(Socket.java:1)\n\tat " + caller + "(A.java:2)");
    }

    private static Locator selected() {
        return window.page.locator(".call-detail h2");
    }

    @Test
    void aProblemShowsAndOpensItsOwnStack() {
        window.go("problems?service=shop")
                .row("shop.Orders.find")
                .locator("a")
                .first()
                .click();
        window.page.locator("pre").waitFor();

        Assertions.assertThat(window.page.locator("pre").innerText()).contains("shop.Orders.find");
        window.assertFits("own-stack");
        window.link("Open the trace").click();
        assertThat(window.page.locator(".stacks pre")).containsText("shop.Orders.find");
    }

    @Test
    void theSlowestExampleOpensAtTheLongestWaitAndNotAtAHandledFailure() {
        window.go("transactions?service=shop&type=URL").link("Slowest").click();

        Assertions.assertThat(selected().innerText()).contains("order.find");
        window.assertFits("slowest-example");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "transactions",
                "events",
                "problems",
                "cross",
                "storage",
                "storage?by=operation",
                "cost",
                "map",
                "traces"
            })
    void everyLinkToATraceNamesASpanThatIsInIt(String page) {
        Locator links = window.go(page + (page.contains("?") ? "&" : "?") + "service=shop")
                .page
                .locator("a[href^='#/trace?']");
        links.first().waitFor();

        for (Object link : (List<?>) links.evaluateAll("links => links.map(link => link.getAttribute('href'))")) {
            String path = link.toString().replaceFirst(".*service=shop&(.*)&id=(.*)", "/api/v1/traces/$2?$1");
            Assertions.assertThat(server.api().get(path).at("/focus/matched").asBoolean())
                    .as(path)
                    .isTrue();
        }
    }

    @Test
    void aSearchOpensAtItsHit() {
        window.go("traces?service=shop&name=order.touch")
                .page
                .locator("tbody a")
                .click();

        Assertions.assertThat(selected().innerText()).contains("order.touch");
    }

    @Test
    void aSearchTakesAPastedIdAndSaysHowItRespelledAName() {
        window.go("traces?service=stock").field("Contains text").fill(checkout + " ");
        window.button("Search").click();
        Assertions.assertThat(window.settle().text()).contains("URL /pay");
        window.assertFits("search-by-id");

        window.go("traces?service=shop&type=sql%20").assertShows("Searched for “SQL”");
        window.assertFits("search-respelled");
    }

    @Test
    void aSearchOfTheLastHourEndsWhenTheServerGetsIt() {
        Request search = window.page.waitForRequest("**/api/v1/traces?*", () -> window.go("traces?service=shop"));

        Assertions.assertThat(search.url()).contains("from=").doesNotContain("to=");
    }

    @Test
    void firstSeenGoesBackBeyondTheRange() {
        Assertions.assertThat(window.go("problems?service=shop").row("Old").innerText())
                .contains("9 days ago", "or earlier");
        window.assertFits("first-seen");
    }

    @Test
    void metricsKeepTheirDigitsAndTheirOwnRows() {
        window.go("business?service=shop");

        Assertions.assertThat(window.row("availability").innerText()).doesNotContain("100");
        Assertions.assertThat(window.row("hit.ratio").locator("td").allInnerTexts())
                .endsWith("0.9996", "0.9996", "0.9996", "0.9996", "0.9996");
        Assertions.assertThat(window.row("orders").innerText()).containsOnlyOnce("24,691");
        window.link("Name · Host").click();
        assertThat(window.row("hit.ratio")).containsText("10.0.0.1");
        window.assertFits("metrics-by-host");
    }

    @Test
    void liveWaitsForASourceThatBatchesAndSaysWhenTheServerHangs() throws Exception {
        long now = System.currentTimeMillis();
        Sender batched = new Sender("batched");
        ConsoleProduct.deliver(
                server,
                IntStream.range(0, 50)
                        .mapToObj(i -> batched.binary(transaction("URL", "/", now - i * 100L, 1_000)))
                        .toList());
        try (Window live = window.another(Screen.LIGHT).withClock()) {
            live.go("live?service=batched");
            live.page.locator(".pulse").waitFor();

            signal("-STOP");
            try {
                live.fastForwardUntil("No update since");
                Assertions.assertThat(live.page.locator(".pulse").count()).isZero();
                live.assertShows("The charts leave out the last");
                live.assertFits("live-stalled");
            } finally {
                signal("-CONT");
            }
            assertThat(live.page.locator(".pulse")).isVisible();
            Assertions.assertThat(live.text()).doesNotContain("No update since");
        }
    }

    private static void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder(
                        "sh", "-c", "kill " + name + " " + server.handle().pid())
                .start();
        Assertions.assertThat(kill.waitFor()).isZero();
    }
}
