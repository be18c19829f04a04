package io.catamount.distribution;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.options.BoundingBox;
import io.catamount.distribution.SpringService.WayIn;
import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Limits as people make them: in a browser, for a real servlet filter and a real starter, with name rules on. */
@Tag("slow")
class ConsoleLimitsIT {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String PATTERNS = "{'type':'URL','pattern':'/stock/*'},{'type':'URL','pattern':'/files/*'}";

    private static ServerProcess server;
    private static SpringService stock;
    private static Application pages;
    private static int pagesPort;
    private static Window window;
    private static Window phone;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = ConsoleProduct.startServer(folder.resolve("data"));
        setPatterns(PATTERNS);
        stock = new SpringService("Stock", WayIn.STARTER, server, folder, "-Dcat.limits-file=off");
        pages = new Application(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dcat.domain=pages",
                        "-Dcat.servers=127.0.0.1:" + server.port(),
                        "-Dcat.limits-file=off",
                        "-cp",
                        SpringService.classPath("services", "starter"),
                        Path.of(System.getProperty("catamount.root"), "distribution/src/test/servlet/Pages.java")
                                .toString(),
                        folder.toString()),
                folder.resolve("pages.txt"));
        window = ConsoleProduct.asFirstAdministrator(
                server, Chromium.open(Screen.LIGHT).withClock());
        phone = window.another(Screen.PHONE);
        pagesPort = (int) pages.askNumber("port");
    }

    @AfterAll
    static void stop() {
        try (ServerProcess last = server;
                Window one = window;
                Window other = phone) {
            stock.kill();
            pages.kill();
        }
    }

    @Test
    void limitsProposedForFoldedNamesHoldAtTheServletFilter() throws Exception {
        assertThat(statuses(pagesPort, "/order/1", "/order/new", "/files/a/b.css"))
                .containsOnly(200);

        proposeAndEnforce("pages", "/order/{num}", 2);
        proposeAndEnforce("pages", "/files/*", 4);

        assertThat(statuses(pagesPort, "/order/2", "/order/new", "/files/c/d/e.js"))
                .containsExactly(429, 200, 429);
        assertCounts("/order/{num}", "1", "1");
        assertCounts("/files/*", "1", "1");
        window.assertAccessible("limits-seen");

        phone.go("limits?service=pages");
        assertThat(phone.row("/files/*").getByText("Blocked: 1")).isVisible();
        phone.assertAccessible("limits-seen");
    }

    @Test
    void limitsProposedForAPatternAndThenForTheRouteHoldAtTheStarter() throws Exception {
        assertThat(statuses(stock.port(), "/stock/pen")).containsOnly(200);
        proposeAndEnforce("stock", "/stock/*", 2);
        assertThat(statuses(stock.port(), "/stock/pen")).containsOnly(429);
        assertCounts("/stock/*", "1", "1");

        // Without the pattern, reports show the route, and the old name has no calls.
        setPatterns("{'type':'URL','pattern':'/files/*'}");
        Await.until(() -> statuses(stock.port(), "/stock/pen"), List.of(200)::equals);
        proposeAndEnforce("stock", "/stock/{item}", 4);
        assertThat(statuses(stock.port(), "/stock/ink", "/stock/ink/more")).containsExactly(429, 404);
    }

    @Test
    void aDoubleClickMakesOneChange() {
        save("clicks", "{'name':'pay','kind':'rate','limit':5,'shadow':true}");
        window.go("limits?service=clicks");

        slowDoubleClick(window.button("Enforce"), "Back to shadow");
        assertThat(limits("clicks").path("revision").asInt()).isEqualTo(2);

        slowDoubleClick(window.button("Roll back to this"), "Rolled back to version 1");
        assertThat(limits("clicks").path("revision").asInt()).isEqualTo(3);

        window.button("Enforce").dblclick();
        window.assertShows("Back to shadow");
        window.settle();
        assertThat(limits("clicks").path("revision").asInt()).isEqualTo(4);
    }

    @Test
    void twoEditorsOfOneRuleEraseNothingOfEachOther() {
        save("team", "{'name':'pay','kind':'rate','resource':'/pay','limit':5}");
        List.of(window, phone)
                .forEach(editor ->
                        editor.go("limits?service=team").button("Edit").click());
        phone.field("Limit").fill("50");
        window.field("Warm-up (s)").fill("30");
        saveDialog(phone);

        window.button("Save").click();
        assertThat(window.page.locator(".conflict")).containsText("Calls per second: 50");
        window.assertAccessible("limits-conflict");
        assertThat(limits("team").at("/rules/0/warmUpSeconds").isMissingNode()).isTrue();
        window.button("Merge both").click();
        saveDialog(window);

        JsonNode rule = limits("team").at("/rules/0");
        assertThat(List.of(
                        rule.path("limit").asInt(), rule.path("warmUpSeconds").asInt()))
                .containsExactly(50, 30);
        window.excuse("409");
    }

    @Test
    void aNewLimitGoesOntoAnothersChangeAndItsErrorsStandBesideTheirFields() {
        window.go("limits?service=adding").button("Add a limit").click();
        window.field("Name").fill("bank");
        window.field("Kind").selectOption("error_ratio");
        window.field("Transaction").fill("charge");
        window.field("Limit (%)").fill("150");
        save("adding", "{'name':'bank','kind':'rate','limit':5}");

        window.button("Save").click();
        assertThat(window.page.locator(".field-error")).hasText("Enter a value from 0% to 100%.");
        assertThat(window.page.locator("dialog")).not().containsText("rules[");
        window.assertAccessible("limits-error");
        window.field("Limit (%)").fill("50");
        window.button("Save").click();
        assertThat(window.field("Name")).hasAttribute("aria-invalid", "true");
        window.field("Name").fill("bank breaker");
        saveDialog(window);

        assertThat(limits("adding").path("rules").findValuesAsText("limit")).containsExactly("5.0", "0.5");
        window.excuse("409");
        window.excuse("400");
    }

    /** The rule admits nothing, so that no outcome depends on the time. */
    private static void proposeAndEnforce(String service, String name, int version) {
        String proposal =
                "/api/v1/limits/proposal?type=URL&domain=" + service + "&name=" + URLEncoder.encode(name, UTF_8);
        Await.until(() -> server.api().call(proposal).status() == 200);
        window.go("limits?service=" + service).page.reload();
        window.field("Transaction to limit").selectOption("[\"URL\",\"" + name + "\"]");
        window.field("Calls per second").fill("0");
        window.button("Try it in shadow mode").click();
        window.button("Enforce").click();
        Await.until(() -> limits(service).at("/instances/0/version").asInt() == version);
    }

    private static void assertCounts(String name, String seen, String blocked) {
        window.fastForwardUntil(window.row(name).locator("[data-column=blocked] a"));
        assertThat(window.row(name).locator("[data-column=seen]")).hasText(seen);
        assertThat(window.row(name).locator("[data-column=blocked]")).hasText(blocked);
    }

    /** The second click comes when the first has changed the page, and lands on whatever is there. */
    private static void slowDoubleClick(Locator button, String outcome) {
        button.click();
        window.assertShows(outcome);
        window.settle();
        BoundingBox next = window.button(outcome.startsWith("Back") ? outcome : "Roll back to this")
                .boundingBox();
        Mouse mouse = window.page.mouse();
        mouse.move(next.x + next.width / 2, next.y + next.height / 2);
        List<String> changes = new ArrayList<>();
        window.page.onRequest(request -> changes.add(request.method()));
        mouse.down(new Mouse.DownOptions().setClickCount(2));
        mouse.up(new Mouse.UpOptions().setClickCount(2));
        window.settle();
        assertThat(changes).doesNotContain("PUT", "POST");
    }

    private static void saveDialog(Window editor) {
        editor.button("Save").click();
        assertThat(editor.page.locator("dialog")).hasCount(0);
    }

    private static List<Integer> statuses(int port, String... paths) {
        return Stream.of(paths)
                .map(path -> HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .POST(HttpRequest.BodyPublishers.noBody())
                        .build())
                .map(request -> HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                        .join()
                        .statusCode())
                .toList();
    }

    private static JsonNode limits(String service) {
        return server.api().get("/api/v1/limits?domain=" + service);
    }

    private static void save(String service, String rule) {
        put("limits", "{'domain':'" + service + "','rules':[" + rule + "]}");
    }

    private static void setPatterns(String patterns) {
        put("settings/names", "{'paths':true,'sql':true,'patterns':[" + patterns + "]}");
    }

    private static void put(String path, String body) {
        Api.Reply reply = server.api().call("PUT", "/api/v1/" + path, body.replace('\'', '"'));
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    }
}
