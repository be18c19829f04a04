package io.catamount.distribution;

import com.microsoft.playwright.Page;
import io.catamount.distribution.browser.Chromium;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes the README's picture for {@code ./screenshot.sh}. Its name keeps it out of the test suite. */
class ReadmeScreenshot {
    @Test
    void theDemosOverview(@TempDir Path folder) throws IOException {
        try (DemoProcess demo = DemoProcess.start(folder)) {
            // The rules go through hours of history before the current incident's alert fires.
            Await.until(
                    () -> demo.api().get("/api/v1/alerts"),
                    alerts -> alerts.path("judgedUntil").asLong() > System.currentTimeMillis() - 120_000);
            try (Window window = Chromium.open(Screen.LIGHT).visit(demo.link())) {
                window.assertShows(DemoProcess.CAUSE_STATEMENT);
                Path picture = Path.of(System.getProperty("catamount.root"), "docs", "overview.png");
                window.settle().page.screenshot(new Page.ScreenshotOptions().setPath(picture));
            }
        }
    }
}
