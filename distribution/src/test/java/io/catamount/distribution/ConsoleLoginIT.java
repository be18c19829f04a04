package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Request;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A new server's first hour, in a real browser. */
@SuppressWarnings("NullAway.Init")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class ConsoleLoginIT extends ConsoleProduct {
    private static ServerProcess server;
    private static Window window;

    @BeforeAll
    static void setUp(@TempDir Path folder) throws IOException {
        server = startServer(folder);
        window = asFirstAdministrator(server, Chromium.open(Screen.LIGHT).withClock());
    }

    @AfterEach
    void checkForFaults() {
        window.assertNoFaults();
    }

    @AfterAll
    static void stop() {
        try (ServerProcess last = server) {
            window.close();
        }
    }

    /** It needs a server that no application has reported to. */
    @Test
    @Order(1)
    void theFirstPageShowsCodeThatConnectsAnApplicationAndNoticesIt(@TempDir Path folder) throws Exception {
        window.assertShows("Waiting for an application");
        window.assertAccessible("first-page");
        List<String> shown = window.page.locator("pre").allTextContents();
        Path source = Files.writeString(folder.resolve("Hello.java"), shown.get(0));

        Process hello = new ProcessBuilder(shown.get(1)
                        .replaceFirst(
                                "^java",
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString())
                        .replace("Hello.java", source.toString())
                        .split(" "))
                .directory(installation.home().toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(hello.getInputStream().readAllBytes(), UTF_8);
        assertThat(hello.waitFor()).as(output).isZero();

        window.fastForwardUntil("hello is reporting.");
        window.link("View transactions").click();
        PlaywrightAssertions.assertThat(window.row("URL").locator("[data-column=count]"))
                .hasText("1");
    }

    @Test
    void theConnectPageKnowsOfTheTokenShowsWhoIsRejectedAndNoticesAKnownService() throws IOException {
        Sender shop = new Sender("shop");
        try (ServerProcess guarded = startServer(data, "--ingest-token=secret", "--cat-networks=127.0.0.1");
                Window admin = Chromium.open(Screen.LIGHT).withClock()) {
            deliver(guarded, List.of(shop.binary(Call.transaction("URL", "/pay", now, 1_000))));
            asFirstAdministrator(guarded, admin);
            admin.go("connect");
            admin.assertShows("CAT_INGEST_TOKEN=YOUR_INGEST_TOKEN java");
            admin.assertShows("Waiting for an application");

            assertThat(admin.page
                            .request()
                            .post(admin.page.url().replaceFirst("#.*", "v1/traces"))
                            .status())
                    .isEqualTo(401);
            deliver(guarded, List.of(shop.binary(Call.transaction("URL", "/pay", now, 1_000))));

            admin.fastForwardUntil("No ingest token");
            admin.fastForwardUntil("shop is reporting.");
            admin.assertAccessible("connect-rejected");
            admin.go("server");
            admin.assertShows("No ingest token");
        }
    }

    @Test
    void theConnectPageKeepsTheCurrentMinuteInTheRangeThatItsLinkOpens() {
        try (Window waiting = window.another(Screen.LIGHT).withClock().go("connect")) {
            long later = System.currentTimeMillis() + 120_000;
            waiting.page.clock().setSystemTime(later);
            waiting.page.clock().fastForward(2_000);

            Request report = waiting.page.waitForRequest(
                    "**/reports/transaction?*", () -> waiting.go("transactions?service=hello"));

            assertThat(Long.parseLong(report.url().replaceFirst(".*&to=(\\d+).*", "$1")))
                    .isGreaterThan(later - 5_000);
        }
    }

    @Test
    void signingInLeadsOnToTheLinkThatWasOpened() throws IOException {
        deliver(server, List.of(new Sender("shop").binary(Call.transaction("URL", "/pay", now, 1_000))));
        window.button("Sign out").click();
        window.assertShows("Lost your password?");
        window.go("transactions?service=shop&type=URL").page.reload();
        window.assertAccessible("sign-in");

        enter(window, "root", "not the password");
        window.page.locator("[role=alert]").waitFor();
        window.excuse("401");
        enter(window, "root", PASSWORD);

        window.assertShows("/pay");
    }

    @Test
    void anAdministratorChangesSettingsThatAViewerCanOnlyRead() throws IOException {
        Window admin = window;
        try (Window viewer = Chromium.open(Screen.PHONE)) {
            admin.go("settings?tab=names").button("Add").click();
            admin.field("Pattern").fill("/user");
            admin.button("Save").click();
            admin.assertShows("A pattern needs {id} or * in it.");
            admin.excuse("400");
            admin.field("Pattern").fill("/user/{login}");
            admin.button("Save").click();
            admin.assertShows("Saved.");
            admin.go("settings?tab=thresholds").field("Slow request").fill("5");
            admin.button("Save").click();
            admin.assertShows("Saved.");
            admin.go("settings?tab=sampling").field("Sample rate (%)").fill("7");
            admin.button("Save").click();
            admin.assertShows("Saved.");
            assertThat(server.api().call("/cat/s/router?op=json").body()).contains("\"0.07\"");

            admin.go("settings?tab=users").button("Add a user").click();
            admin.assertAccessible("add-a-user");
            enter(admin, "on-call", PASSWORD);
            PlaywrightAssertions.assertThat(admin.row("on-call")).containsText("Viewer");
            deliver(server, List.of(new Sender("shop").binary(Call.transaction("URL", "/user/ab", now, 6_000))));

            viewer.visit(admin.page.url());
            enter(viewer, "on-call", PASSWORD);
            PlaywrightAssertions.assertThat(viewer.field("Sample rate (%)")).hasValue("7");
            PlaywrightAssertions.assertThat(viewer.button("Save")).isDisabled();
            assertThat(viewer.text()).doesNotContain("API tokens");
            viewer.go("problems?service=shop");
            PlaywrightAssertions.assertThat(viewer.row("/user/{login}")).containsText("Slow request");

            admin.row("on-call").getByText("Remove").click();
            admin.page.locator("dialog [type=submit]").click();
            PlaywrightAssertions.assertThat(admin.page.locator("tbody tr")).hasCount(1);
            viewer.button("Refresh").click();
            viewer.assertShows("Lost your password?");
            viewer.settle().excuse("401");
            admin.go("settings?tab=audit").assertShows("/user/{login}");
        }
    }

    @Test
    void aTokenWorksUntilItIsRevoked() {
        window.go("settings?tab=tokens").button("Create a token").click();
        window.field("Purpose").fill("Prometheus");
        window.page.keyboard().press("Enter");
        Api script = new Api(server.httpPort(), window.page.locator("pre").textContent());
        assertThat(script.call("/metrics").status()).isEqualTo(200);
        window.assertAccessible("new-token");

        window.button("Revoke").click();
        window.page.locator("dialog [type=submit]").click();

        window.assertShows("No tokens yet");
        assertThat(script.call("/metrics").status()).isEqualTo(401);
    }
}
