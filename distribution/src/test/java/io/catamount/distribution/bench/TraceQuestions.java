package io.catamount.distribution.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.load.ShopTraffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/** The benchmark's look-ups and searches, among the trees that were stored at first. */
final class TraceQuestions {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final int HOSTS = 100;
    private static final int PAGE = 20;

    private final SplittableRandom random = new SplittableRandom(1);
    private final long trees;
    private final long fromMillis;
    private final long toMillis;

    TraceQuestions(long trees, long fromMillis, long toMillis) {
        this.trees = trees;
        this.fromMillis = fromMillis;
        this.toMillis = toMillis;
    }

    /** An id holds its hour, so both are tried if the storing ran over the end of one. */
    void lookUp(Api api, Timings timings) {
        int host = random.nextInt(HOSTS);
        String domain = ShopTraffic.DOMAINS.get(host % ShopTraffic.DOMAINS.size());
        long index = random.nextLong(trees / HOSTS);
        LongFunction<String> idIn = hour -> "%s-0a0800%02x-%d-%d".formatted(domain, host + 1, hour, index);
        String first = idIn.apply(fromMillis / HOUR);
        String last = idIn.apply(toMillis / HOUR);
        String id = first.equals(last) || api.trace(last).status() != 200 ? first : last;
        JsonNode trace = timings.time("trace by id", () -> api.trace(id).json());
        long transactions = trace.findValuesAsText("kind").stream()
                .filter("transaction"::equals)
                .count();
        timings.check(
                "trace by id",
                trace.findValuesAsText("id").contains(id) && transactions == ShopTraffic.TRANSACTIONS_PER_TREE,
                () -> id + " gave " + trace);
    }

    void search(Api api, Timings timings) {
        // Not the first domain, whose reports also hold a history with no traces.
        String domain = ShopTraffic.DOMAINS.get(1 + random.nextInt(ShopTraffic.DOMAINS.size() - 1));
        JsonNode urls = api.report(
                        "transaction", domain, fromMillis, toMillis, "type", "URL", "detail", "true", "limit", "0")
                .path("total");
        search(
                api,
                timings,
                domain,
                "failed=true",
                urls.path("failures").asLong(),
                root -> root.path("failed").asBoolean());
        // About one tree in 1,000, one in 100,000, and none.
        for (int millis : new int[] {100, 250, 60_000}) {
            long surely = urls.path("distribution")
                    .valueStream()
                    .filter(bucket -> bucket.get(0).asDouble() > 1.01 * millis)
                    .mapToLong(bucket -> bucket.get(1).asLong())
                    .sum();
            search(
                    api,
                    timings,
                    domain,
                    "minMs=" + millis,
                    surely,
                    root -> root.path("durationMs").asDouble() >= millis);
        }
    }

    private void search(
            Api api, Timings timings, String domain, String condition, long atLeast, Predicate<JsonNode> matches) {
        String label = "search, " + condition;
        String path = "/api/v1/traces?domain=" + domain + "&from=" + fromMillis + "&to=" + toMillis + "&limit=" + PAGE
                + "&" + condition;
        List<String> ids = timings.time(label, () -> fillPage(api, path));
        timings.check(
                label,
                ids.size() >= Math.min(PAGE, atLeast),
                () -> ids.size() + " traces in " + domain + ", whose report has " + atLeast);
        if (!ids.isEmpty()) {
            String id = ids.get(random.nextInt(ids.size()));
            timings.check(
                    label,
                    id.startsWith(domain) && matches.test(api.trace(id).json().at("/trees/0/spans/0")),
                    () -> id + " does not match");
        }
    }

    /** A search that stops early is not over, so its next pages are part of the time. */
    private static List<String> fillPage(Api api, String path) {
        List<String> ids = new ArrayList<>();
        String next = "";
        do {
            JsonNode page = api.get(path + "&next=" + Api.escape(next));
            page.path("traces").forEach(hit -> ids.add(hit.path("id").asText()));
            next = page.path("next").asText("");
        } while (ids.size() < PAGE && !next.isEmpty());
        return ids;
    }
}
