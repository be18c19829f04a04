package io.catamount.distribution;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.Route;
import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The behaviour that all forms share, in a real browser. Ana and Bo edit the same documents, Bo on a phone. */
@SuppressWarnings("NullAway.Init")
@Tag("slow")
class ConsoleEditingIT {
    private static ServerProcess server;
    private static Window ana;
    private static Window bo;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = ConsoleProduct.startServer(data);
        ana = ConsoleProduct.asFirstAdministrator(server, Screen.LIGHT);
        call("POST", "users", "{'name':'bo','role':'admin','password':'" + ConsoleProduct.PASSWORD + "'}");
        call(
                "PUT",
                "senders/ops",
                "{'type':'webhook','settings':{'secret':'0123456789abcdef0123456789abcdef','url':'http://127.0.0.1:"
                        + server.httpPort() + "'}}");
        bo = Chromium.open(Screen.PHONE).visit(ana.page.url());
        ConsoleProduct.enter(bo, "bo", ConsoleProduct.PASSWORD);
        bo.page.locator(".shell").waitFor();
    }

    @AfterEach
    void leaveTheForms() {
        List.of(ana, bo).forEach(Window::reset);
    }

    @AfterAll
    static void stop() {
        try {
            ana.close();
            bo.close();
        } finally {
            server.kill();
        }
    }

    @Test
    void twoEditorsOfTheRoutesMergeTheirWork() {
        call("PUT", "routes", "{'routes':[{'domain':'shop','senders':['ops']},{'domain':'old','senders':['ops']}]}");
        ana.go("alerts?tab=routes");
        bo.go("alerts?tab=routes");
        ana.button("Remove").click();
        ana.page.getByLabel("Repeat interval (minutes)").fill("30");
        save(ana);
        bo.button("Add").click();
        bo.field("Service").fill(" search ");
        bo.button("Save").click();

        assertThat(changes(bo, "Their changes")).containsText("Repeat interval (minutes): 30");
        assertThat(changes(bo, "Your changes, not saved")).containsText("Service: search");
        assertThat(get("routes").findValuesAsText("domain")).containsExactly("shop");
        bo.assertAccessible("conflict-routes");
        bo.button("Merge both").click();
        save(bo);

        assertThat(get("routes").findValuesAsText("domain")).containsExactly("shop", "search");
        assertThat(get("routes").at("/routes/0/repeatMinutes").asInt()).isEqualTo(30);
        bo.excuse("409");
    }

    @Test
    void twoEditorsOfOneRuleMergeTheirWorkAndARemovedRuleCanBeMadeAgain() {
        putRule("Shared");
        ana.go("rule?name=Shared").field("Description").fill("Ask the shop's team");
        bo.go("rule?name=Shared").field("Threshold (%)").fill("8");
        bo.button("Save").click();
        bo.link("Add a rule").waitFor();
        ana.button("Save").click();

        assertThat(changes(ana, "Their changes").locator("ins")).containsText("Failure rate is at least 8%");
        ana.assertAccessible("conflict-rule");
        ana.button("中").click();
        ana.assertFits("conflict-rule-chinese");
        ana.button("合并双方修改").click();
        ana.button("EN").click();
        ana.button("Save").click();
        ana.link("Add a rule").waitFor();
        assertThat(rule("Shared").path("description").asText()).isEqualTo("Ask the shop's team");
        assertThat(rule("Shared").at("/conditions/0/atLeast").asDouble()).isEqualTo(0.08);

        ana.go("rule?name=Shared").field("Minutes").fill("9");
        call("DELETE", "rules/Shared", "");
        ana.button("Refresh").click();
        ana.settle().button("Save").click();
        ana.button("Create it again").click();
        ana.button("Save").click();
        ana.link("Add a rule").waitFor();
        assertThat(rule("Shared").at("/conditions/0/minutes").asInt()).isEqualTo(9);
        ana.excuse("409");
    }

    @Test
    void aConflictInSettingsEndsWithTheirsOrWithMine() {
        ana.go("settings?tab=thresholds").field("Slow request").fill("700");
        bo.go("settings?tab=thresholds").field("Slow request").fill("800");
        save(bo);
        ana.button("Save").click();
        ana.assertShows("You both changed the same field");
        ana.assertFits("conflict-settings");
        ana.button("Keep only theirs").click();
        assertThat(ana.field("Slow request")).hasValue("800");
        ana.field("Slow request").fill("900");
        save(ana);

        bo.field("Slow request").fill("600");
        bo.button("Save").click();
        bo.button("Keep only mine").click();
        assertThat(bo.button("Save")).isFocused();
        save(bo);
        assertThat(get("settings/slow-calls").at("/value/ms/url").asInt()).isEqualTo(600);
        ana.excuse("409");
        bo.excuse("409");
    }

    @Test
    void anAdministratorSeesAnotherOnesChangeToAUserBeforeOverridingIt() {
        call("POST", "users", "{'name':'cy','role':'viewer','password':'" + ConsoleProduct.PASSWORD + "'}");
        ana.go("settings?tab=users").row("cy").getByText("Change role").click();
        ana.field("Role").selectOption("editor");
        call("PUT", "users/cy", "{'role':'admin'}");
        Locator submit = ana.page.locator("dialog [type=submit]");
        submit.click();
        assertThat(changes(ana, "Their changes").locator("ins")).containsText("Role: Administrator");
        ana.button("Keep only mine").click();
        submit.click();
        assertThat(ana.row("cy").locator("[data-column=role]")).hasText("Editor");

        ana.row("cy").getByText("Remove").click();
        call("PUT", "users/cy", "{'role':'viewer'}");
        submit.click();
        ana.assertShows("Somebody else changed this, so nothing was done");
        assertThat(ana.row("cy").locator("[data-column=role]")).hasText("Viewer");
        submit.click();
        assertThat(ana.row("cy")).hasCount(0);
        ana.excuse("409");
    }

    @Test
    void aDraftInADialogOutlivesEscapeAndAnotherPersonsSave() {
        call("PUT", "slos/Pay", "{'name':'Pay','domain':'pay','percent':99}");
        ana.go("alerts?tab=slos").button("Edit").click();
        assertThat(ana.field("Name")).isFocused();
        ana.field("Target (%)").fill("150");
        ana.page.keyboard().press("Escape");
        ana.button("Keep editing").waitFor();
        ana.page.keyboard().press("Escape");
        ana.button("Save").click();
        assertError(ana, "Target (%)", "Enter a value from 50% to 99.9999%.");

        ana.field("Target (%)").fill("99.5");
        call("PUT", "slos/Pay", "{'name':'Pay','domain':'pay','percent':99,'days':7}");
        ana.button("Save").click();
        ana.button("Merge both").waitFor();
        ana.assertFits("conflict-dialog");
        ana.button("Merge both").click();
        ana.button("Save").click();
        ana.assertShows("99.5% succeed, over 7 days");
        ana.excuse("400");
        ana.excuse("409");
    }

    @Test
    void aDoubleClickActsOnceHoweverQuickTheAnswer() {
        call("PUT", "settings/names", "{'paths':true,'sql':true,'patterns':[]}");
        int before = get("settings/names").path("revision").asInt();
        ana.go("settings?tab=names");
        for (String pattern : List.of("/a/*", "/b/*", "/c/*")) {
            ana.button("Add").click();
            ana.field("Pattern").fill(pattern);
        }
        ana.page.getByLabel("Remove").first().dblclick();
        assertThat(ana.page.locator("input[placeholder='/user/{login}/cart']")).hasCount(2);

        ana.button("Save").click();
        ana.assertShows("Saved.");
        ana.page.mouse().down(new Mouse.DownOptions().setClickCount(2));
        ana.page.mouse().up(new Mouse.UpOptions().setClickCount(2));
        ana.field("Pattern").fill("/d/*");
        ana.page.evaluate("() => [1, 2].forEach(() => document.querySelector('main form').requestSubmit())");
        ana.assertShows("Saved.");

        assertThat(get("settings/names").path("revision").asInt()).isEqualTo(before + 2);
    }

    @Test
    void savedIsSaidOnlyOfWhatTheFormHolds() {
        Locator share = ana.go("settings?tab=sampling").field("Sample rate (%)");
        share.fill("10");
        save(ana);
        share.fill("20");
        assertThat(ana.page.getByText("Saved.")).isHidden();

        List<Route> held = new ArrayList<>();
        ana.page.route("**/settings/sampling?*", held::add);
        ana.button("Save").click();
        ana.page.waitForCondition(() -> !held.isEmpty());
        share.fill("30");
        held.get(0).resume();
        ana.page.unrouteAll();
        assertThat(ana.button("Save")).hasAttribute("aria-disabled", "false");
        assertThat(share).hasValue("30");
        assertThat(ana.text()).doesNotContain("Saved.");
        assertThat(get("settings/sampling").at("/value/share").asDouble()).isEqualTo(0.2);

        save(ana);
        assertThat(get("settings/sampling").at("/value/share").asDouble()).isEqualTo(0.3);
    }

    @Test
    void goingBackToTheConfigurationIsConfirmedFirst() {
        Locator share = ana.go("settings?tab=sampling").field("Sample rate (%)");
        share.fill("12");
        save(ana);

        ana.button("Reset to the server's configuration").click();
        assertThat(ana.page.locator("dialog")).containsText("Remove the saved settings?");
        assertThat(get("settings/sampling").path("saved").asBoolean()).isTrue();
        ana.button("Remove them").click();

        assertThat(share).hasValue("100");
    }

    @Test
    void noWayOfLeavingLosesADraftUnasked() {
        ana.go("settings?tab=tokens").link("Sampling").click();
        Locator share = ana.field("Sample rate (%)");
        share.fill("42");
        for (Runnable leave : List.<Runnable>of(
                () -> ana.link("Thresholds").click(),
                () -> ana.page.goBack(),
                () -> ana.link("Alerts").click(),
                () -> ana.button("Sign out").click())) {
            leave.run();
            ana.button("Keep editing").click();
            assertThat(share).hasValue("42");
            assertThat(ana.page.url()).endsWith("tab=sampling");
        }
        ana.page.evaluate("location.reload()");
        ana.awaitFault("beforeunload");

        ana.page.context().clearCookies();
        ana.button("Refresh").click();
        ana.page.getByText("Your session has ended").waitFor();
        ana.assertAccessible("session-ended");
        ConsoleProduct.enter(ana, "root", ConsoleProduct.PASSWORD);
        assertThat(ana.page.locator("dialog")).hasCount(0);
        save(ana);
        assertThat(get("settings/sampling").at("/value/share").asDouble()).isEqualTo(0.42);

        share.fill("43");
        ana.link("Thresholds").click();
        ana.button("Discard my changes").click();
        ana.field("Slow request").waitFor();
        ana.excuse("401");
    }

    @Test
    void aThresholdIsNeverCarriedIntoAnotherUnit() {
        putRule("Units");
        ana.go("rule?name=Units").field("Measure").selectOption("p99");
        assertThat(ana.page.getByLabel("Threshold")).hasValue("");
        ana.field("Threshold (ms)").fill("500");
        ana.field("Measure").selectOption("mean");
        assertThat(ana.field("Threshold (ms)")).hasValue("500");
        ana.field("Comparison").selectOption("risePercent");
        assertThat(ana.field("Threshold (%)")).hasValue("");
        ana.field("Comparison").selectOption("atLeast");
        ana.field("Threshold (ms)").fill("500");
        ana.field("Measure").selectOption("failureRate");
        assertThat(ana.field("Threshold (%)")).hasValue("");
    }

    @Test
    void anErrorStandsBesideItsFieldInTheUsersUnitsAndLanguage() {
        putRule("Errors");
        ana.go("rule?name=Errors").field("Threshold (%)").fill("150");
        ana.button("Save").click();
        assertError(ana, "Threshold (%)", "Enter a value from 0% to 100%.");
        assertThat(ana.text()).doesNotContain("conditions[");
        ana.assertAccessible("error-rule");
        ana.field("Threshold (%)").fill("160");
        assertThat(ana.page.locator(".field-error")).hasCount(0);
        ana.button("Run the back-test").click();
        assertError(ana, "Threshold (%)", "Enter a value from 0% to 100%.");
        ana.button("中").click();
        assertError(ana, "阈值（%）", "请输入 0% 到 100% 之间的值。");
        ana.field("阈值（%）").fill("5");
        ana.field("生效时段").fill("9 to 5");
        ana.button("保存").click();
        assertError(ana, "生效时段", "请写成 09:00-18:00 的形式。");
        ana.assertFits("error-rule-chinese");
        ana.button("EN").click();
        ana.excuse("400");

        bo.go("settings?tab=sampling").button("Add").click();
        bo.button("Save").click();
        assertError(bo, "Service", "This field is required.");
        bo.field("Service").fill("shop");
        bo.field("Sample rate (%)").fill("150");
        bo.button("Save").click();
        assertError(bo, "Sample rate (%)", "Enter a value from 0.01% to 100%.");
        bo.assertFits("error-sampling");
        bo.excuse("400");
    }

    @Test
    void theAuditLogsFilterFindsAnEntryBeyondTheLoadedPage() {
        call("POST", "tokens", "{'name':'needle','role':'viewer'}");
        for (int i = 0; i < 51; i++) {
            call("DELETE", "settings/names", "");
        }
        ana.go("settings?tab=audit").link("Earlier entries").click();
        ana.link("Newest entries").click();
        assertThat(ana.page.locator("tbody tr")).hasCount(50);
        assertThat(ana.text()).doesNotContain("needle");

        ana.field("Filter").fill("Needle ");

        assertThat(ana.page.locator("tbody tr")).hasCount(1);
        ana.assertShows("token.create");
    }

    private static void assertError(Window window, String label, String words) {
        Locator field = window.field(label);
        assertThat(field).hasAttribute("aria-invalid", "true");
        assertThat(field).hasAccessibleDescription(words);
    }

    private static Locator changes(Window window, String whose) {
        return window.field(whose);
    }

    private static void save(Window window) {
        window.button("Save").click();
        window.assertShows("Saved.");
    }

    private static void putRule(String name) {
        call(
                "PUT",
                "rules/" + name,
                "{'name':'" + name + "','source':'requests','conditions':[{'measure':'failureRate','atLeast':0.05}]}");
    }

    private static JsonNode rule(String name) {
        return get("rules")
                .path("rules")
                .valueStream()
                .filter(rule -> rule.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode get(String path) {
        return server.api().get("/api/v1/" + path);
    }

    private static void call(String method, String path, String body) {
        Api.Reply reply = server.api().call(method, "/api/v1/" + path, body.replace('\'', '"'));
        assertThat(reply.status()).as(reply.body()).isBetween(200, 204);
    }

    @Test
    void theEditorsSayWhenNothingFits() {
        ana.go("rule").field("Service").fill("no-such-service");
        ana.page.getByText("No known service fits this.").waitFor();

        ana.field("Service").fill("");

        assertThat(ana.page.getByText("No known service fits this.")).hasCount(0);
    }
}
