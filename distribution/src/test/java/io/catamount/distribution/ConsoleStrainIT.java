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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The console in a real browser, with data that is odd, large or incomplete. */
class ConsoleStrainIT extends ConsoleProduct {
    private final AwkwardTraffic traffic = new AwkwardTraffic(now - 20_000);

    private ServerProcess startWithTraffic() throws IOException {
        ServerProcess server = start();
        deliver(server, traffic.frames);
        return server;
    }

    static List<Screen> screens() {
        return LONG ? List.of(Screen.LIGHT, Screen.PHONE) : List.of(Screen.PHONE);
    }

    @ParameterizedTest
    @MethodSource("screens")
    void markupAndLongTextShowAsTextAndBreakNoLayout(Screen screen) throws IOException {
        String service = "service=" + Api.escape(MARKUP);
        try (Window window = asFirstAdministrator(startWithTraffic(), screen)) {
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
            window.assertSound("awkward-trace");

            window.go("traces?type=URL&text=WWW&" + service)
                    .page
                    .locator("tbody a")
                    .click();
            PlaywrightAssertions.assertThat(window.page.locator(".call-detail h2"))
                    .containsText(AwkwardTraffic.LONG);
            window.assertSound("awkward-long-trace");

            window.go("problems?kind=error&" + service).link(MARKUP).click();
            PlaywrightAssertions.assertThat(window.page.locator("pre")).containsText(MARKUP + ": " + MARKUP);
            window.assertSound("awkward-stack");
        }
    }

    @Test
    void aFormulaStaysTextInTheDownloadedCsv() throws IOException {
        try (Window window = asFirstAdministrator(startWithTraffic(), Screen.LIGHT)) {
            window.go("transactions?type=URL&service=" + Api.escape(MARKUP));

            Path csv = window.page
                    .waitForDownload(() -> window.link("CSV").click())
                    .path();

            assertThat(Files.readString(csv)).contains("'" + FORMULA, "订单 🧾").doesNotContainPattern("(?m)(^|,)\"?=");
        }
    }

    @Test
    void thousandsOfNamesAndSpansAreAllReachedThoughFewAreDrawn() throws IOException {
        try (Window window = asFirstAdministrator(startWithTraffic(), Screen.LIGHT)) {
            window.go("transactions?service=wide&type=URL").assertShows("1–50 of 5,000");
            window.button("Max").click();
            PlaywrightAssertions.assertThat(window.page.locator("tbody tr").first())
                    .containsText("/page-4999");
            window.field("Filter").fill("PAGE-123");
            PlaywrightAssertions.assertThat(window.page.locator("tbody tr")).hasCount(11);

            window.go("trace?id=" + traffic.largeTrace).assertShows("Spans: 10,001");
            Locator selected = window.page.locator(".call[aria-selected=true]");
            window.page.locator(".calls").press("End");
            PlaywrightAssertions.assertThat(selected).containsText("row-98");
            PlaywrightAssertions.assertThat(selected).isInViewport();
            assertThat(window.page.locator(".call").count()).isLessThan(100);
            window.page.keyboard().press("ArrowLeft");
            PlaywrightAssertions.assertThat(selected).containsText("batch-99");
            window.page.keyboard().press("ArrowLeft");
            PlaywrightAssertions.assertThat(selected).hasAttribute("aria-expanded", "false");
            window.page.reload();
            PlaywrightAssertions.assertThat(window.page.locator(".call").last()).containsText("batch-99");
            window.assertSound("large-trace");
        }
    }

    @Test
    @Tag("long")
    void aMapOfAHundredServicesHasReadableNamesThatDoNotOverlapAndOpensOnTheTrouble() throws IOException {
        try (Window window = asFirstAdministrator(startWithTraffic(), Screen.LIGHT)) {
            window.go("map").assertSound("large-map");

            List<java.awt.geom.Rectangle2D> boxes = window.page.locator(".node").all().stream()
                    .map(Locator::boundingBox)
                    .<java.awt.geom.Rectangle2D>map(
                            box -> new java.awt.geom.Rectangle2D.Double(box.x, box.y, box.width, box.height))
                    .toList();
            assertThat(boxes)
                    .hasSizeGreaterThanOrEqualTo(AwkwardTraffic.SERVICES)
                    .allSatisfy(box -> {
                        assertThat(box.getHeight()).isGreaterThan(26);
                        assertThat(boxes.stream().filter(box::intersects)).hasSize(1);
                    });
            Locator failing = window.page.locator(".node.bad");
            PlaywrightAssertions.assertThat(failing).hasText("service-42");
            PlaywrightAssertions.assertThat(failing).isInViewport();

            failing.click();
            window.assertShows("Around service-42");
            assertThat(window.settle().page.locator(".node").allInnerTexts())
                    .contains("service-22", "service-62", "db-12")
                    .hasSizeLessThan(10);
        }
    }

    @Test
    void missingDataIsMarkedWithItsReasonAndNeverPassesForHealth() throws IOException {
        ServerProcess server = start();
        Sender shop = new Sender("shop");
        deliver(
                server,
                List.of(shop.binary(Call.transaction("URL", "/pay", now, 1_000)
                        .with(Call.event("RemoteCall", "", now).data("stock-0a000001-1-1")))));
        String trace = shop.lastId();
        try (Window window = asFirstAdministrator(server, Screen.LIGHT)) {
            window.go("").assertShows("No problem seen");
            window.assertShows("Nothing wrong was found");

            deliver(
                    server,
                    List.of(shop.binary(Call.transaction(
                            "URL", "/pay", now + Duration.ofDays(2).toMillis(), 1_000))));
            window.button("Refresh").click();

            PlaywrightAssertions.assertThat(window.row("shop")).containsText("Incomplete");
            window.assertShows("not everything could be seen");
            assertThat(window.text())
                    .contains("the server refused some trees")
                    .doesNotContain("No problem seen", "Nothing wrong");
            window.assertSound("incomplete-overview");

            window.link("shop").click();
            PlaywrightAssertions.assertThat(window.page.locator("[data-figure=count] .incomplete-mark"))
                    .hasAttribute("title", Pattern.compile("^Incomplete: the server refused some trees"));
            window.assertSound("incomplete-transactions");
            window.go("server").assertShows("Far off");
            window.assertSound("incomplete-server");
            window.go("trace?id=" + trace).assertShows("Trees of this trace that are missing: 1.");
            window.go("?from=" + (now - 7_200_000) + "&to=" + (now - 3_600_000));
            PlaywrightAssertions.assertThat(window.row("shop")).not().containsText("No problem seen");
        }
    }

    @Test
    void troubleThatIsNoLongerAChangeIsStillWrongRightNow() throws IOException {
        ServerProcess server = start();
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
                    .containsText(new String[] {"Slowalways-slow", "Traffic felldeserted"});
            assertThat(window.text()).doesNotContain("Nothing wrong");
            assertThat(window.link("always-slow").getAttribute("href"))
                    .contains("range=15m")
                    .doesNotContain("from=");
            window.go("problems?service=always-slo").assertShows("No service named always-slo has reported.");
        }
    }

    @Test
    void aPlugInsReportGetsAPage() throws IOException {
        Path plugins = Files.createDirectories(data.resolveSibling("plugins"));
        Files.copy(PluginIT.example(), plugins.resolve("example.jar"));
        ServerProcess server = start("--plugins", plugins.toString());
        deliver(
                server,
                List.of(new Sender("shop")
                        .binary(Call.transaction("URL", "/pay", now, 1_000)
                                .with(Call.event("A", "b", now), Call.event("A", "c", now)))));
        Await.until(() -> total(report(server.api(), "tree-size", "shop")) == 1);

        try (Window window = asFirstAdministrator(server, Screen.LIGHT)) {
            window.go("?service=shop").link("tree-size").click();

            PlaywrightAssertions.assertThat(window.page.locator("td[data-column=maxSpans]"))
                    .hasText("3");
            window.assertSound("plug-in");
        }
    }

    @Test
    void aServerThatHangsOrIsGoneTakesItsNumbersOffTheScreen() throws IOException {
        ServerProcess server = start();
        deliver(server, List.of(new Sender("shop").binary(Call.transaction("URL", "/pay", now, 1_000))));
        try (Window window = asFirstAdministrator(server, Screen.LIGHT)) {
            window.page.evaluate(
                    "() => { const timeout = AbortSignal.timeout; AbortSignal.timeout = (ms) => timeout.call(AbortSignal, window.impatient ? 50 : ms); }");
            window.go("").assertShows("No problem seen");
            window.page.route("**/api/v1/**", unanswered -> {});
            window.page.evaluate("window.impatient = true");
            window.button("Refresh").click();
            window.assertShows("The server did not answer in time.");
            window.page.evaluate("window.impatient = false");
            window.page.unrouteAll();

            window.go("trace?id=unheard-of").assertShows("There is no such trace");
            window.excuse("404");
            window.go("").assertShows("No problem seen");

            server.terminate();
            window.button("Refresh").click();

            PlaywrightAssertions.assertThat(window.page.locator(".empty.failed"))
                    .hasCount(2);
            assertThat(window.text()).contains("The server cannot be reached.").doesNotContain("No problem seen");
            window.excuse("net::ERR_");
        }
    }
}
