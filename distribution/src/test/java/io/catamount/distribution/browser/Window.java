package io.catamount.distribution.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.TimeoutError;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** One viewer's browser tab. Closing it fails the test if a page logged an error or asked for anything from elsewhere. */
public final class Window implements AutoCloseable {
    private static final double TIMEOUT_MILLIS = Integer.getInteger("catamount.patienceMillis", 30_000);

    /** How often the pages that poll do so. */
    private static final int POLL_MILLIS = 2000;

    private static final String AXE = AxeBuilder.getAxeScript();

    /** A rule's impact is fixed, so the milder rules are not run. */
    private static final String FIND_VIOLATIONS = """
            async () => {
              const isMild = ({ impact }) => impact === "minor" || impact === "moderate";
              const rules = Object.fromEntries(axe._audit.rules.filter(isMild).map(({ id }) => [id, { enabled: false }]));
              const { violations } = await axe.run({ rules, resultTypes: ["violations"], selectors: false });
              return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
            }""";

    public final Page page;
    private final Chromium.Screen screen;
    private final List<String> faults = new ArrayList<>();
    private String base = "";

    Window(BrowserContext context, Chromium.Screen screen) {
        this.screen = screen;
        page = context.newPage();
        page.setDefaultTimeout(TIMEOUT_MILLIS);
        page.setDefaultNavigationTimeout(30_000);
        PlaywrightAssertions.setDefaultAssertionTimeout(TIMEOUT_MILLIS);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                faults.add(message.text() + " at " + message.location());
            }
        });
        page.onPageError(faults::add);
        page.onDialog(dialog -> {
            faults.add("a script opened a dialog: " + dialog.type() + " " + dialog.message());
            dialog.dismiss();
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(base)) {
                faults.add("asked for " + request.url());
            }
        });
    }

    /** Loads a whole link. Whatever comes before its fragment is from then on the console's address. */
    public Window visit(String link) {
        base = link.replaceFirst("#.*", "");
        page.navigate(link);
        return settle();
    }

    /** Goes to a page of the console, such as {@code transactions?service=shop}. */
    public Window go(String place) {
        return visit(base + "#/" + place);
    }

    /** Waits until nothing is loading. The frames let a page that was just left make way for the next. */
    public Window settle() {
        page.waitForFunction("""
                async () => {
                  const settled = () => document.querySelector("h1") && !document.querySelector("[aria-busy=true]");
                  do {
                    await new Promise(requestAnimationFrame);
                    await new Promise(requestAnimationFrame);
                  } while (!settled());
                  return true;
                }""");
        return this;
    }

    /** Lets {@link #fastForwardUntil} run the timers that pages set from here on. Time still passes by itself. */
    public Window withClock() {
        page.clock().install();
        return this;
    }

    /** Waits for what a page's timer brings, without waiting for the timer. A slow server gets longer each time. */
    public void fastForwardUntil(Locator shown) {
        for (int millis = 100; millis < POLL_MILLIS; millis *= 2) {
            page.clock().fastForward(POLL_MILLIS);
            try {
                shown.first().waitFor(new Locator.WaitForOptions().setTimeout(millis));
                return;
            } catch (TimeoutError notYet) {
                // The next poll may bring it.
            }
        }
        shown.first().waitFor();
    }

    public void fastForwardUntil(String text) {
        fastForwardUntil(page.locator("main").getByText(text));
    }

    public Locator link(String name) {
        return page.getByRole(
                        AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true))
                .first();
    }

    public Locator button(String name) {
        return page.getByRole(
                        AriaRole.BUTTON,
                        new Page.GetByRoleOptions().setName(name).setExact(true))
                .last();
    }

    public Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true))
                .last();
    }

    /** The table row that holds this text. */
    public Locator row(String text) {
        return page.locator("tbody tr")
                .filter(new Locator.FilterOptions().setHasText(text))
                .first();
    }

    public void assertShows(String text) {
        PlaywrightAssertions.assertThat(page.locator("main")).containsText(text);
    }

    public String text() {
        return page.locator("main").innerText();
    }

    /** The page has loaded and fits the screen's width. It saves a screenshot if asked to. */
    public void assertFits(String name) {
        settle();
        if (Boolean.getBoolean("catamount.long") || Boolean.getBoolean("catamount.screenshots")) {
            page.screenshot(new Page.ScreenshotOptions()
                    .setPath(Path.of("target", "screenshots", screen.name().toLowerCase(Locale.ROOT), name + ".png")));
        }
        assertThat(page.locator(".empty.failed").allInnerTexts()).as(name).isEmpty();
        assertThat(page.evaluate("document.documentElement.scrollWidth"))
                .as("the width of " + name)
                .isEqualTo(page.evaluate("document.documentElement.clientWidth"));
    }

    /** The page fits, and axe finds no serious or critical violation of accessibility in it. */
    public void assertAccessible(String name) {
        assertFits(name);
        // AxeBuilder would send and compile axe for every check, and bring back every node that passed.
        if (page.evaluate("typeof axe").equals("undefined")) {
            page.evaluate("() => {" + AXE + "\n}");
        }
        assertThat(page.evaluate(FIND_VIOLATIONS)).as(name).isEqualTo(List.of());
    }

    /** The browser logs every refused request as an error, also those that a test provokes. */
    public void excuse(String fault) {
        assertThat(faults).anyMatch(naming(fault));
        faults.removeIf(naming(fault));
    }

    /** As a whole word, since a status can also be part of the port in a URL. */
    private static Predicate<String> naming(String fault) {
        return Pattern.compile("(?<!\\d)" + Pattern.quote(fault) + "(?!\\d)").asPredicate();
    }

    /** Excuses a fault that may be still to come. */
    public void awaitFault(String fault) {
        page.waitForCondition(() -> faults.stream().anyMatch(naming(fault)));
        excuse(fault);
    }

    /** Readies the tab for another test: it discards any draft, and goes to a page without a form. */
    public void reset() {
        page.evaluate("""
                () => {
                  document.querySelectorAll("[data-unsaved]").forEach(form => form.removeAttribute("data-unsaved"));
                  location.hash = "#/nowhere";
                }""");
        settle();
    }

    /** Another window, with this one's session, that has not loaded a page yet. */
    public Window another(Chromium.Screen kind) {
        Window window = Chromium.open(kind);
        window.page.context().addCookies(page.context().cookies());
        window.base = base;
        return window;
    }

    /** Fails the test that caused a fault, and not those that use the window after it. */
    public void assertNoFaults() {
        List<String> found = List.copyOf(faults);
        faults.clear();
        assertThat(found).isEmpty();
    }

    @Override
    public void close() {
        page.context().close();
        assertNoFaults();
    }
}
