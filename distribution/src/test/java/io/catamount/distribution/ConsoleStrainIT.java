package io.catamount.distribution;

import static io.catamount.distribution.browser.AwkwardTraffic.FORMULA;
import static io.catamount.distribution.browser.AwkwardTraffic.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.catamount.distribution.browser.AwkwardTraffic;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The console in a real browser, with data that is odd, large or incomplete. */
@SuppressWarnings("NullAway.Init")
@Tag("slow")
class ConsoleStrainIT extends ConsoleProduct {
    private static AwkwardTraffic traffic;

    /** It has the awkward traffic and a plug-in. A test that checks the whole overview starts its own. */
    private static ServerProcess shared;

    private static Window desktop;

    @BeforeAll
    static void startWithTraffic(@TempDir Path folder) throws IOException {
        Path plugins = Files.createDirectories(folder.resolve("plugins"));
        Files.copy(PluginIT.example(), plugins.resolve("example.jar"));
        shared = startServer(folder.resolve("data"), "--plugins", plugins.toString());
        desktop = asFirstAdministrator(shared, Screen.LIGHT);
        desktop.reset();
        traffic = new AwkwardTraffic(System.currentTimeMillis() - 20_000);
        deliver(shared, traffic.frames);
    }

    @AfterEach
    void checkForFaults() {
        desktop.reset();
        desktop.assertNoFaults();
    }

    @AfterAll
    static void stop() {
        try (ServerProcess last = shared) {
            desktop.close();
        }
    }

    static List<Screen> screens() {
        return LONG ? List.of(Screen.LIGHT, Screen.PHONE) : List.of(Screen.PHONE);
    }

    @ParameterizedTest
    @MethodSource("screens")
    void markupAndLongTextShowAsTextAndBreakNoLayout(Screen screen) {
        String service = "service=" + Api.escape(MARKUP);
        try (Window window = desktop.another(screen)) {
            for (String place : List.of(
                    "",
                    "storage",
                    "transactions?type=URL&",
                    "problems",
                    "traces",
                    "events",
                    "cross",
                    "cost",
                    "business",
                    "heartbeats",
                    "live",
                    "server")) {
                window.go(place + (place.contains("?") ? "" : "?") + service);
                if (place.equals("server")) {
                    window.page.locator("[type=search]").last().fill("img");
                }
                window.assertShows(MARKUP);
                window.assertFits("awkward-" + place.replaceFirst("\\?.*", ""));
                assertThat(window.page.locator("main img").count()).isZero();
            }

            window.go("transactions?type=URL&" + service).link(MARKUP).click();
            window.link("Latest").click();
            PlaywrightAssertions.assertThat(window.page.locator(".stacks pre"))
                    .hasText(MARKUP + ": " + MARKUP + "\n\tat a.B.c(B.java:1)");
            window.assertAccessible("awkward-trace");

            window.go("traces?type=URL&text=WWW&" + service)
                    .page
                    .locator("tbody a")
                    .click();
            PlaywrightAssertions.assertThat(window.page.locator(".call-detail h2"))
                    .containsText(AwkwardTraffic.LONG);
            window.assertAccessible("awkward-long-trace");

            window.go("problems?kind=error&" + service).link(MARKUP).click();
            PlaywrightAssertions.assertThat(window.page.locator("pre")).containsText(MARKUP + ": " + MARKUP);
            window.assertAccessible("awkward-stack");
        }
    }

    @Test
    void aFormulaStaysTextInTheDownloadedCsv() throws IOException {
        desktop.go("transactions?type=URL&service=" + Api.escape(MARKUP));

        Path csv =
                desktop.page.waitForDownload(() -> desktop.link("CSV").click()).path();

        assertThat(Files.readString(csv)).contains("'" + FORMULA, "订单 🧾").doesNotContainPattern("(?m)(^|,)\"?=");
    }

    @Test
    void thousandsOfNamesAndSpansAreAllReachedThoughFewAreDrawn() {
        desktop.go("transactions?service=wide&type=URL").assertShows("1–50 of 5,000");
        desktop.button("Max").click();
        PlaywrightAssertions.assertThat(desktop.page.locator("tbody tr").first())
                .containsText("/page-4999");
        desktop.field("Filter").fill("PAGE-123");
        PlaywrightAssertions.assertThat(desktop.page.locator("tbody tr")).hasCount(11);

        desktop.go("trace?id=" + traffic.largeTrace).assertShows("Spans: 10,001");
        Locator selected = desktop.page.locator(".call[aria-selected=true]");
        desktop.page.locator(".calls").press("End");
        PlaywrightAssertions.assertThat(selected).containsText("row-98");
        PlaywrightAssertions.assertThat(selected).isInViewport();
        assertThat(desktop.page.locator(".call").count()).isLessThan(100);
        desktop.page.keyboard().press("ArrowLeft");
        PlaywrightAssertions.assertThat(selected).containsText("batch-99");
        desktop.page.keyboard().press("ArrowLeft");
        PlaywrightAssertions.assertThat(selected).hasAttribute("aria-expanded", "false");
        desktop.page.reload();
        PlaywrightAssertions.assertThat(desktop.page.locator(".call").last()).containsText("batch-99");
        desktop.assertAccessible("large-trace");
    }

    @Test
    @Tag("long")
    void aMapOfAHundredServicesHasReadableNamesThatDoNotOverlapAndOpensOnTheTrouble() {
        desktop.go("map").assertAccessible("large-map");

        List<java.awt.geom.Rectangle2D> boxes = desktop.page.locator(".node").all().stream()
                .map(Locator::boundingBox)
                .<java.awt.geom.Rectangle2D>map(
                        box -> new java.awt.geom.Rectangle2D.Double(box.x, box.y, box.width, box.height))
                .toList();
        assertThat(boxes).hasSizeGreaterThanOrEqualTo(AwkwardTraffic.SERVICES).allSatisfy(box -> {
            assertThat(box.getHeight()).isGreaterThan(26);
            assertThat(boxes.stream().filter(box::intersects)).hasSize(1);
        });
        Locator failing = desktop.page.locator(".node.bad");
        PlaywrightAssertions.assertThat(failing).hasText("service-42");
        PlaywrightAssertions.assertThat(failing).isInViewport();

        failing.click();
        desktop.assertShows("Around service-42");
        assertThat(desktop.settle().page.locator(".node").allInnerTexts())
                .contains("service-22", "service-62", "db-12")
                .hasSizeLessThan(10);
    }

    @Test
    void missingDataIsMarkedWithItsReasonAndNeverPassesForHealth() throws IOException {
        ServerProcess server = startOwnServer();
        Sender shop = new Sender("shop");
        deliver(
                server,
                List.of(shop.binary(Call.transaction("URL", "/pay", now, 1_000)
                        .with(Call.event("RemoteCall", "", now).data("stock-0a000001-1-1")))));
        String trace = shop.lastId();
        try (Window window = asFirstAdministrator(server, Screen.LIGHT)) {
            window.go("").assertShows("No problems found");
            window.assertShows("All clear");

            deliver(
                    server,
                    List.of(shop.binary(Call.transaction(
                            "URL", "/pay", now + Duration.ofDays(2).toMillis(), 1_000))));
            window.button("Refresh").click();

            PlaywrightAssertions.assertThat(window.row("shop")).containsText("Incomplete");
            window.assertShows("but the data is incomplete");
            assertThat(window.text())
                    .contains("the server refused some message trees")
                    .doesNotContain("No problems found", "All clear");
            window.assertAccessible("incomplete-overview");

            window.link("shop").click();
            PlaywrightAssertions.assertThat(window.page.locator("[data-figure=count] .incomplete-mark"))
                    .hasAttribute("title", Pattern.compile("^Incomplete: the server refused some message trees"));
            window.assertAccessible("incomplete-transactions");
            window.go("server").assertShows("Large skew");
            window.assertAccessible("incomplete-server");
            window.go("trace?id=" + trace).assertShows("Message trees missing from this trace: 1.");
            window.go("?from=" + (now - 7_200_000) + "&to=" + (now - 3_600_000));
            PlaywrightAssertions.assertThat(window.row("shop")).not().containsText("No problems found");
        }
    }

    @Test
    void aProblemThatIsNoLongerAChangeIsStillACurrentIssue() throws IOException {
        ServerProcess server = startOwnServer();
        List<byte[]> frames = new ArrayList<>();
        Sender slow = new Sender("always-slow");
        Sender deserted = new Sender("deserted");
        for (int minute = 1; minute < 75; minute++) {
            for (int call = 0; call < 5; call++) {
                long at = now - minute * 60_000L;
                frames.add(slow.binary(Call.transaction("URL", "/", at, 5_000_000)));
                if (minute > 20 || (minute == 2 && call == 0)) {
                    frames.add(deserted.binary(Call.transaction("URL", "/", at, 1_000)));
                }
            }
        }
        deliver(server, frames);
        try (Window window = asFirstAdministrator(server, Screen.LIGHT)) {
            window.go("?from=" + (now - 7_200_000) + "&to=" + (now - 3_600_000));

            PlaywrightAssertions.assertThat(window.page.locator(".finding"))
                    .containsText(new String[] {"Traffic stoppeddeserted", "Slowalways-slow"});
            assertThat(window.text()).doesNotContain("All clear");
            assertThat(window.link("always-slow").getAttribute("href"))
                    .contains("range=15m")
                    .doesNotContain("from=");
            window.go("problems?service=always-slo").assertShows("No service named always-slo has reported.");
        }
    }

    @Test
    void aPlugInsReportGetsAPage() throws IOException {
        deliver(
                shared,
                List.of(new Sender("shop")
                        .binary(Call.transaction("URL", "/pay", now, 1_000)
                                .with(Call.event("A", "b", now), Call.event("A", "c", now)))));
        Await.until(() -> total(report(shared.api(), "tree-size", "shop")) == 1);

        desktop.go("?service=shop").link("tree-size").click();

        PlaywrightAssertions.assertThat(desktop.page.locator("td[data-column=maxSpans]"))
                .hasText("3");
        desktop.assertAccessible("plug-in");

        desktop.button("Pin maxSpans").click();
        desktop.field("Title").fill("Trees");
        desktop.button("Pin").click();
        desktop.link("Open the dashboard").click();
        PlaywrightAssertions.assertThat(desktop.page.locator(".pinned .legend")).hasText("maxSpans");
    }

    @Test
    void aServerThatHangsOrIsGoneTakesItsNumbersOffTheScreen() throws IOException {
        ServerProcess server = startOwnServer();
        deliver(server, List.of(new Sender("shop").binary(Call.transaction("URL", "/pay", now, 1_000))));
        try (Window window = asFirstAdministrator(server, Screen.LIGHT)) {
            window.page.evaluate(
                    "() => { const timeout = AbortSignal.timeout; AbortSignal.timeout = (ms) => timeout.call(AbortSignal, window.impatient ? 50 : ms); }");
            window.go("").assertShows("No problems found");
            window.page.route("**/api/v1/**", unanswered -> {});
            window.page.evaluate("window.impatient = true");
            window.button("Refresh").click();
            window.assertShows("The server did not answer in time.");
            window.page.evaluate("window.impatient = false");
            window.page.unrouteAll();

            window.go("trace?id=unheard-of").assertShows("There is no such trace");
            window.excuse("404");
            window.go("").assertShows("No problems found");

            server.terminate();
            window.button("Refresh").click();

            PlaywrightAssertions.assertThat(window.page.locator(".empty.failed"))
                    .hasCount(2);
            assertThat(window.text()).contains("The server cannot be reached.").doesNotContain("No problems found");
            window.excuse("net::ERR_");
        }
    }
}
