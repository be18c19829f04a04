package io.catamount.consumer.internal.trace;

import static io.catamount.consumer.Blocks.HOUR;
import static io.catamount.consumer.Blocks.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.Blocks;
import io.catamount.consumer.trace.Trace;
import io.catamount.consumer.trace.TraceQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StitchingTest {
    private StoredTraces store;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        store = new StoredTraces(directory, 1 << 20);
    }

    @AfterEach
    void close() throws IOException {
        store.close();
    }

    @Test
    void overlappingChildrenCountOnceAndThePathTakesTheOneThatEndsLast() throws IOException {
        store.store(tree(
                "a", "", call("root", 0, 100, call("first", 10, 40), call("second", 30, 40), call("inside", 35, 5))));

        assertThat(selfMillis(store.trace("a"), 0)).containsExactly(40.0, 40.0, 40.0, 5.0);
        assertThat(path(store.trace("a"))).containsExactly("root 40.0", "first 20.0", "second 40.0");
    }

    @Test
    void shortCallsWithinOneMillisecondAreTakenToFollowEachOther() throws IOException {
        store.store(tree("a", "", call("root", 0, 1.2, call("q1", 0, 0.4), call("q2", 0, 0.4), call("q3", 1, 0.3))));

        assertThat(selfMillis(store.trace("a"), 0)).containsExactly(0.1, 0.4, 0.4, 0.3);
        assertThat(path(store.trace("a"))).containsExactly("root 0.1", "q1 0.4", "q2 0.4", "q3 0.3");
    }

    @Test
    void workThatOutlivesItsParentIsNotOnThePath() throws IOException {
        store.store(
                tree(
                        "a",
                        "",
                        call(
                                "root",
                                0,
                                100,
                                link("RunAway", "b=Async:x", 5),
                                call("sql", 10, 20),
                                call("late", 90, 500))),
                tree("b", "a", call("fork", 5, 900)));

        assertThat(selfMillis(store.trace("a"), 0)).containsExactly(70.0, 0.0, 20.0, 500.0);
        assertThat(path(store.trace("b"))).containsExactly("root 80.0", "sql 20.0");
    }

    @ParameterizedTest(name = "by {0} ms")
    @ValueSource(longs = {0, -5_000, 5_000})
    void thePathCrossesToAServiceWhoseClockIsOff(long skew) throws IOException {
        store.store(
                tree("a", "", call("root", 0, 100, call("rpc", 10, 80, link("", "b", 10)))),
                MessageTree.builder(
                                new Origin("stock", "", "far"),
                                call("serve", 15 + skew, 70, call("sql", 20 + skew, 60)))
                        .id("b")
                        .parentId("a")
                        .build());

        assertThat(selfMillis(store.trace("a"), 0)).containsExactly(20.0, 10.0, 0.0);
        assertThat(path(store.trace("a"))).containsExactly("root 20.0", "rpc 10.0", "serve 10.0", "sql 60.0");
    }

    @Test
    void thePartsOfACutTreeShareOneRoot() throws IOException {
        Span total = Span.builder(SpanKind.EVENT, "TruncatedTransaction", "TotalDuration", TEN_O_CLOCK)
                .data("100000")
                .build();
        store.store(
                tree("b", "a", call("job", 40, 60, call("two", 50, 30), total)),
                tree("a", "", call("job", 0, 0, call("one", 0, 40), link("Next", "b", 40))));

        Trace trace = store.trace("a");

        assertThat(trace.trees().get(1).parent()).isEqualTo(new Trace.Parent(0, 2, Trace.Relation.PART));
        assertThat(selfMillis(trace, 1)).containsExactly(30.0, 30.0, 0.0);
        assertThat(path(trace)).containsExactly("job 30.0", "one 40.0", "two 30.0");
    }

    @Test
    void aCycleIsBrokenAtItsOldestTree() throws IOException {
        store.store(
                tree("b", "a", call("b", 1, 8, link("Next", "c", 1))),
                tree("a", "c", call("a", 0, 10, link("Next", "b", 0), link("", "a", 0))),
                tree("c", "b", call("c", 2, 6, link("Next", "a", 2))));

        Trace trace = store.trace("a");

        assertThat(trace.trees())
                .extracting(tree -> tree.parent() == null ? -1 : tree.parent().tree())
                .containsExactly(-1, 0, 1);
        assertThat(trace.missing()).isEmpty();
    }

    @Test
    void aChildHangsFromTheNearestInTimeOfTwoTreesWithOneId() throws IOException {
        store.store(
                tree("a", "", call("early", 0, 10)),
                tree("a", "", call("late", HOUR, 10)),
                tree("b", "a", call("child", 2, 5)));

        Trace trace = store.trace("a");

        assertThat(trace.trees()).extracting(tree -> tree.span(0).name()).containsExactly("late", "early", "child");
        assertThat(trace.trees().get(2).parent()).isEqualTo(new Trace.Parent(1, 0, Trace.Relation.CALL));
    }

    @Test
    void treesWithOnlyW3cIdsAreStitchedSearchedAndTakeThePlaceOfALinkedChild() throws IOException {
        Span link = Span.builder(SpanKind.EVENT, "RemoteCall", "", TEN_O_CLOCK)
                .data("never-taken")
                .detail(SpanDetail.newBuilder().setW3CSpanId(5).build())
                .build();
        store.store(
                w3cTree("", new W3cIds(1, 2, 6, 5), call("callee", 1, 5)),
                w3cTree("", new W3cIds(1, 3, 6, 5), call("stranger", 1, 5)),
                w3cTree("a", new W3cIds(1, 2, 4, 0), call("caller", 0, 10, link)));
        String id = store.traces
                .search(new TraceQuery("shop", 0, Long.MAX_VALUE, null, null, "callee", null, 0, null, 5, null))
                .hits()
                .get(0)
                .id();

        assertThat(id).isEqualTo("00000000000000010000000000000002");
        assertThat(path(store.trace(id))).containsExactly("caller 5.0", "callee 5.0");
        assertThat(store.trace("a").trees()).hasSize(2);
        assertThat(store.trace("a").missing()).isEmpty();
    }

    @Test
    void aMissingTreeIsExpiredOnlyIfItsTimeHasBeenThinned() throws IOException {
        store.store(tree("old", "", call("r", 0, 10, link("", "gone", 0))), tree("gone", "old", call("r", 0, 5)));
        store.clock.advance(Duration.ofHours(2));
        store.restart();
        store.log.thinOldest(block -> BitSet.valueOf(new long[] {Math.min(1, block.treeCount())}));
        store.store(tree("new", "lost", call("r", 3 * HOUR, 10)));

        assertThat(store.trace("old").missing())
                .containsExactly(new Trace.Missing("gone", Trace.Role.CHILD, Trace.Absence.EXPIRED, 0, 1));
        assertThat(store.trace("new").missing())
                .containsExactly(new Trace.Missing("lost", Trace.Role.PARENT, Trace.Absence.UNKNOWN, 0, 0));
    }

    @Test
    void aTraceOfTooManyTreesIsCutAndKeepsItsTop() throws IOException {
        store.store(tree("top", "", call("r", 0, 10)));
        store.store(
                IntStream.range(0, TraceCollector.MAX_TREES + 100)
                        .mapToObj(i -> tree("c-" + i, "top", call("r", 1, 1)))
                        .toList(),
                () -> 500);

        Trace trace = store.trace("c-5");

        assertThat(trace.trees()).hasSize(TraceCollector.MAX_TREES);
        assertThat(trace.trees().subList(0, 2))
                .extracting(tree -> tree.message().id())
                .containsExactly("c-5", "top");
        assertThat(trace.cut()).contains("20000 trees");
    }

    @Test
    void aLongChainIsFollowedToBothEndsThroughASavedIndex() throws IOException {
        store.store(
                IntStream.range(0, 1_500)
                        .mapToObj(
                                i -> tree("c" + i + "-1", i == 0 ? "" : "c" + (i - 1) + "-1", call("r", 0, 2_000 - i)))
                        .toList(),
                () -> 50);
        store.restart();

        Trace trace = store.trace("c700-1");

        assertThat(trace.criticalPath()).hasSize(1_500);
        assertThat(trace.missing()).isEmpty();
    }

    @Test
    void aDamagedChildIsUnreadAndTheRestIsShown() throws IOException {
        long childStart = Files.size(store.files(".log").get(0));
        store.store(tree("b", "a", call("r", 0, 5)));
        store.store(tree("a", "", call("r", 0, 10, link("", "b", 0))));
        StoredTraces.flipByte(store.files(".log").get(0), childStart + 40);

        assertThat(store.trace("a").missing()).extracting(Trace.Missing::reason).containsExactly(Trace.Absence.UNREAD);
        assertThat(store.trace("a").cut()).contains("damaged");
        assertThatThrownBy(() -> store.trace("b")).isInstanceOf(IOException.class);
    }

    @Test
    void aSmallLookupDoesNotWaitForALargeOne() throws IOException {
        Span[] rows = Stream.generate(() -> call("row", 0, 1)).limit(30_000).toArray(Span[]::new);
        store.store(tree("large", "", call("job", 0, 10, rows)), tree("small", "", call("r", 0, 1)));

        Optional<Integer> meanwhile = store.traces.read(
                "large",
                large -> CompletableFuture.supplyAsync(() -> assertDoesNotThrow(() -> store.trace("small"))
                                .trees()
                                .size())
                        .orTimeout(30, TimeUnit.SECONDS)
                        .join());

        assertThat(meanwhile).hasValue(1);
    }

    private static List<Double> selfMillis(Trace trace, int number) {
        Trace.Tree tree = trace.trees().get(number);
        return IntStream.range(0, tree.spanCount())
                .mapToObj(span -> tree.selfMicros(span) / 1_000.0)
                .toList();
    }

    private static List<String> path(Trace trace) {
        return trace.criticalPath().stream()
                .map(step -> trace.trees().get(step.tree()).span(step.span()).name() + " " + step.micros() / 1_000.0)
                .toList();
    }

    private static MessageTree tree(String id, String parentId, Span root) {
        return MessageTree.builder(new Origin("shop", "", "h"), root)
                .id(id)
                .parentId(parentId)
                .followsCatConventions(true)
                .build();
    }

    private static MessageTree w3cTree(String id, W3cIds ids, Span root) {
        return MessageTree.builder(new Origin("shop", "", "h"), root)
                .id(id)
                .w3cIds(ids)
                .build();
    }

    private static Span call(String name, long atMillis, double tookMillis, Span... children) {
        Span.Builder span =
                Blocks.call("T", name, TEN_O_CLOCK + atMillis).durationMicros(Math.round(tookMillis * 1_000));
        Stream.of(children).forEach(span::child);
        return span.build();
    }

    private static Span link(String name, String data, long atMillis) {
        return Span.builder(SpanKind.EVENT, "RemoteCall", name, TEN_O_CLOCK + atMillis)
                .data(data)
                .build();
    }
}
