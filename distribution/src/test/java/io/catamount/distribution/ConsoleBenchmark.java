package io.catamount.distribution;

import io.catamount.distribution.browser.AwkwardTraffic;
import io.catamount.distribution.browser.Chromium.Screen;
import io.catamount.distribution.browser.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Times the console's largest pages, for {@code bench.sh console}. It fails if one is wrong, and never for a speed. */
class ConsoleBenchmark extends ConsoleProduct {
    private static final int LOADS = 9;

    private final StringBuilder results = new StringBuilder();

    @Test
    void measure() throws IOException {
        AwkwardTraffic traffic = new AwkwardTraffic(now - 20_000);
        ServerProcess server = startForBenchmark();
        deliver(server, traffic.frames);
        try (Window window = asFirstAdministrator(server, Screen.LIGHT)) {
            timeLoads(window, "A table of 5,000 names", "transactions?service=wide&type=URL", "tbody tr");
            window.assertShows("of 5,000");
            note("Sorting it", window.page.evaluate("""
                    async () => {
                      const times = [];
                      for (const heading of document.querySelectorAll("th button")) {
                        const start = performance.now();
                        heading.click();
                        await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
                        times.push(performance.now() - start);
                      }
                      return times;
                    }"""));
            timeLoads(window, "An overview of 100 services", "", "tbody tr");
            timeLoads(window, "Their map", "map", ".node");
            timeLoads(window, "A trace of 10,000 spans", "trace?id=" + traffic.largeTrace, ".call");
            window.assertShows("10,001");
            note("A frame while it scrolls", window.page.evaluate("""
                    async () => {
                      const times = [];
                      let last = await new Promise(requestAnimationFrame);
                      while (times.length < 300) {
                        document.querySelector(".calls").scrollTop += 150;
                        const now = await new Promise(requestAnimationFrame);
                        times.push(now - last);
                        last = now;
                      }
                      return times;
                    }"""));
        }
        Files.writeString(Path.of("target", "console-benchmark.txt"), results);
    }

    /** From the start of a reload until the first frame that has the content. */
    private void timeLoads(Window window, String what, String place, String content) {
        List<Object> times = new ArrayList<>();
        window.go(place);
        for (int load = 0; load < LOADS; load++) {
            window.page.reload();
            times.add(window.page
                    .waitForFunction("content => document.querySelector(content) && performance.now()", content)
                    .jsonValue());
            window.settle();
        }
        note(what, times);
    }

    private void note(String what, Object times) {
        double[] sorted = ((List<?>) times)
                .stream()
                        .mapToDouble(time -> ((Number) time).doubleValue())
                        .sorted()
                        .toArray();
        results.append(String.format(
                Locale.ROOT,
                "%-30s median %5.0f ms, slowest %5.0f ms of %d%n",
                what,
                sorted[sorted.length / 2],
                sorted[sorted.length - 1],
                sorted.length));
    }
}
