package io.catamount.distribution.browser;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ReducedMotion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The browser that {@code CHROMIUM} names, started once for all tests. For one thread. */
public final class Chromium {
    public static final String ZONE = "Asia/Shanghai";

    private static Browser browser;

    /** A kind of viewer. */
    public enum Screen {
        LIGHT(1440, 900, ColorScheme.LIGHT, "en-US"),
        DARK_IN_CHINESE(1440, 900, ColorScheme.DARK, "zh-CN"),
        PHONE(390, 844, ColorScheme.LIGHT, "en-US");

        final int width;
        final int height;
        final ColorScheme colours;
        final String locale;

        Screen(int width, int height, ColorScheme colours, String locale) {
            this.width = width;
            this.height = height;
            this.colours = colours;
            this.locale = locale;
        }
    }

    private Chromium() {}

    /** A window with no cookies and nothing cached. The test is skipped if there is no browser. */
    public static Window open(Screen screen) {
        return new Window(
                browser()
                        .newContext(new Browser.NewContextOptions()
                                .setViewportSize(screen.width, screen.height)
                                .setColorScheme(screen.colours)
                                .setReducedMotion(ReducedMotion.REDUCE)
                                .setLocale(screen.locale)
                                .setTimezoneId(ZONE)),
                screen);
    }

    private static Browser browser() {
        String executable = System.getenv("CHROMIUM");
        org.junit.jupiter.api.Assumptions.assumeTrue(
                executable != null, "CHROMIUM names no browser; ./test.sh sets it");
        if (browser == null) {
            Playwright playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
            browser = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(Path.of(executable))
                            // Repainting part of a tile smooths edges differently, so pictures would depend on the
                            // order of loading.
                            .setArgs(List.of("--disable-gpu", "--disable-partial-raster")));
        }
        return browser;
    }
}
