package io.catamount.analyzers.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.catamount.analyzers.internal.live.LiveAnswer.Row;
import io.catamount.analyzers.node.MetricNode;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.SpanDetail;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.names.NameRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiveViewTest {
    private static final long NOW = 1_800_000_000_500L;
    private static final long HEAP = 8_000_000;

    private final ManualClock clock = new ManualClock(NOW - 100_000);
    private final LiveView view = new LiveView(received -> NameRules.DEFAULT, HEAP, clock);

    @BeforeEach
    void runForAWhile() {
        pass(100_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void everySecondOfEveryRowAgreesWithANaiveCount(long seed) {
        Random random = new Random(seed);
        Map<String, Map<Long, long[]>> resources = new HashMap<>();
        Map<String, Map<Long, long[]>> paths = new HashMap<>();
        for (int block = 0; block < 300; block++) {
            pass(random.nextInt(60) == 0 ? random.nextInt(80_000) : random.nextInt(700));
            Span[] roots = Stream.generate(() -> randomCall(random, 3))
                    .limit(1 + random.nextInt(6))
                    .toArray(Span[]::new);
            send("shop", roots);
            send("other", randomCall(random, 3));
            Stream.of(roots).forEach(root -> countNaively(root, "", resources, paths));
            if (random.nextInt(15) == 0) {
                LiveAnswer flat = view.resources(new LiveQuery("shop", null, null, 60, 1_000));
                LiveAnswer tree = view.tree(new LiveQuery("shop", null, null, 10, 1_000));
                assertThat(figures(flat.rows(), "", new TreeMap<>()))
                        .isNotEmpty()
                        .isEqualTo(within(flat, resources));
                assertThat(figures(tree.rows(), "", new TreeMap<>())).isEqualTo(within(tree, paths));
            }
        }
    }

    private Span randomCall(Random random, int depth) {
        long start = clock.millis() + 500 - (random.nextInt(10) == 0 ? random.nextInt(90_000) : random.nextInt(2_500));
        Span.Builder call = Span.builder(SpanKind.TRANSACTION, "T", "n" + random.nextInt(4), start)
                .durationMicros(random.nextInt(random.nextInt(8) == 0 ? 20_000_000 : 50_000))
                .status(random.nextInt(5) == 0 ? "ERROR" : "0");
        for (int i = depth == 0 ? 0 : random.nextInt(3); i > 0; i--) {
            call.child(randomCall(random, depth - 1));
            call.child(Span.builder(SpanKind.EVENT, "E", "e", start).build());
        }
        return call.build();
    }

    private void countNaively(
            Span call, String above, Map<String, Map<Long, long[]>> resources, Map<String, Map<Long, long[]>> paths) {
        if (call.kind() != SpanKind.TRANSACTION) {
            return;
        }
        String path = above + "/" + call.name();
        long end = Math.min(call.startMillis() * 1_000 + call.durationMicros(), clock.millis() * 1_000);
        long start = end - call.durationMicros();
        for (Map<Long, long[]> seconds : List.of(
                resources.computeIfAbsent("/" + call.name(), key -> new HashMap<>()),
                paths.computeIfAbsent(path, key -> new HashMap<>()))) {
            for (long second = start / 1_000_000; second <= end / 1_000_000; second++) {
                seconds.computeIfAbsent(second * 1_000, key -> new long[4])[3] +=
                        Math.min(end, (second + 1) * 1_000_000) - Math.max(start, second * 1_000_000);
            }
            long[] last = seconds.get(end / 1_000_000 * 1_000);
            last[0]++;
            last[1] += call.failed() ? 1 : 0;
            last[2] += call.durationMicros();
        }
        call.children().forEach(child -> countNaively(child, path, resources, paths));
    }

    private static Map<String, List<Long>> within(LiveAnswer answer, Map<String, Map<Long, long[]>> counted) {
        Map<String, List<Long>> figures = new TreeMap<>();
        counted.forEach((path, seconds) -> seconds.forEach((start, sums) -> {
            if (start >= answer.fromMillis() && sums[0] + sums[3] > 0) {
                figures.put(path + "@" + start, List.of(sums[0], sums[1], sums[2], sums[3]));
            }
        }));
        return figures;
    }

    private static Map<String, List<Long>> figures(List<Row> rows, String above, Map<String, List<Long>> into) {
        for (Row row : rows) {
            String path = above + "/" + row.resource().name();
            row.seconds().stream()
                    .filter(second -> second.success() + second.busyMicros() > 0)
                    .forEach(second -> into.put(
                            path + "@" + second.startMillis(),
                            List.of(second.success(), second.exception(), second.rtMicros(), second.busyMicros())));
            figures(row.children(), path, into);
        }
        return into;
    }

    @Test
    void aLongCallIsCountedWhenItEndsAndRunsInEverySecondBefore() {
        send("shop", call("URL", "/order/17", NOW - 3_000, 2_750_000).build());

        Row row =
                view.resources(new LiveQuery("shop", "URL", null, 5, 10)).rows().get(0);

        assertThat(row.resource().name()).isEqualTo(NameRules.DEFAULT.fold("URL", "/order/18"));
        assertThat(row.seconds()).extracting(MetricNode::success).containsExactly(0L, 0L, 0L, 0L, 1L);
        assertThat(row.seconds()).extracting(MetricNode::concurrency).containsExactly(0.0, 0.5, 1.0, 1.0, 0.25);
        assertThat(resources("shop").reasons()).isEmpty();
    }

    @Test
    void anOldCallIsCountedAsLateAndOneDatedAheadAtReceipt() {
        send(
                "shop",
                call("URL", "old", NOW - 120_000, 10).build(),
                call("URL", "ahead", NOW + 120_000, 10).build());

        LiveAnswer answer = view.resources(new LiveQuery("shop", null, null, 1, 10));

        assertThat(outline(answer)).containsExactly("ahead=1");
        assertThat(answer.lateCalls()).isEqualTo(1);
        assertThat(reasons(answer)).containsExactly("late");
        assertThat(view.totals("shop")).extracting(CallTotals::calls).containsExactly(1L, 1L);
    }

    @Test
    void aggregatesAndLaterPartsGoUnderTheEntryPointThatTheyName() {
        SpanDetail underPay = SpanDetail.newBuilder()
                .putTags(Tags.ENTRY_TYPE, "URL")
                .putTags(Tags.ENTRY_NAME, "/pay")
                .build();
        Aggregate forty = Aggregate.newBuilder()
                .setCount(40)
                .setFailures(3)
                .setSumMicros(80_000)
                .build();
        send(
                "shop",
                group().child(call("SQL", "debit", NOW - 30_000, 0)
                                .detail(underPay.toBuilder().setAggregate(forty).build())
                                .build())
                        .child(call("Job", "tidy", NOW - 30_000, 0)
                                .detail(SpanDetail.newBuilder()
                                        .setAggregate(forty)
                                        .build())
                                .build())
                        .build(),
                group().detail(underPay)
                        .child(call("Call", "bank", NOW - 5, 10).build())
                        .build());

        assertThat(outline(tree("shop"))).containsExactly("tidy=40", "/pay=0", " debit=40", " bank=1");
        assertThat(reasons(tree("shop"))).containsExactly("aggregated");
        assertThat(resources("shop").rows()).extracting(Row::aggregated).containsExactly(true, true, false);
        assertThat(resources("shop").rows().get(0).total().exception()).isEqualTo(3);
    }

    @Test
    void aCutTreeCountsItsRootOnceAndACatBatchAsMany() {
        Span next = Span.builder(SpanKind.EVENT, "RemoteCall", "Next", NOW).build();
        BlockBuilder block = new BlockBuilder();
        Stream.of(
                        call("URL", "/big", NOW - 9, 10)
                                .child(call("SQL", "q", NOW - 9, 5).build())
                                .child(next),
                        call("URL", "/big", NOW - 9, 20)
                                .child(call("SQL", "q", NOW - 9, 5)
                                        .data("@7;2;14")
                                        .build()))
                .forEach(root -> block.add(MessageTree.builder(new Origin("shop", "", "h"), root.build())
                        .followsCatConventions(true)
                        .build()));
        view.accept(block.seal(), NOW);

        assertThat(outline(tree("shop"))).containsExactly("/big=1", " q=8");
    }

    @Test
    void aBlockedCallIsNeitherACallNorAFailure() {
        send(
                "shop",
                call("URL", "/pay", NOW - 1, 10)
                        .status("BLOCKED")
                        .detail(SpanDetail.newBuilder().setBlocked(true).build())
                        .build());

        MetricNode total = resources("shop").rows().get(0).total();
        CallTotals totals = view.totals("shop").get(0);

        assertThat(List.of(total.block(), total.success(), total.exception())).containsExactly(1L, 0L, 0L);
        assertThat(List.of(totals.blocked(), totals.calls(), totals.failures())).containsExactly(1L, 0L, 0L);
    }

    @Test
    void callsPastTheDepthLimitLeaveTheTreeAndStayInTheResources() {
        Span nested = call("T", "n", NOW - 1, 1).build();
        for (int depth = 1; depth < 40; depth++) {
            nested = call("T", "n", NOW - 1, 1).child(nested).build();
        }
        send("shop", nested);

        assertThat(outline(tree("shop"))).hasSize(17).endsWith(" ".repeat(16) + "(other)=1");
        assertThat(reasons(tree("shop"))).containsExactly("capped");
        assertThat(outline(resources("shop"))).containsExactly("n=40");
        assertThat(resources("shop").reasons()).isEmpty();
    }

    @Test
    void aLimitKeepsTheBusiestRowsAndCountsTheRest() {
        Span query = call("SQL", "q", NOW - 1, 1).build();
        Span busy = call("URL", "busy", NOW - 1, 1).child(query).build();
        send("shop", busy, busy, call("URL", "quiet", NOW - 1, 1).child(query).build());

        LiveAnswer answer = view.tree(new LiveQuery("shop", null, null, 10, 2));

        assertThat(outline(answer)).containsExactly("busy=2", " q=2");
        assertThat(answer.omittedRows()).isEqualTo(2);
        assertThat(outline(view.tree(new LiveQuery("shop", "URL", "quiet", 10, 9))))
                .containsExactly("quiet=1", " q=1");
    }

    @Test
    void aFloodOfNamesIsFoldedWithItsTotalsIntactAndLeavesRoomForOthers() {
        send("flood", distinct("junk", 5_000));
        send("shop", distinct("real", 100));

        List<Row> flood =
                view.resources(new LiveQuery("flood", null, null, 1, 5_000)).rows();
        assertThat(flood).hasSizeBetween(500, (int) (HEAP / 5_000));
        assertThat(flood.get(0).overflow()).isTrue();
        assertThat(flood.stream().mapToLong(row -> row.total().success()).sum()).isEqualTo(5_000);
        assertThat(reasons(resources("flood"))).containsExactly("capped");
        assertThat(tree("flood").rows().get(0).overflow()).isTrue();
        assertThat(tree("shop").rows()).hasSize(100);
        assertThat(tree("shop").reasons()).isEmpty();
    }

    @Test
    void queuedCallsKeepTheirNamesAndParentsThroughAFloodOfNamesWithinOneTree() {
        send(
                "shop",
                call("URL", "/pay", NOW - 1, 1)
                        .child(call("SQL", "q", NOW - 1, 1).build())
                        .build());
        Span.Builder wide = call("URL", "/export", NOW - 1, 1);
        Stream.of(distinct("junk", 9_000)).forEach(wide::child);
        send("flood", wide.build());

        assertThat(outline(tree("shop"))).containsExactly("/pay=1", " q=1");
        assertThat(tree("flood").rows())
                .extracting(row -> row.resource().name())
                .containsExactly("/export");
        assertThat(view.totals("flood").stream().mapToLong(CallTotals::calls).sum())
                .isEqualTo(9_001);
    }

    @Test
    void aGapIsDatedWhenItsCallCameHoweverLongThatWasQueued() {
        send("shop", call("URL", "old", NOW - 90_000, 1).build());
        pass(4_000);
        send("shop", call("URL", "new", clock.millis() - 1, 1).build());

        assertThat(view.resources(new LiveQuery("shop", null, null, 4, 10)).lateCalls())
                .isZero();
        assertThat(view.resources(new LiveQuery("shop", null, null, 5, 10)).lateCalls())
                .isOne();
    }

    @Test
    void aDomainWithFarMoreThanItsShareGivesWayToOnesThatFindNoRoom() {
        send("flood", distinct("junk", 5_000));
        for (int second = 0; second < 3; second++) {
            for (String domain : List.of("a", "b", "c")) {
                send(domain, distinct("real", 200));
            }
            send("flood", distinct("junk", 5_000));
            pass(second < 2 ? 1_000 : 0);
        }

        LiveAnswer starved = view.tree(new LiveQuery("c", null, null, 1, 1_000));
        assertThat(starved.rows()).hasSize(200);
        assertThat(starved.reasons()).isEmpty();
    }

    @Test
    void aFloodOfDomainsGoesToOneAndTakesNothingFromThoseBefore() {
        send("shop", distinct("real", 300));
        for (int i = 0; i < 1_000; i++) {
            send("junk" + i, distinct("n", 1));
            pass(2);
        }

        assertThat(resources("shop").rows()).hasSize(300);
        assertThat(resources("(other)").rows().get(0).total().success()).isEqualTo(1_000 - 124);
        assertThat(reasons(resources("junk999"))).containsExactly("capped");
        assertThat(view.totals(null).stream().mapToLong(CallTotals::calls).sum())
                .isEqualTo(1_300);
    }

    @Test
    void idleNodesMakeRoomForNewOnes() {
        send("shop", distinct("junk", 5_000));
        for (int i = 0; i < 8; i++) {
            pass(10_000);
            send("shop", distinct("junk", 1));
        }

        send("shop", distinct("real", 500));

        assertThat(tree("shop").rows()).hasSize(501);
        assertThat(tree("shop").reasons()).isEmpty();
        assertThat(outline(view.resources(new LiveQuery("shop", null, "junk0", 60, 1))))
                .containsExactly("junk0=6");
    }

    @Test
    void theViewGoesOnInWallTimeAfterTheClockStepsBack() {
        send("shop", distinct("n", 1));
        clock.set(NOW - 3_600_000);
        send("shop", distinct("n", 1));
        pass(1_000);
        send("shop", distinct("n", 1));

        LiveAnswer answer = view.resources(new LiveQuery("shop", null, null, 2, 10));

        assertThat(answer.toMillis()).isEqualTo(clock.millis() + 500);
        assertThat(answer.rows().get(0).seconds())
                .extracting(MetricNode::success)
                .containsExactly(2L, 1L);
    }

    @Test
    void anAnswerSaysWhatItMayLack() {
        send("shop", distinct("n", 1));
        view.missed(3);
        view.accept(
                new BlockBuilder()
                        .refuse(RefusalReason.MALFORMED, "shop", "h", "")
                        .addClientDrop(ClientDrop.newBuilder()
                                .setDomain("shop")
                                .setCalls(5)
                                .build())
                        .seal(),
                NOW - 3_000);

        assertThat(reasons(resources("shop"))).containsExactly("lagging", "setAside", "refused", "clientDrops");
        pass(10_000);
        view.idle();
        assertThat(resources("shop").reasons()).isEmpty();
        assertThat(reasons(new LiveView(received -> NameRules.DEFAULT, HEAP, clock)
                        .tree(new LiveQuery("shop", null, null, 10, 1))))
                .containsExactly("notReceiving");
    }

    @Test
    void totalsPutEachDurationUnderTheFirstBoundThatItDoesNotExceed() {
        Histogram histogram = new Histogram();
        for (long bound : CallTotals.BOUNDS_MICROS) {
            send(
                    "shop",
                    call("T", "single", NOW, bound).build(),
                    call("T", "single", NOW, bound + 1).build());
            histogram.record(bound - bound / 20, 1);
            histogram.record(bound + bound / 20, 1);
        }
        ByteSink encoded = new ByteSink();
        histogram.writeTo(encoded);
        Aggregate aggregate = Aggregate.newBuilder()
                .setCount(histogram.count())
                .setHistogram(ByteString.copyFrom(encoded.array(), 0, encoded.size()))
                .build();
        send(
                "shop",
                call("T", "many", NOW, 0)
                        .detail(SpanDetail.newBuilder().setAggregate(aggregate).build())
                        .build());

        assertThat(view.totals("shop"))
                .hasSize(2)
                .allSatisfy(totals -> assertThat(totals.buckets())
                        .containsExactly(1L, 2L, 2L, 2L, 2L, 2L, 2L, 2L, 2L, 2L, 2L, 2L, 2L, 1L));
    }

    @Test
    void totalsOutliveTheNodesAreCappedAndRecoverFromAFlood() {
        send("quiet", distinct("n", 1));
        send("shop", distinct("junk", 3_500));
        assertThat(view.totals("shop")).hasSize(2_001);
        assertThat(view.totals("shop"))
                .filteredOn(totals -> totals.resource().name().equals("(other)"))
                .extracting(CallTotals::calls)
                .containsExactly(1_500L);

        pass(2 * 3_600_000);
        send("shop", distinct("real", 1));
        send("quiet", distinct("n", 1));

        assertThat(view.totals("shop"))
                .extracting(totals -> totals.resource().name())
                .containsExactly("real0");
        assertThat(view.totals("quiet")).extracting(CallTotals::calls).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"URL", "MQ"})
    void aRouteThatComesAfterAFloodOfStatementsIsCountedByNameAndNoCallIsLost(String type) {
        Span[] statements = IntStream.range(0, 2_100)
                .mapToObj(i -> call("SQL", "q" + i, NOW, 10).build())
                .toArray(Span[]::new);
        send("shop", statements);
        send(
                "shop",
                IntStream.range(0, 1_500)
                        .mapToObj(i -> call(type, "route" + i, NOW, 10).build())
                        .toArray(Span[]::new));
        send("shop", statements);

        List<CallTotals> totals = view.totals("shop");
        assertThat(totals)
                .filteredOn(calls -> calls.resource().type().equals(type))
                .hasSize(1_500);
        assertThat(totals.stream().mapToLong(CallTotals::calls).sum()).isEqualTo(5_700);
    }

    private Span[] distinct(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> call("URL", prefix + i, clock.millis() - 1, 10).build())
                .toArray(Span[]::new);
    }

    private static Span.Builder call(String type, String name, long startMillis, long micros) {
        return Span.builder(SpanKind.TRANSACTION, type, name, startMillis).durationMicros(micros);
    }

    private static Span.Builder group() {
        return Span.builder(SpanKind.GROUP, "", "", NOW - 30_000);
    }

    private void send(String domain, Span... roots) {
        BlockBuilder block = new BlockBuilder();
        Stream.of(roots)
                .forEach(root -> block.add(
                        MessageTree.builder(new Origin(domain, "", "h"), root).build()));
        view.accept(block.seal(), clock.millis());
    }

    private LiveAnswer resources(String domain) {
        return view.resources(new LiveQuery(domain, null, null, 10, 1_000));
    }

    private LiveAnswer tree(String domain) {
        return view.tree(new LiveQuery(domain, null, null, 10, 1_000));
    }

    private static List<String> outline(LiveAnswer answer) {
        List<String> lines = new ArrayList<>();
        answer.rows().forEach(row -> outline(row, "", lines));
        return lines;
    }

    private static void outline(Row row, String indent, List<String> lines) {
        lines.add(indent + row.resource().name() + "=" + row.total().success());
        row.children().forEach(child -> outline(child, indent + " ", lines));
    }

    private static List<String> reasons(LiveAnswer answer) {
        return answer.reasons().stream().map(LiveAnswer.Reason::reason).toList();
    }

    private void pass(long millis) {
        clock.advance(Duration.ofMillis(millis));
    }
}
