package io.catamount.distribution;

import static io.catamount.distribution.DemoProcess.CAUSE_STATEMENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.FilePayload;
import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.SubPathProxy;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The console in a real browser, over the demo's shop. It runs within {@link DemoIT}, as a demo is slow to start. */
abstract class ConsoleOverDemo {
    private static final long MINUTE = 60_000;

    private static DemoProcess demo;

    /** Signed in, for the tests that need no window of their own. */
    private static Window window;

    /** Half an hour that takes in the start of the incident, and whose counts no longer change. */
    private static long from;

    private static long to;

    @BeforeAll
    static void signIn() {
        to = (System.currentTimeMillis() / MINUTE - 2) * MINUTE;
        from = to - 30 * MINUTE;
        demo = DemoIT.demo;
        window = signedIn(demo.link());
    }

    @AfterEach
    void leaveThePage() {
        window.reset();
        window.assertNoFaults();
    }

    @AfterAll
    static void closeWindow() {
        window.close();
    }

    private static Window signedIn(String link) {
        Window opened = Chromium.open(Screen.LIGHT).visit(link);
        opened.page.locator(".shell").waitFor();
        return opened.settle();
    }

    private static String range() {
        return "from=" + from + "&to=" + to;
    }

    private static void assertShowsTheIncidentsTrace(Window window) {
        PlaywrightAssertions.assertThat(window.page.locator(".longest a").first())
                .containsText(CAUSE_STATEMENT);
        PlaywrightAssertions.assertThat(window.page.locator(".call").first()).containsText("storefront");
    }

    @Test
    void theOverviewLeadsToTheIncidentsTraceInOneClick() {
        window.go("");
        PlaywrightAssertions.assertThat(window.page.locator("header")).containsText("Demo data");
        PlaywrightAssertions.assertThat(window.page.locator(".finding").first()).containsText("inventory");

        window.link("Open the trace").click();

        assertShowsTheIncidentsTrace(window);
    }

    @ParameterizedTest
    @CsvSource({"LIGHT,Version 1.1.0,of the bad requests", "DARK_IN_CHINESE,版本 1.1.0,在异常请求中"})
    void theFirstScreenNamesTheBadCanaryAndTheBadTenant(Screen screen, String canary, String tenant) {
        try (Window own = window.another(screen)) {
            own.go("");

            for (String words : List.of(canary, "tenant.id=globex")) {
                PlaywrightAssertions.assertThat(own.page
                                .locator(".findings > li")
                                .getByText(words)
                                .first())
                        .isInViewport();
            }
            PlaywrightAssertions.assertThat(own.page
                            .locator(".findings > li")
                            .filter(new Locator.FilterOptions().setHasText("tenant.id=globex")))
                    .containsText(tenant);
        }
    }

    @Test
    void theCanaryIsMarkedOnItsChartsAndJudgedWorse() {
        window.go("transactions?service=catalog").link("Version 1.1.0").first().click();

        PlaywrightAssertions.assertThat(
                        window.page.locator(".findings > li").filter(new Locator.FilterOptions().setHasText("catalog")))
                .containsText("Worse");
    }

    @Test
    void exploringLeadsFromASlowRegionToItsAttributeAndFromAGroupToItsTraces() {
        window.go("explore?service=catalog&range=15m");
        BoundingBox map = window.page.locator(".heat-map svg").boundingBox();
        window.page.mouse().move(map.x + 1, map.y + 1);
        window.page.mouse().down();
        window.page.mouse().move(map.x + map.width - 1, map.y + map.height / 4);
        window.page.mouse().up();
        window.assertShows("version = 1.1.0");
        window.assertAccessible("explore-region");

        window.go("explore?service=storefront&range=15m");
        window.field("Attribute").fill("tenant.id");
        PlaywrightAssertions.assertThat(window.page.locator("#attribute-values option"))
                .hasCount(4);
        window.field("Value").fill("acme");
        window.button("Add filter").click();
        window.field("Group by").fill("tenant.id");
        window.button("Group").click();
        PlaywrightAssertions.assertThat(window.page.locator("td[data-column='key.tenant.id']"))
                .hasText(new String[] {"acme"});
        window.page.locator("tbody a").click();
        window.link("URL GET /search").first().click();
        window.assertShows("acme");
    }

    @Test
    void aDashboardAndTheRuleFromItsPanelFollowItsEnvironment() {
        String service = demo.api()
                .get("/api/v1/domains?environment=staging")
                .at("/domains/0/name")
                .asText();
        String dashboard = """
                {"name": "staged", "title": "Staged", "service": "%s", "environment": "staging",
                 "panels": [{"page": "transactions", "panel": "totals"}]}""".formatted(service);
        assertThat(demo.api()
                        .call("PUT", "/api/v1/dashboards/staged", dashboard)
                        .status())
                .isEqualTo(200);

        window.go("dashboard?name=staged&" + range());
        for (String environment : List.of("staging", "production")) {
            long count = demo.api()
                    .report("top", service, from, to, "environment", environment)
                    .at("/total/count")
                    .asLong();
            PlaywrightAssertions.assertThat(window.page.locator("[data-figure=count] dd"))
                    .hasText(String.format(Locale.ROOT, "%,d", count));
            window.field("Environment").selectOption("production");
        }
        window.settle().link("Make an alert rule").click();
        PlaywrightAssertions.assertThat(window.page.locator("main [name=environment]"))
                .hasValue("production");
    }

    @Test
    void theWorstServiceLeadsThereInThree() {
        window.go("");
        window.page.locator("tbody a").first().click();
        window.page.locator("main").getByText("What changed?").click();
        window.link("Open the trace").click();

        assertShowsTheIncidentsTrace(window);
    }

    @ParameterizedTest
    @EnumSource
    void everyPageOpensAndIsAccessible(Screen screen) {
        try (Window own = window.another(screen)) {
            List<String> pages = own.go("?service=checkout").page.locator(".sidebar li a").all().stream()
                    .map(link -> link.getAttribute("href").substring(2))
                    .toList();
            assertThat(pages).hasSize(23);
            for (String page : pages) {
                if (screen != Screen.LIGHT
                        && !PackagedProduct.LONG
                        && !page.matches("(|transactions|limits|map)\\?.*")) {
                    continue;
                }
                own.go(page).assertAccessible(page.startsWith("?") ? "overview" : page.replaceFirst("\\?.*", ""));
            }
            own.go("").page.locator(".finding .button").first().click();
            own.page.locator(".calls").waitFor();
            own.assertAccessible("trace");
            if (screen != Screen.LIGHT && !PackagedProduct.LONG) {
                return;
            }
            for (String tab : List.of("thresholds", "names", "users", "tokens", "audit", "account")) {
                assertTab(own.go("settings?tab=" + tab), "settings-" + tab);
            }
            for (String tab : List.of("history", "rules", "slos", "silences", "routes", "senders")) {
                assertTab(own.go("alerts?tab=" + tab), "alerts-" + tab);
            }
            own.go("live?service=checkout&view=tree").assertAccessible("live-tree");
            own.go("events").assertAccessible("pick-a-service");
            for (String report : List.of(
                    "transactions?compare=day&", "problems?kind=error&", "cross?", "cost?", "business?", "storage?")) {
                own.go(report + "service=checkout")
                        .page
                        .locator("tbody a")
                        .first()
                        .click();
                own.page.locator(".breadcrumbs").waitFor();
                assertTab(own, report.replaceFirst("\\?.*", "-picked"));
            }

            own.go("").page.locator(".time-button").click();
            own.assertAccessible("time-picker");
            own.page.keyboard().press("Escape");
            own.page.locator(".jump-button").click();
            own.page.locator("[role=option]").first().waitFor();
            own.assertAccessible("jump-box");
        }
    }

    /** Axe takes seconds for each, so by default it sees each page only as that first opens. */
    private static void assertTab(Window window, String name) {
        if (PackagedProduct.LONG) {
            window.assertAccessible(name);
        } else {
            window.assertFits(name);
        }
    }

    @ParameterizedTest
    @CsvSource({"LIGHT,Alerts firing: 2,Open the profile", "DARK_IN_CHINESE,2 条告警触发中,查看剖析"})
    void theCanarysAlertLeadsToTheGuiltyMethodInThreeClicks(Screen screen, String firing, String profile) {
        awaitBothAlerts();
        try (Window own = window.another(screen)) {
            own.go("").link(firing).click();
            own.link("Bad deploy").click();
            own.assertShows("Catalog.compileEveryRule");
            own.link(profile).click();

            PlaywrightAssertions.assertThat(
                            own.page.locator("td[data-column='method']").first())
                    .containsText("Catalog.compileEveryRule");
            PlaywrightAssertions.assertThat(
                            own.page.locator(".flame-frames .grew").last())
                    .containsText("compileEveryRule");
            own.assertAccessible("profile-of-a-canary");
            own.page.locator(".flame input[type=search]").fill("COMPILE");
            PlaywrightAssertions.assertThat(
                            own.page.locator(".flame-frames .found").first())
                    .containsText("compileEveryRule");
        }
    }

    @Test
    void aSlowSpanHasItsFlameGraph() {
        String id = demo.api()
                .get("/api/v1/traces?domain=catalog&where.version=1.1.0&minMs=55&" + range())
                .at("/traces/0/id")
                .asText();
        window.go("trace?id=" + id)
                .page
                .locator(".call")
                .filter(new Locator.FilterOptions().setHasText("Servicecatalog."))
                .first()
                .click();

        PlaywrightAssertions.assertThat(window.page.locator(".flame-frames")).containsText("compileEveryRule");
        window.assertAccessible("profile-of-a-span");
    }

    /** While the rules catch up, the incident before this one fires too, and then ends. */
    private static void awaitBothAlerts() {
        Await.until(
                () -> demo.api().get("/api/v1/alerts"),
                alerts -> alerts.path("judgedUntil").asLong() > System.currentTimeMillis() - 180_000
                        && alerts.findValuesAsText("state").equals(List.of("firing", "firing")));
    }

    @Test
    void anAlertLeadsToItsTraceAndItsRuleIsBackTestedAsItIsEdited() {
        awaitBothAlerts();
        window.go("");
        window.link("Alerts firing: 2").click();
        window.link("Checkouts are failing").click();
        window.assertShows("Not sent: no matching route or sender");
        window.button("Acknowledge").click();
        window.assertShows("Acknowledged demo");
        window.assertAccessible("alert");
        window.link("Open the trace").click();
        assertShowsTheIncidentsTrace(window);

        window.go("alerts?tab=rules").link("Checkouts are failing").click();
        window.button("Run the back-test").click();
        window.page.locator("tbody tr").first().waitFor();
        window.assertAccessible("rule");
        window.field("Minimum calls").fill("100000");
        window.button("Run the back-test").click();
        window.assertShows("Times it would have fired: 0");

        window.go("alerts?tab=rules").button("Discard my changes").click();
        window.link("Checkouts are failing").click();
        window.field("Description").fill("Seen by nobody <yet>");
        window.button("Save").click();
        window.link("Checkouts are failing").waitFor();
        assertThat(demo.api().get("/api/v1/rules").findValuesAsText("description"))
                .contains("Seen by nobody <yet>");

        window.go("alerts?tab=silences").button("Add a silence").click();
        window.field("Service").fill("retired-*");
        window.button("Add a silence").click();
        window.assertShows("retired-*");
    }

    @Test
    void aLimitGoesFromProposalToShadowToEnforcementAndBack() {
        try (Window own = window.another(Screen.LIGHT).withClock()) {
            own.go("transactions?service=storefront&type=URL")
                    .link("GET /product/{id}")
                    .click();
            own.link("Propose a limit").click();
            own.assertShows("The busiest healthy minute");
            own.assertAccessible("limits-proposal");
            // The demo's traffic would not reach the proposal while a test waits.
            own.field("Calls per second").fill("0");
            own.button("Try it in shadow mode").click();
            awaitCounted(own, "shadow", 1);
            PlaywrightAssertions.assertThat(own.page.locator("td[data-column=blocked]"))
                    .hasText("0");

            own.button("Enforce").click();
            awaitCounted(own, "blocked", 2);
            own.assertAccessible("limits-enforced");
            own.button("Edit").click();
            own.assertAccessible("limits-edit");
            own.button("Cancel").click();

            own.button("Roll back to this").click();
            awaitCounted(own, "shadow", 3);
            PlaywrightAssertions.assertThat(own.page.locator("td[data-column=mode]"))
                    .hasText("Shadow");

            own.button("Import").click();
            own.field("Rule file (JSON)")
                    .setInputFiles(new FilePayload(
                            "flow.json",
                            "application/json",
                            "[{\"resource\":\"<b>\",\"count\":5},{\"resource\":\"a\",\"count\":5,\"strategy\":2}]"
                                    .getBytes(UTF_8)));
            own.assertShows("Rule 2, on a, is left out");
            own.button("Add them in shadow mode").click();
            own.assertShows("<b>Calls per second: 5");

            own.go("transactions?service=storefront&type=URL");
            PlaywrightAssertions.assertThat(own.row("GET /product/{id}").locator("[data-column=blocked]"))
                    .not()
                    .hasText("0");
        }
    }

    private static void awaitCounted(Window window, String column, int version) {
        window.fastForwardUntil(
                window.page.locator("td[data-column=runs]").last().getByText("Version " + version));
        window.fastForwardUntil(window.page.locator("td[data-column=" + column + "] a"));
        PlaywrightAssertions.assertThat(
                        window.page.locator("td[data-column=runs]").last())
                .hasText("Version " + version);
        PlaywrightAssertions.assertThat(window.page.locator("td[data-column=" + column + "] a"))
                .isVisible();
    }

    @Test
    void theNumbersOnScreenAreThoseOfTheApi() {
        window.go("?" + range());
        JsonNode services = demo.api().get("/api/v1/reports/top?" + range()).path("rows");
        assertThat(services)
                .hasSize(7)
                .allSatisfy(row -> assertShown(
                        row,
                        column -> window.row(row.path("domain").asText())
                                .locator("[data-column=" + column + "]")
                                .innerText()));

        window.go("transactions?service=inventory&type=SQL&" + range());
        JsonNode statements = demo.api().report("transaction", "inventory", from, to, "type", "SQL");
        assertShown(
                statements.path("total"),
                figure -> window.page.locator("[data-figure=" + figure + "] dd").innerText());
        assertThat(statements.path("rows"))
                .isNotEmpty()
                .allSatisfy(row -> assertShown(
                        row,
                        column -> window.row(row.path("name").asText())
                                .locator("[data-column=" + column + "]")
                                .innerText()));
        assertThat(window.page.locator(".histogram li").all().stream()
                        .mapToLong(bar -> Long.parseLong(bar.getAttribute("data-count")))
                        .sum())
                .isEqualTo(statements.at("/total/count").asLong());
    }

    /** A count is shown exactly, a duration to three digits, and a share to a tenth of a percent or better. */
    private static void assertShown(JsonNode figures, UnaryOperator<String> textOf) {
        long count = figures.path("count").asLong();
        assertThat(textOf.apply("count")).isEqualTo(String.format(Locale.ROOT, "%,d", count));
        assertThat(Double.parseDouble(textOf.apply("failed").replace("%", "")))
                .isCloseTo(100 * figures.path("failures").asDouble() / (double) count, within(0.051));
        String[] p99 = textOf.apply("p99Ms").split(" ", -1);
        double exact = figures.path("p99Ms").asDouble();
        assertThat(Double.parseDouble(p99[0]) * Map.of("ms", 1, "s", 1_000).get(p99[1]))
                .isCloseTo(exact, within(exact * 0.0051));
    }

    @Test
    void aDeepLinkBringsBackTheWholeViewInTheViewersTimeZone() {
        window.go("");
        DateTimeFormatter local =
                DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm").withZone(ZoneId.of(Chromium.ZONE));
        window.row("checkout").locator("a").click();
        window.button("Last hour").click();
        window.field("From").fill(local.format(Instant.ofEpochMilli(from)));
        window.field("To").fill(local.format(Instant.ofEpochMilli(to)));
        window.button("Apply").click();
        window.settle().link("SQL").click();
        window.settle().link("Yesterday").click();
        window.settle().button("p99").click();
        window.field("Filter").fill("select");
        window.settle().page.mouse().move(0, 0);
        String before = window.text();
        assertThat(before).contains("SELECT", "p99, baseline").doesNotContain("INSERT");
        assertThat(window.page.url()).contains(range());

        window.page.reload();

        assertThat(window.settle().text()).isEqualTo(before);
    }

    @Test
    void draggingAcrossAChartZoomsOrAsksWhatChanged() {
        window.go("transactions?service=inventory&" + range());
        dragOverTheLastFiveOfThirtyMinutes(window);
        window.link("Zoom in").click();
        assertThat(window.page.url()).endsWith("from=" + (to - 5 * MINUTE) + "&to=" + to + "&environment=production");

        window.page.goBack();
        dragOverTheLastFiveOfThirtyMinutes(window.settle());
        window.page.locator(".range-menu").getByText("What changed?").click();

        PlaywrightAssertions.assertThat(window.page.locator(".findings")).containsText(CAUSE_STATEMENT);
    }

    @Test
    void oddRangesAreChartedAndMarkedForWhatTheyAre() {
        window.go("transactions?service=inventory&from=" + (to - 7 * 24 * 60 * MINUTE) + "&to=" + to + "&compare=week");
        window.assertShows("there is no data before");
        window.assertShows("Baseline · Incomplete");
        dragOverTheLastFiveOfThirtyMinutes(window);
        assertThat(window.link("Zoom in").getAttribute("href")).contains("to=" + to);

        window.go("transactions?service=inventory&from=" + (to - MINUTE) + "&to=" + to);
        window.page.locator(".u-over").first().hover();
        PlaywrightAssertions.assertThat(window.page.locator(".u-cursor-pt").first())
                .isInViewport();

        window.go("transactions?service=checkout&by=host&" + range());
        assertThat(window.page.locator("td[data-column=count]").allInnerTexts().stream()
                        .mapToLong(count -> Long.parseLong(count.replace(",", "")))
                        .sum())
                .isEqualTo(demo.api()
                        .report("top", "checkout", from, to)
                        .at("/total/count")
                        .asLong());
    }

    private static void dragOverTheLastFiveOfThirtyMinutes(Window window) {
        BoundingBox plot = window.page.locator(".u-over").first().boundingBox();
        window.page.mouse().move(plot.x + plot.width * 25.5 / 30, plot.y + 40);
        window.page.mouse().down();
        window.page.mouse().move(plot.x + plot.width + 10, plot.y + 40);
        window.page.mouse().up();
        PlaywrightAssertions.assertThat(window.page.locator(".u-select").first())
                .isVisible();
    }

    @Test
    void theKeyboardAloneReachesATrace() {
        window.go("");
        jump(window, "/", "invent");
        PlaywrightAssertions.assertThat(window.page.locator("h1")).hasText("inventory");
        jump(window, "Control+k", "update stock");
        PlaywrightAssertions.assertThat(window.page.locator(".breadcrumbs")).containsText(CAUSE_STATEMENT);

        window.settle();
        for (int stop = 0;
                stop < 100 && !"Slowest".equals(window.page.evaluate("document.activeElement.textContent"));
                stop++) {
            window.page.keyboard().press("Tab");
        }
        window.page.keyboard().press("Enter");

        assertShowsTheIncidentsTrace(window);
        String id = window.page.url().replaceFirst(".*id=", "");
        jump(window.go(""), "/", id);
        assertShowsTheIncidentsTrace(window);
    }

    private static void jump(Window window, String key, String typed) {
        window.page.keyboard().press(key);
        window.page.locator("[role=combobox]").waitFor();
        window.page.keyboard().type(typed);
        window.page.locator("[role=option]").first().waitFor();
        window.page.keyboard().press("Enter");
    }

    @Test
    void theThemeAndLanguageThatWerePickedAreKept() {
        try (Window own = window.another(Screen.LIGHT).go("settings")) {
            own.button("Dark theme").click();
            own.button("中").click();

            own.page.reload();

            PlaywrightAssertions.assertThat(own.page.locator("h1")).hasText("设置");
            PlaywrightAssertions.assertThat(own.page.locator("html")).hasAttribute("data-theme", "dark");
        }
    }

    @Test
    void itWorksBehindAProxyUnderASubPath() throws IOException {
        try (SubPathProxy proxy = new SubPathProxy(demo.httpPort());
                Window own = signedIn(demo.link().replaceFirst(".*?#", proxy.address() + "#"))) {
            own.go("map").page.locator(".node").first().waitFor();
            own.go("live?service=storefront");
            String first = own.page.locator("tbody").innerText();
            PlaywrightAssertions.assertThat(own.page.locator("tbody"))
                    .not()
                    .hasText(
                            first,
                            new com.microsoft.playwright.assertions.LocatorAssertions.HasTextOptions()
                                    .setUseInnerText(true));

            assertThat(own.page.context().cookies())
                    .isNotEmpty()
                    .allSatisfy(cookie -> assertThat(cookie.path + "/").isEqualTo(SubPathProxy.PATH));
            own.go("settings").button("Sign out").click();
            own.assertShows("This is the demo");
        }
    }

    @Test
    void theFirstLoadIsUnder300Kilobytes() {
        try (Window own = signedIn(demo.link())) {
            Number bytes = (Number) own.page.evaluate(
                    "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)");

            System.out.println("The first load, with the overview's data, is " + bytes + " bytes");
            assertThat(bytes.longValue()).isBetween(30_000L, 300_000L);
        }
    }

    @Test
    void aPageThatCannotBeDrawnLeavesTheRestWorking() {
        try (Window own = window.another(Screen.LIGHT).go("settings")) {
            own.page.route(
                    "**/reports/dependency*",
                    route -> route.fulfill(new Route.FulfillOptions().setBody("{\"completeness\":{\"reasons\":[]}}")));

            own.link("Service map").click();
            own.assertShows("This could not be loaded");
            own.link("Server state").click();

            own.assertShows("Trees received");
            own.excuse("TypeError");
        }
    }
}
