package io.catamount.analyzers.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.node.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterRegistryTest {
    private static final long MINUTE = 60_000;
    private static final int CAP = 3_000;

    private final CounterRegistry registry = new CounterRegistry(CAP);
    private long now;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void servicesThatComeOneAfterAnotherEndWithEvenSharesOfRoutes(boolean scraped) {
        for (int round = 0; round < (scraped ? 12 : 2); round++) {
            for (int service = 0; service < 150; service++) {
                call("service" + service, "SQL", 100);
                call("service" + service, "URL", 25);
                if (scraped && service % 10 == 0) {
                    assertThat(registry.totals(null)).hasSizeLessThan(CAP * 3 / 2);
                }
            }
            pass(11 * MINUTE);
        }

        assertThat(namesByDomain("URL"))
                .hasSize(150)
                .allSatisfy((service, routes) -> assertThat(routes).isBetween(19L, 21L));
        assertThat(namesByDomain("SQL")).isEmpty();
    }

    @Test
    void aLateServiceGetsItsNamesAtOnceAndASmallOneKeepsItsOwn() {
        call("small", "SQL", 3);
        call("large", "URL", 5_000);
        call("larger", "URL", 5_000);
        registry.totals(null);

        call("late", "URL", 125);

        assertThat(namesByDomain("URL")).containsEntry("late", 125L);
        assertThat(namesByDomain("SQL")).containsEntry("small", 3L);
    }

    @Test
    void aFloodOfDomainsLeavesEachServiceSomeRoutes() {
        call("shop", "URL", 100);
        IntStream.range(0, 3 * CAP).forEach(junk -> call("junk" + junk, "URL", 1));

        assertThat(namesByDomain("URL")).containsEntry("shop", (long) CAP / LiveDomains.MAX_DOMAINS);
        assertThat(registry.totals(null)).hasSizeLessThan(CAP * 3 / 2);
        assertThat(registry.totals(null).stream().mapToLong(CallTotals::calls).sum())
                .isEqualTo(100 + 3 * CAP);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void twoScrapersSeeEveryCallOnceWhileRoomIsTakenBack(long seed) {
        Random random = new Random(seed);
        CounterRegistry small = new CounterRegistry(200);
        List<Scraper> scrapers = List.of(new Scraper(), new Scraper());
        long calls = 0;
        for (int step = 0; step < 300; step++) {
            for (int i = 0; i < 100; i++, calls++) {
                Resource resource = new Resource(random.nextInt(4) == 0 ? "URL" : "SQL", "n" + random.nextInt(80));
                small.of("service" + random.nextInt(1 + step / 8), resource, now)
                        .add(10, false);
            }
            now += MINUTE / 2;
            small.makeRoom(now);
            Scraper scraper = scrapers.get(step % 2);
            scraper.scrape(small);
            assertThat(scraper.calls).isEqualTo(calls);
        }
        assertThat(scrapers).allMatch(scraper -> scraper.ended > 100);
    }

    /** Adds up what each series gained since the last scrape. */
    private static final class Scraper {
        Map<List<Object>, Long> last = Map.of();
        long calls;
        long ended;

        void scrape(CounterRegistry registry) {
            Map<List<Object>, Long> next = new HashMap<>();
            for (CallTotals totals : registry.totals(null)) {
                List<Object> series = List.of(totals.domain(), totals.resource());
                long gain = totals.calls() - last.getOrDefault(series, 0L);
                assertThat(gain).as("the gain of %s", series).isNotNegative();
                calls += gain;
                next.put(series, totals.calls());
            }
            ended += last.keySet().stream()
                    .filter(series -> !next.containsKey(series))
                    .count();
            last = next;
        }
    }

    private void call(String domain, String type, int names) {
        for (int name = 0; name < names; name++) {
            registry.of(domain, new Resource(type, "n" + name), now).add(10, false);
        }
    }

    private void pass(long millis) {
        now += millis;
        registry.makeRoom(now);
    }

    private Map<String, Long> namesByDomain(String type) {
        return registry.totals(null).stream()
                .filter(totals -> totals.resource().type().equals(type)
                        && !totals.resource().name().equals("(other)"))
                .collect(Collectors.groupingBy(CallTotals::domain, Collectors.counting()));
    }
}
