package io.catamount.distribution;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Senders page, in a real browser. */
@SuppressWarnings("NullAway.Init")
@Tag("slow")
class ConsoleSendersIT {
    private static ServerProcess server;
    private static StandIn dingTalk;
    private static Window window;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        dingTalk = new StandIn(Vendor.DINGTALK);
        server = ConsoleProduct.startServer(data);
        window = ConsoleProduct.asFirstAdministrator(server, Screen.LIGHT);
    }

    @AfterAll
    static void stop() {
        try {
            window.close();
        } finally {
            server.kill();
            dingTalk.close();
        }
    }

    private static void put(String name, String json) {
        assertThat(server.api().call("PUT", "/api/v1/senders/" + name, json).status())
                .isEqualTo(200);
    }

    private static JsonNode stored(String name) {
        return server.api()
                .get("/api/v1/senders")
                .path("senders")
                .valueStream()
                .filter(sender -> sender.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void openPage() {
        window.go("alerts?tab=history").go("alerts?tab=senders");
    }

    private static void press(String sender, String button) {
        window.row(sender)
                .getByText(button, new Locator.GetByTextOptions().setExact(true))
                .first()
                .click();
    }

    private static void saveAndClose() {
        window.button("Save").click();
        assertThat(window.page.locator("dialog[open]")).hasCount(0);
        window.settle();
    }

    @Test
    void aTakenNameAndABadUrlAreRefusedBesideTheirFieldsAndADoubleClickAddsOnce() {
        put("taken", dingTalk.senderJson());
        openPage();
        window.button("Add a sender").click();
        window.field("Name").fill("taken ");
        window.field("Type").selectOption("slack");
        window.field("url").fill("hooks/1");
        window.button("Save").click();
        assertThat(window.field("Name")).hasAccessibleDescription("This name is taken.");
        assertThat(stored("taken").path("type").asText()).isEqualTo("dingtalk");

        window.field("Name").fill("fresh");
        window.button("Save").click();
        assertThat(window.field("url")).hasAttribute("aria-invalid", "true");
        window.field("url").fill(dingTalk.url());
        window.button("Save").dblclick();
        assertThat(window.row("fresh")).isVisible();
        assertThat(server.api().get("/api/v1/audit").findValuesAsText("target")).containsOnlyOnce("fresh");
        window.excuse("409");
        window.excuse("400");
    }

    @Test
    void aNewUrlAsksForTheSecretAgainOrForItsRemoval() {
        put("moving", dingTalk.senderJson());
        openPage();
        press("moving", "Edit");
        assertThat(window.field("secret")).hasAttribute("placeholder", "Unchanged");
        window.field("url").fill(dingTalk.url() + "&second");
        assertThat(window.field("secret")).hasAttribute("placeholder", "Enter it again");
        window.button("Save").click();
        assertThat(window.page.locator(".field-error")).hasText("This field is required.");
        window.assertAccessible("sender-new-url");
        window.field("secret").fill(StandIn.SECRET);
        saveAndClose();
        press("moving", "Send a test");
        window.assertShows("moving accepted the test message.");

        press("moving", "Edit");
        window.field("url").fill(dingTalk.url());
        window.field("Remove the stored secret").check();
        saveAndClose();
        assertThat(stored("moving").path("secretsSet"))
                .extracting(JsonNode::asText)
                .containsExactly("url");
    }

    @Test
    void anotherAdministratorsNewSecretIsAConflictAndSurvivesTheMerge() {
        put("shared", dingTalk.senderJson().replace(StandIn.SECRET, "SECold"));
        openPage();
        press("shared", "Edit");
        window.field("mention").fill("138");
        put("shared", dingTalk.senderJson());
        window.button("Save").click();
        assertThat(window.page.getByLabel("Their changes").locator("ins")).containsText("Stored secrets");
        window.assertFits("sender-conflict");
        window.button("Merge both").click();
        saveAndClose();

        assertThat(stored("shared").at("/settings/mention").asText()).isEqualTo("138");
        press("shared", "Send a test");
        window.assertShows("shared accepted the test message.");
        window.excuse("409");
    }
}
