package io.catamount.distribution;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.awt.Point;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dashboards as people make, share, move and watch them. */
@Tag("slow")
class ConsoleDashboardsIT {
    private static final long MINUTE = 60_000;
    private static final long TO = (System.currentTimeMillis() / MINUTE - 2) * MINUTE;
    private static final long FROM = TO - 20 * MINUTE;
    private static final String RANGE = "from=" + FROM + "&to=" + TO;
    private static final String HEARTBEAT =
            "<status><extension id='System'><extensionDetail id='processCpuShare' value='0.%d'/></extension>"
                    + "<memory heap-usage='%d'/></status>";

    private static ServerProcess server;
    private static Window window;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = ConsoleProduct.startServer(data, "--checkpoint-interval=1s");
        sendTraffic(server);
        window = ConsoleProduct.asFirstAdministrator(server, Screen.LIGHT);
    }

    @AfterEach
    void leaveThePage() {
        window.reset();
        window.assertNoFaults();
    }

    @AfterAll
    static void stop() {
        try (ServerProcess last = server) {
            window.close();
        }
    }

    /** The same for every server. In each minute of the range, shop has 10 requests, of which 6 are to /pay/*, and stock has 6. */
    private static void sendTraffic(ServerProcess to) throws IOException {
        Sender shop = new Sender("shop");
        Sender stock = new Sender("stock", "10.0.0.2");
        List<byte[]> frames = new ArrayList<>();
        for (int minute = -1; minute < 20; minute++) {
            long start = FROM + minute * MINUTE;
            for (int i = 0; i < 10; i++) {
                long at = start + i;
                long micros = 20_000 + 1_000L * i * (1 + Math.floorMod(minute * 7, 5));
                Call request = transaction("URL", i < 6 ? "/pay/*" : "/cart", at, micros)
                        .with(
                                transaction("SQL", "order.find", at, micros / 4)
                                        .with(event("SQL.Database", "orders", at)),
                                transaction("Cache.redis", "price:get", at, 500));
                if (i < 6) {
                    request.with(transaction("Call", "reserve", at, micros / 2).with(event("Call.app", "stock", at)));
                    frames.add(stock.binary(
                            transaction("Service", "reserve", at, micros / 3).with(event("Service.app", "shop", at))));
                }
                if (i == 0 && minute % 4 == 0) {
                    request.status("500")
                            .with(event("Error", "CardDeclined", at).status("ERROR"));
                }
                frames.add(shop.binary(request));
            }
            frames.add(LoneRecords.metric("shop", start, "orders", "C", Integer.toString(30 + minute % 7)));
            frames.add(LoneRecords.heartbeat(
                    "shop", "10.0.0.1", start, HEARTBEAT.formatted(22 + minute % 5, (200 + minute % 6 * 30) << 20)));
        }
        ConsoleProduct.deliver(to, frames);
        change(to, "POST", "deploys", "{'domain': 'shop', 'version': '2.0', 'time': '" + (FROM + 12 * MINUTE) + "'}");
        change(to, "PUT", "slos/Paying", "{'name': 'Paying', 'domain': 'shop', 'percent': 90}");
    }

    @Test
    void aDashboardMadeFromThreePagesIsSharedExportedAndLooksTheSameOnAnEmptyServer(@TempDir Path folder)
            throws IOException {
        window.go("transactions?service=shop&type=URL&name=/pay/*&range=3h")
                .button("Pin Latency")
                .click();
        window.field("Dashboard").selectOption("");
        window.field("Title").fill("Checkout 结算");
        window.assertAccessible("pin");
        finishPinning();
        pin("Failures");
        pin("Totals");
        window.go("business?service=shop&range=3h");
        pin("orders · Sum");
        window.go("explore?service=stock&range=3h").button("Pin Explore").click();
        window.button("Pin").click();
        window.link("Open the dashboard").click();
        assertThat(titles(window)).hasText(new String[] {"Latency", "Failures", "Totals", "orders · Sum", "Explore"});

        window.button("Edit").click();
        control("transactions.failures", "Remove the panel").click();
        control("transactions.totals", "Move earlier").click();
        control("transactions.latency", "Panel title").fill("<b>Paying</b>");
        control("transactions.latency", "Width").selectOption("half");
        control("business.sum", "Width").selectOption("half");
        window.assertAccessible("dashboard-editor");
        window.button("Save").click();
        window.button("Edit").waitFor();
        assertThat(titles(window)).hasText(new String[] {"Totals", "<b>Paying</b>", "orders · Sum", "Explore"});

        String place = "dashboard?name=checkout-结算&" + RANGE;
        window.go(place).assertFits("dashboard");
        assertThat(window.page.locator("[data-figure=count] dd")).hasText("120");
        assertThat(panel("transactions.latency")).containsText("Version 2.0");
        assertThat(panel("explore.table")).containsText("stock");
        String link = window.page.url();
        Assertions.assertThat(link).contains("service=shop").doesNotContain("range=");

        Picture shared = asAViewer(server, link);
        Assertions.assertThat(shared.text)
                .isEqualTo(window.page.locator(".dashboard").innerText());

        Path file = Files.writeString(folder.resolve("definitions.yaml"), catctl(server, "export"));
        try (ServerProcess empty = ConsoleProduct.startServer(folder.resolve("data"), "--checkpoint-interval=1s")) {
            Assertions.assertThat(catctl(empty, "apply", file.toString()))
                    .contains("add dashboard checkout-", "Applied.");
            sendTraffic(empty);
            Picture applied = asAViewer(empty, link.replace(":" + server.httpPort(), ":" + empty.httpPort()));
            Assertions.assertThat(applied.text).isEqualTo(shared.text);
            Assertions.assertThat(applied.pixelsUnlike(shared)).isEmpty();
        }

        window.field("Service").selectOption("stock");
        assertThat(panel("business.sum")).containsText("No data in this range");
        assertThat(panel("explore.table")).containsText("120 spans");
    }

    private record Picture(String text, BufferedImage image) {
        /** Less than this, of 255, is the smoothing of an edge. */
        private static final int VISIBLE = 16;

        List<Point> pixelsUnlike(Picture other) {
            Assertions.assertThat(image.getRaster().getBounds())
                    .isEqualTo(other.image.getRaster().getBounds());
            return IntStream.range(0, image.getWidth() * image.getHeight())
                    .mapToObj(pixel -> new Point(pixel % image.getWidth(), pixel / image.getWidth()))
                    .filter(at -> differ(image.getRGB(at.x, at.y), other.image.getRGB(at.x, at.y)))
                    .toList();
        }

        private static boolean differ(int rgb, int otherRgb) {
            return IntStream.of(0, 8, 16)
                    .anyMatch(shift -> Math.abs((rgb >> shift & 0xFF) - (otherRgb >> shift & 0xFF)) >= VISIBLE);
        }
    }

    /** Somebody else follows the link, and signs in. */
    private static Picture asAViewer(ServerProcess on, String link) throws IOException {
        change(on, "POST", "users", "{'name': 'bo', 'role': 'viewer', 'password': '" + ConsoleProduct.PASSWORD + "'}");
        try (Window viewer = Chromium.open(Screen.LIGHT).visit(link)) {
            ConsoleProduct.enter(viewer, "bo", ConsoleProduct.PASSWORD);
            assertThat(viewer.page.locator(".dashboard")).containsText("Version 2.0");
            assertThat(viewer.page.locator(".dashboard .chart .mark")).hasCount(2);
            assertThat(viewer.settle().button("Edit")).hasCount(0);
            Locator panels = viewer.page.locator(".dashboard");
            return new Picture(panels.innerText(), ImageIO.read(new ByteArrayInputStream(panels.screenshot())));
        }
    }

    @Test
    void whateverAPageOffersToPinIsAcceptedAndDrawn() {
        save("all", "'title': 'All', 'service': 'shop', 'panels': []");
        int pinned = 0;
        for (Map.Entry<String, Integer> pins : List.of(
                Map.entry("?sort=-count&filter=sho", 1),
                Map.entry("transactions?type=URL&by=host&compare=day", 6),
                Map.entry("events?filter=sql&sort=-count", 4),
                Map.entry("problems?kind=error", 2),
                Map.entry("cross?", 3),
                Map.entry("cross?caller=shop&callee=stock", 4),
                Map.entry("cost?", 4),
                Map.entry("cost?type=URL&name=/cart", 4),
                Map.entry("storage?", 3),
                Map.entry("storage?scope=service&kind=database&resource=orders", 5),
                Map.entry("business?name=orders", 3),
                Map.entry("heartbeats?group=(common)&name=heapUsedBytes", 5),
                Map.entry("alerts?tab=slos", 1),
                Map.entry("explore?spans=all&where.type=SQL&minMs=1", 2))) {
            // A page may ask for its charts only after it has drawn what came first.
            assertThat(window.go(pins.getKey() + "&service=shop&" + RANGE)
                            .page
                            .locator("main button[aria-label^='Pin ']"))
                    .hasCount(pins.getValue());
            // A click from within the page takes a tenth of the time of a real one.
            pinned += (int) window.page.evaluate("""
                    async () => {
                      const shown = async (selector) => {
                        while (!document.querySelector(selector)) await new Promise((next) => setTimeout(next));
                        return document.querySelector(selector);
                      };
                      const pins = document.querySelectorAll("main button[aria-label^='Pin ']");
                      for (const pin of pins) {
                        pin.click();
                        const dashboard = await shown("dialog select");
                        dashboard.value = "all";
                        dashboard.dispatchEvent(new Event("change"));
                        (await shown("dialog:not(:has([name=title])) [type=submit]")).click();
                        const outcome = await shown("dialog :is(.notice, .field-error)");
                        if (!outcome.matches(".good")) throw new Error(`${pin.title}: ${outcome.textContent}`);
                        document.querySelector("dialog button").click();
                        await shown("main:not(:has(dialog))");
                      }
                      return pins.length;
                    }""");
        }

        window.go("dashboard?name=all&" + RANGE).assertFits("dashboard-of-all");
        assertThat(window.page.locator(".pinned:has(canvas, tbody tr, .tile, .histogram, .heat-map)"))
                .hasCount(pinned);
        assertThat(window.page.locator(".pinned .empty")).hasCount(0);
        assertThat(panel("events.table").locator("tbody tr")).hasCount(1);
        assertThat(panel("overview.table").locator("tbody tr")).hasCount(1);
        assertThat(control("overview.table", "Open its page"))
                .hasAttribute("href", Pattern.compile("^#/\\?.*filter=sho"));
        assertThat(panel("explore.table")).containsText("At least (ms): 1");
        panel("storage.totals").getByLabel("Open its page").click();
        assertThat(window.page.locator(".breadcrumbs")).containsText("orders");
        Assertions.assertThat(window.page.url()).contains("scope=service", RANGE);
    }

    @Test
    void theOverviewsTableCanBeOfOneServiceOrOfAll() {
        save("health", "'title': 'Health', 'service': 'stock', 'panels': [{'page': 'overview', 'panel': 'table'}]");

        window.go("dashboard?name=health&" + RANGE);
        assertThat(panel("overview.table").locator("tbody tr")).hasCount(1);
        assertThat(window.row("stock")).containsText("120");
        window.button("Edit").click();
        control("overview.table", "Service").selectOption("*");
        assertThat(window.row("shop")).containsText("200");
    }

    @Test
    void pinningToADashboardOfAnotherEnvironmentSaysThatThePanelWillShowThatOne() {
        save("live", "'title': 'Live', 'environment': 'production', 'panels': []");
        save("staged", "'title': 'Staged', 'environment': 'staging', 'panels': []");
        window.go("?environment=staging").button("Pin Overview").click();
        Locator notice = window.page.locator("dialog .notice");

        window.field("Dashboard").selectOption("live");
        assertThat(notice).containsText("opens in production, so the panel will show that environment and not staging");
        window.field("Dashboard").selectOption("staged");
        assertThat(notice).hasCount(0);
    }

    @Test
    void explorePanelsScanOneAtATimeEvenPastOneThatFails() {
        save("scans", """
                'title': 'Scans', 'service': 'shop', 'panels': [
                  {'page': 'explore', 'panel': 'table'}, {'page': 'explore', 'panel': 'heat-map'},
                  {'page': 'explore', 'panel': 'table', 'service': 'stock', 'params': {'by': 'host'}},
                  {'page': 'transactions', 'panel': 'totals'}]""");
        List<Route> asked = new ArrayList<>();
        window.page.route(Pattern.compile("/api/v1/explore\\?"), asked::add);
        try {
            window.page.evaluate("place => location.hash = place", "#/dashboard?name=scans&" + RANGE);
            assertThat(window.page.locator("[data-figure=count] dd")).hasText("200");
            for (int turn = 1; turn <= 3; turn++) {
                int due = turn;
                window.page.waitForCondition(() -> asked.size() >= due);
                Assertions.assertThat(asked).hasSize(turn);
                if (turn == 1) {
                    asked.get(0).abort();
                } else {
                    asked.get(turn - 1).resume();
                }
            }
            assertThat(window.row("10.0.0.2")).containsText("120");
            window.excuse("ERR_FAILED");
        } finally {
            window.page.unrouteAll();
        }
    }

    @Test
    void exploreAndDeploysTakeWhatAnAssistantsLinkNarrowsThemTo() {
        window.go("explore?service=shop&minMs=50&" + RANGE).assertShows("24 spans");
        window.link("At least (ms): 50").click();
        window.assertShows("200 spans");

        window.go("deploys?service=stock&scope=service&" + RANGE).assertShows("No deploy in this range");
        window.link("All services").click();
        window.assertShows("2.0");
    }

    @Test
    void aPanelBecomesARuleOnExactlyItsCalls() {
        save("ruled", """
                'title': 'Ruled', 'service': 'stock', 'panels': [
                  {'page': 'transactions', 'panel': 'latency', 'service': 'shop', 'params': {'type': 'URL', 'name': '/pay/*'}},
                  {'page': 'transactions', 'panel': 'rate', 'params': {'name': 'reserve', 'host': '10.0.0.2'}},
                  {'page': 'cross', 'panel': 'table'}]""");

        window.go("dashboard?name=ruled");
        assertThat(window.page.getByLabel("Make an alert rule")).hasCount(1);
        window.link("Make an alert rule").click();
        window.field("Threshold (ms)").fill("500");
        window.button("Save").click();
        window.link("shop Latency").waitFor();

        JsonNode rule = server.api()
                .get("/api/v1/rules")
                .path("rules")
                .valueStream()
                .filter(one -> one.path("name").asText().equals("shop Latency"))
                .findFirst()
                .orElseThrow();
        Assertions.assertThat(List.of(
                        "/source",
                        "/domain",
                        "/where/type",
                        "/where/name",
                        "/conditions/0/measure",
                        "/conditions/0/atLeast"))
                .map(field -> rule.at(field).asText())
                .containsExactly("transaction", "shop", "URL", "/pay/\\*", "p99", "500.0");
    }

    @Test
    void aRuleOnAHeartbeatStartsInItsUnitAndItsDirection() {
        save("hosts", """
                'title': 'Hosts', 'service': 'shop', 'panels': [
                  {'page': 'heartbeats', 'panel': 'cpu'}, {'page': 'heartbeats', 'panel': 'memory'}]""");

        window.go("dashboard?name=hosts");
        control("heartbeats.cpu", "Make an alert rule").click();
        assertThat(window.field("Threshold")).hasValue("0.9");
        window.go("dashboard?name=hosts");
        control("heartbeats.memory", "Make an alert rule").click();
        assertThat(window.field("Comparison")).hasValue("atMost");
    }

    @Test
    void inAnEnvironmentThatLacksItsServiceADashboardSaysSoAndShowsNoOthersSlo() {
        save("absent", """
                'title': 'Absent', 'service': 'shop', 'panels': [
                  {'page': 'slos', 'panel': 'table'}, {'page': 'events', 'panel': 'rate', 'service': 'shpo'}]""");

        window.go("dashboard?name=absent").assertShows("No service named shpo has reported.");
        assertThat(panel("slos.table")).containsText("Paying");
        window.go("dashboard?name=absent&environment=staging").assertShows("shop reports only in other environments.");
        assertThat(panel("slos.table")).containsText("None");
    }

    @Test
    void everyServiceHasOneThatCanBeCopied() {
        window.go("dashboards?" + RANGE).link("shop").click();
        window.assertAccessible("dashboard-of-a-service");
        assertThat(window.page.locator("[data-figure=count] dd")).hasText("200");
        assertThat(window.page.locator(".pinned .empty")).hasCount(0);
        try (Window chinese = window.another(Screen.DARK_IN_CHINESE);
                Window phone = window.another(Screen.PHONE)) {
            chinese.go("dashboard?service=shop&" + RANGE).assertAccessible("dashboard-of-a-service");
            phone.go("dashboard?service=shop&" + RANGE).assertFits("dashboard-of-a-service");
        }
        List<String> titles = titles(window).allInnerTexts();

        window.button("Save a copy").click();
        window.button("Save").click();

        window.button("Edit").waitFor();
        Assertions.assertThat(titles(window).allInnerTexts()).isEqualTo(titles);
        window.go("dashboards").assertFits("dashboards-saved");
        window.link("shop").click();
        window.button("Edit").click();
        window.button("Remove").click();
        window.page.locator("dialog [type=submit]").click();
        window.assertShows("Saved dashboards");
        Assertions.assertThat(stored("shop").isMissingNode()).isTrue();
    }

    @Test
    void anEditAndSomebodyElsesPinAreMerged() {
        String rate = "{'page': 'events', 'panel': 'rate'}";
        save("both", "'title': 'Both', 'service': 'shop', 'panels': [" + rate + "]");
        window.go("dashboard?name=both").button("Edit").click();
        window.field("Panel title").fill("Mine");
        save(
                "both",
                "'title': 'Both', 'service': 'shop', 'panels': [" + rate
                        + ", {'title': 'Theirs', 'page': 'slos', 'panel': 'table'}]");

        window.button("Save").click();
        window.button("Merge both").click();
        window.button("Save").click();

        window.button("Edit").waitFor();
        Assertions.assertThat(stored("both").path("panels").findValuesAsText("title"))
                .containsExactly("Mine", "Theirs");
        window.excuse("409");
    }

    @Test
    void aWallScreenRefreshesByItselfAndSaysWhenItIsStale() throws IOException {
        save("wall", "'title': 'Wall', 'service': 'kiosk', 'panels': [{'page': 'transactions', 'panel': 'totals'}]");
        try (Window wall = window.another(Screen.LIGHT).withClock()) {
            wall.go("dashboard?name=wall").link("Wall screen").click();
            assertThat(wall.page.locator(".sidebar")).isHidden();
            wall.settle().assertShows("No data in this range");

            ConsoleProduct.deliver(server, List.of(new Sender("kiosk").binary(transaction("URL", "/", TO, 1_000))));
            wall.page.clock().fastForward(30_000);
            assertThat(wall.page.locator("[data-figure=count] dd")).hasText("1");
            wall.assertAccessible("wall");

            wall.page.route("**/api/v1/**", Route::abort);
            wall.page.clock().fastForward(30_000);
            wall.assertShows("The server last answered at");
            assertThat(wall.page.locator("[data-figure=count]")).hasCount(0);

            wall.page.unrouteAll();
            wall.page.clock().fastForward(30_000);
            assertThat(wall.page.locator("[data-figure=count] dd")).hasText("1");
            assertThat(wall.page.locator("main")).not().containsText("Stale");
            wall.page.keyboard().press("Escape");
            assertThat(wall.page.locator(".sidebar")).isVisible();
            wall.excuse("ERR_FAILED");
        }
    }

    /** To the dashboard that was last pinned to. */
    private static void pin(String title) {
        window.button("Pin " + title).click();
        finishPinning();
    }

    private static void finishPinning() {
        window.button("Pin").click();
        window.button("Close").click();
    }

    private static Locator titles(Window of) {
        return of.page.locator(".pinned-head h2");
    }

    private static Locator panel(String name) {
        return window.page.locator("[data-panel='" + name + "']");
    }

    private static Locator control(String panel, String label) {
        return panel(panel).getByLabel(label, new Locator.GetByLabelOptions().setExact(true));
    }

    private static JsonNode stored(String name) {
        return server.api().get("/api/v1/dashboards?name=" + name).at("/dashboards/0");
    }

    private static void save(String name, String fields) {
        change(server, "PUT", "dashboards/" + name, "{'name': '" + name + "', " + fields + "}");
    }

    /** The JSON has single quotes. */
    private static void change(ServerProcess on, String method, String path, String json) {
        Api.Reply reply = on.api().call(method, "/api/v1/" + path, json.replace('\'', '"'));
        Assertions.assertThat(reply.status()).as(reply.body()).isLessThan(300);
    }

    private static String catctl(ServerProcess on, String... arguments) throws IOException {
        Map<String, String> variables =
                Map.of("CAT_URL", "http://127.0.0.1:" + on.httpPort(), "CAT_ADMIN_TOKEN", ServerProcess.TOKEN);
        Installation.Outcome outcome =
                Installation.run(Installation.shared().command("catctl", variables, List.of(arguments)));
        Assertions.assertThat(outcome.status()).as(outcome.err()).isZero();
        return outcome.out();
    }
}
