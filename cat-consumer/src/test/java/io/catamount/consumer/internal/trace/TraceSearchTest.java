package io.catamount.consumer.internal.trace;

import static io.catamount.consumer.Blocks.HOUR;
import static io.catamount.consumer.Blocks.MINUTE;
import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.internal.log.BlockQuery;
import io.catamount.consumer.internal.log.StoredBlock;
import io.catamount.consumer.internal.log.file.TreeFilter;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.SearchPosition;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceSearchTest {
    private static final List<String> DOMAINS = List.of("shop", "stock", "pay");
    private static final List<String> HOSTS = List.of("a", "b");
    private static final List<String> TYPES = List.of("URL", "SQL", "Cache");
    private static final List<String> NAMES = List.of(
            "/pay", "/order/1", "/order/22", "select 1 from t", "select 2 from t", "user:7", "get", "x".repeat(1_100));

    private final Random random = new Random(7);
    private final List<MessageTree> sent = new ArrayList<>();
    private StoredTraces store;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        store = new StoredTraces(directory, 8_000);
    }

    @AfterEach
    void close() throws IOException {
        store.close();
    }

    @Test
    void agreesWithAScanOfEveryTreeWhateverTheBudgetAndTheStateOfTheIndexes() throws IOException {
        send(1_500);
        assertRandomSearchesAgree();

        store.restart();
        assertRandomSearchesAgree();

        store.log.close();
        List<Path> indexes = store.files(".idx");
        Files.delete(indexes.get(0));
        StoredTraces.flipByte(indexes.get(1), 50);
        StoredTraces.flipByte(indexes.get(2), Files.size(indexes.get(2)) - 1);
        store.open();
        assertRandomSearchesAgree();

        Files.delete(indexes.get(3));
        assertRandomSearchesAgree();
    }

    @Test
    void pagesNeitherRepeatNorMissWhileTreesArriveAndSegmentsAreThinned() throws IOException {
        send(1_500);
        List<String> failed = scan(failures(null));
        store.restart();

        List<String> found = new ArrayList<>();
        SearchPosition next = null;
        do {
            SearchPage page = store.traces.search(failures(next));
            found.addAll(idsOf(page));
            next = page.next();
            if (found.size() % 3 == 0) {
                send(5);
            }
            if (found.size() > failed.size() / 2) {
                thinAll();
            }
        } while (next != null);

        assertThat(found).hasSizeGreaterThan(30).containsExactlyInAnyOrderElementsOf(failed);
        assertThat(store.log.keptBytes()).isPositive();
        assertThat(store.traces.search(failures(null)).caveats())
                .extracting(Caveat::reason)
                .containsExactly(Caveat.Reason.EXPIRED);
    }

    @Test
    void aPageThatRunsOutOfBudgetSaysSoAndTheLastPromisesNoMore() throws IOException {
        send(300);
        TraceQuery absent = new TraceQuery("shop", 0, Long.MAX_VALUE, null, null, null, null, 0, "absent", 10, null);

        SearchPage hurried = new LogTraces(List.of(store.log), received -> StoredTraces.RULES, 1).search(absent);
        SearchPage whole = store.traces.search(absent);

        assertThat(hurried.stoppedEarly()).isTrue();
        assertThat(hurried.next()).isNotNull();
        assertThat(whole).isEqualTo(new SearchPage(List.of(), null, false, List.of()));
    }

    @Test
    void theIndexSparesASearchForARareCallNearlyEveryBlock() throws IOException {
        List<MessageTree> trees = IntStream.range(0, 10_000)
                .mapToObj(i -> Blocks.tree(
                        "id-" + i,
                        DOMAINS.get(i % 3),
                        "a",
                        Blocks.call("URL", "/n" + i % 7, TEN_O_CLOCK)
                                .durationMicros(i == 4_200 ? 600_000 : random.nextInt(50_000))
                                .status(i == 6_300 || i % 21 == 1 ? "ERROR" : "0")
                                .build()))
                .toList();
        store.store(trees, () -> 100);

        for (BlockQuery query : List.of(
                new BlockQuery("shop", 0, Long.MAX_VALUE, null, null, null, false, 500_000, false),
                new BlockQuery("shop", 0, Long.MAX_VALUE, "a", "URL", "/n0", false, 500_000, false),
                new BlockQuery("shop", 0, Long.MAX_VALUE, null, null, null, true, 0, false),
                new BlockQuery("shop", 0, Long.MAX_VALUE, null, "URL", "/n0", true, 0, false))) {
            List<StoredBlock> shown = new ArrayList<>();
            store.log.search(query, Long.MAX_VALUE, shown::add);
            assertThat(shown).as("%s", query).hasSizeBetween(1, 3);
        }
    }

    @ParameterizedTest(name = "index rebuilt: {0}")
    @ValueSource(booleans = {false, true})
    void aDamagedBlockCostsOnlyItsOwnHitsAndThePageSaysSo(boolean rebuilt) throws IOException {
        store.log.append(Blocks.numbered(0, 10)).join();
        long secondStart = Files.size(store.files(".log").get(0));
        store.log.append(Blocks.numbered(10, 10)).join();
        store.log.append(Blocks.numbered(20, 10)).join();
        store.log.close();
        StoredTraces.flipByte(store.files(".log").get(0), secondStart + 60);
        if (rebuilt) {
            Files.delete(store.files(".idx").get(0));
        }
        store.open();

        SearchPage page = store.traces.search(
                new TraceQuery("shop", TEN_O_CLOCK, TEN_O_CLOCK + HOUR, null, null, null, null, 0, null, 100, null));

        assertThat(page.hits()).hasSize(20);
        assertThat(page.caveats()).extracting(Caveat::reason).containsExactly(Caveat.Reason.DAMAGED_LOG);
    }

    private void thinAll() throws IOException {
        TreeFilter failures = block -> {
            BitSet kept = new BitSet();
            for (int tree = 0; tree < block.treeCount(); tree++) {
                kept.set(tree, spansOf(block.tree(tree)).stream().anyMatch(Span::failed));
            }
            return kept;
        };
        while (store.log.thinOldest(failures)) {
            // Until only the newest segment is whole.
        }
    }

    private static TraceQuery failures(@Nullable SearchPosition after) {
        return new TraceQuery("shop", 0, Long.MAX_VALUE, null, null, null, true, 0, null, 2, after);
    }

    private void assertRandomSearchesAgree() throws IOException {
        int hits = 0;
        for (int round = 0; round < 80; round++) {
            long from = TEN_O_CLOCK - (random.nextBoolean() ? 6 * HOUR : random.nextInt(10) * MINUTE);
            long to = random.nextBoolean() ? TEN_O_CLOCK + HOUR : from + (1 + random.nextInt(90)) * MINUTE;
            String type = maybe(TYPES);
            String sentName = maybe(NAMES);
            String name = sentName == null || random.nextBoolean()
                    ? sentName
                    : KeyLength.shorten(StoredTraces.RULES.fold(pick(TYPES), sentName));
            TraceQuery query = new TraceQuery(
                    pick(DOMAINS),
                    from,
                    to,
                    maybe(HOSTS),
                    type,
                    name,
                    maybe(List.of(true, true, false)),
                    random.nextBoolean() ? 0 : randomMicros(),
                    maybe(List.of("k=1", "time", "der/2")),
                    1 + random.nextInt(60),
                    null);
            List<String> expected = scan(query);
            TraceReader traces = new TraceReader(
                    new LogTraces(
                            List.of(store.log),
                            received -> StoredTraces.RULES,
                            random.nextBoolean() ? 20_000 : Long.MAX_VALUE),
                    received -> StoredTraces.RULES);
            assertThat(allPages(traces, query).stream().sorted().toList())
                    .as("%s", query)
                    .isEqualTo(expected.stream().sorted().toList());
            hits += expected.size();
        }
        assertThat(hits).isGreaterThan(500);
    }

    private static List<String> allPages(TraceReader traces, TraceQuery q) throws IOException {
        List<String> ids = new ArrayList<>();
        SearchPosition next = null;
        do {
            SearchPage page = traces.search(new TraceQuery(
                    q.domain(),
                    q.fromMillis(),
                    q.toMillis(),
                    q.host(),
                    q.type(),
                    q.name(),
                    q.failed(),
                    q.minMicros(),
                    q.text(),
                    q.limit(),
                    next));
            assertThat(page.hits().size()).isLessThanOrEqualTo(q.limit());
            assertThat(page.caveats()).isEmpty();
            ids.addAll(idsOf(page));
            next = page.next();
        } while (next != null);
        return ids;
    }

    private static List<String> idsOf(SearchPage page) {
        return page.hits().stream().map(SearchPage.Hit::id).toList();
    }

    private List<String> scan(TraceQuery query) {
        return sent.stream()
                .filter(tree -> matches(tree, query))
                .map(MessageTree::id)
                .toList();
    }

    private static boolean matches(MessageTree tree, TraceQuery query) {
        List<Span> spans = spansOf(tree);
        String text = query.text();
        if (!tree.origin().domain().equals(query.domain())
                || !fits(query.host(), tree.origin().host())
                || tree.root().startMillis() < query.fromMillis()
                || tree.root().startMillis() >= query.toMillis()
                || (text != null
                        && spans.stream()
                                .noneMatch(span ->
                                        (span.name() + "|" + span.status() + "|" + span.data()).contains(text)))) {
            return false;
        }
        if (query.type() == null && query.name() == null) {
            return tree.root().durationMicros() >= query.minMicros()
                    && fits(query.failed(), spans.stream().anyMatch(Span::failed));
        }
        return spans.stream()
                .anyMatch(span -> fits(query.type(), span.type())
                        && fits(query.failed(), span.failed())
                        && span.durationMicros() >= query.minMicros()
                        && (fits(query.name(), span.name())
                                || fits(
                                        query.name(),
                                        KeyLength.shorten(StoredTraces.RULES.fold(span.type(), span.name())))));
    }

    private static boolean fits(@Nullable Object wanted, Object value) {
        return wanted == null || wanted.equals(value);
    }

    private static List<Span> spansOf(MessageTree tree) {
        List<Span> spans = new ArrayList<>();
        tree.walk((span, depth) -> spans.add(span));
        return spans;
    }

    /** A few are hours late, and many share a millisecond. */
    private void send(int count) {
        List<MessageTree> trees = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long start = TEN_O_CLOCK + sent.size() / 50 * MINUTE - (random.nextInt(40) == 0 ? 5 * HOUR : 0);
            trees.add(Blocks.tree("id-" + sent.size(), pick(DOMAINS), pick(HOSTS), randomSpan(start, 0)));
            sent.add(trees.get(i));
        }
        store.store(trees, () -> 1 + random.nextInt(60));
    }

    private Span randomSpan(long start, int depth) {
        boolean timed = depth == 0 || random.nextBoolean();
        Span.Builder span = Span.builder(timed ? SpanKind.TRANSACTION : SpanKind.EVENT, pick(TYPES), pick(NAMES), start)
                .status(random.nextInt(20) == 0 ? "timeout" : "0")
                .data("k=" + random.nextInt(5));
        if (timed) {
            span.durationMicros(randomMicros());
            for (int left = depth < 2 ? random.nextInt(3) : 0; left > 0; left--) {
                span.child(randomSpan(start + 1, depth + 1));
            }
        }
        return span.build();
    }

    private long randomMicros() {
        return (long) Math.pow(2, random.nextDouble() * 34);
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    private <T> @Nullable T maybe(List<T> values) {
        return random.nextInt(5) < 2 ? pick(values) : null;
    }

    @Test
    void aGroupWithNoIdIsNoHit() throws IOException {
        Span.Builder stopped = Span.builder(SpanKind.GROUP, "Stopped", "", Blocks.TEN_O_CLOCK);
        store.store(Blocks.tree("", "shop", "a", stopped.build()), Blocks.tree("part-1", "shop", "a", stopped.build()));

        assertThat(idsOf(store.traces.search(
                        new TraceQuery("shop", 0, Long.MAX_VALUE, null, null, null, null, 0, null, 9, null))))
                .containsExactly("part-1");
    }
}
