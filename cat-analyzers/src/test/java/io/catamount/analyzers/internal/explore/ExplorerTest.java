package io.catamount.analyzers.internal.explore;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.catamount.analyzers.TestEngine;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.internal.scan.ScanBudget;
import io.catamount.consumer.trace.AttributeFilter;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplorerTest {
    private static final Explorer.Run UNHURRIED = new Explorer.Run(ScanBudget.of(Duration.ofMinutes(1)), done -> {});
    private static final List<String> TENANTS = List.of("acme", "acme-eu", "globex", "");

    private TestEngine engine;
    private Explorer explorer;
    private final BlockBuilder block = new BlockBuilder();

    private record Sent(String domain, String zone, String tenant, long millis, long micros, boolean failed) {}

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
        explorer = new Explorer(engine.scanner(), engine.serviceReports(), engine.clock);
    }

    @AfterEach
    void stop() throws IOException {
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void groupsEqualThoseOfCountingOneByOne(long seed) {
        List<Sent> sent = sendRandom(seed, 6_000);
        SpanSelection selection = select("", true, new AttributeFilter("zone", "c", true));
        Map<List<String>, List<Sent>> expected = sent.stream()
                .filter(one -> !one.zone.equals("c") && !one.domain.contains("staging") && one.millis >= NOW - HOUR)
                .collect(Collectors.groupingBy(one -> List.of(one.domain, one.tenant)));

        Exploration answer = explorer.group(
                new GroupQuery(selection, List.of("domain", "tenant.id"), List.of(NOW - HOUR, NOW - 20 * MINUTE), true),
                100,
                UNHURRIED);

        assertThat(answer.range().completeness().exact()).isTrue();
        assertThat(answer.rows()).hasSameSizeAs(expected.keySet()).allSatisfy(row -> {
            List<Sent> spans = expected.get(
                    List.of(row.key().get("domain"), Objects.toString(row.key().get("tenant.id"), "")));
            double p99 =
                    spans.stream().mapToLong(Sent::micros).sorted().toArray()[(int) Math.ceil(0.99 * spans.size()) - 1]
                            / 1e3;
            assertThat(row.figures().count()).isEqualTo(spans.size());
            assertThat(row.figures().failures())
                    .isEqualTo(spans.stream().filter(Sent::failed).count());
            assertThat(row.figures().p99Ms()).isCloseTo(p99, within(p99 / 100));
            assertThat(row.series().get(1).figures().count())
                    .isEqualTo(spans.stream()
                            .filter(one -> one.millis >= NOW - 20 * MINUTE)
                            .count());
            assertThat(engine.trace(row.slowestTraceId())).isPresent();
        });
        assertThat(answer.series().stream()
                        .flatMap(point -> point.buckets().stream())
                        .mapToLong(count -> count)
                        .sum())
                .isEqualTo(answer.total().count())
                .isEqualTo(expected.values().stream().mapToInt(List::size).sum());
    }

    @Test
    void aFilterIsExactAndAnEmptyOneFindsTheSpansWithoutAValue() {
        List<Sent> sent = sendRandom(4, 500);

        for (String tenant : TENANTS) {
            long expected = sent.stream()
                    .filter(one -> one.tenant.equals(tenant) && one.domain.equals("shop") && one.millis >= NOW - HOUR)
                    .count();
            assertThat(total(select("shop", true, new AttributeFilter("tenant.id", tenant, false)))
                            .total()
                            .count())
                    .isEqualTo(expected)
                    .isPositive();
        }
        assertThat(total(select("shop", false)).total().count())
                .isEqualTo(2 * total(select("shop", true)).total().count());
    }

    @Test
    void aKeyWithTooManyValuesKeepsItsBusyOnesAndAnExactTotal() {
        for (int i = 0; i < 40_000; i++) {
            send(
                    new Sent(
                            "shop",
                            "a",
                            i > 30_000 && i % 10 == 0 ? "late and busy" : "user-" + i,
                            NOW - MINUTE,
                            1_000,
                            false),
                    i);
        }
        engine.deliver(block);

        Exploration answer = explorer.group(
                new GroupQuery(select("shop", true), List.of("tenant.id"), List.of(), false), 1, UNHURRIED);

        assertThat(answer.total().count()).isEqualTo(40_000);
        assertThat(answer.rowCount()).isLessThanOrEqualTo(10_000);
        assertThat(answer.rows().get(0).key()).containsValue("late and busy");
        assertThat(answer.range().completeness().inBrief()).isEqualTo("incomplete: capped");
    }

    @Test
    void whenItsTimeIsUpTheAnswerIsExactForTheLatestMinutes() {
        List<Sent> sent = sendRandom(5, 2_000);
        List<Double> progress = new ArrayList<>();
        Explorer.Run slow = new Explorer.Run(ScanBudget.of(Duration.ofSeconds(10)), done -> {
            progress.add(done);
            engine.clock.advance(Duration.ofSeconds(6));
        });

        Exploration answer = explorer.group(new GroupQuery(select("shop", true), List.of(), List.of(), false), 1, slow);

        long from = answer.range().fromMillis();
        assertThat(from).isStrictlyBetween(NOW - HOUR, NOW);
        assertThat(progress).isSorted().last().isEqualTo((double) (NOW - from) / HOUR);
        assertThat(answer.total().count())
                .isEqualTo(sent.stream()
                        .filter(one -> one.domain.equals("shop") && one.millis >= from)
                        .count());
        assertThat(answer.range().completeness().inBrief()).isEqualTo("incomplete: outOfTime");
    }

    @Test
    void aCancelledScanReadsNothingAndSaysSo() {
        sendRandom(6, 500);

        Exploration answer = explorer.group(
                new GroupQuery(select("shop", true), List.of(), List.of(), false),
                1,
                new Explorer.Run(new ScanBudget(10_000, () -> true), done -> {}));

        assertThat(answer.total().count()).isZero();
        assertThat(answer.range().completeness().complete()).isFalse();
    }

    @Test
    void catsFreeTextIsReadAndItsTotalsAreNotPassedOffAsTraces() {
        engine.deliver(
                new Sender("shop"),
                Call.transaction("URL", "/pay", NOW - MINUTE, 1).data("x.tenant.id=no&tenant.id=acme&page=2"),
                Call.transaction("URL", "/pay", NOW - MINUTE, 1).data("tenant.id=acme-eu"),
                Call.transaction("System", "TransactionAggregator", NOW - MINUTE, 0)
                        .with(Call.transaction("URL", "/pay", NOW - MINUTE, 0).data("@2;0;20;10,2;")));

        Exploration answer = total(select("shop", true, new AttributeFilter("tenant.id", "acme", false)));

        assertThat(answer.total().count()).isEqualTo(1);
        assertThat(answer.range().completeness().inBrief()).isEqualTo("incomplete: unattributed parsedText");
    }

    @Test
    void aRegionIsSetApartByItsOwnAttributeAndNotByThoseOfASlowRoute() {
        SplittableRandom random = new SplittableRandom(7);
        for (int i = 0; i < 8_000; i++) {
            // The report service is slow anyway, and all of it runs in zone b.
            boolean report = i % 10 == 0;
            String tenant = TENANTS.get(random.nextInt(3));
            send(
                    new Sent(
                            report ? "report" : "shop",
                            report ? "b" : "a",
                            tenant,
                            NOW - MINUTE,
                            report || tenant.equals("globex") ? 900_000 : 5_000,
                            false),
                    i);
        }
        engine.deliver(block);

        AttributeSurvey survey =
                explorer.survey(select("", true), new SpanRegion(0, NOW, 500_000, Long.MAX_VALUE), UNHURRIED);

        assertThat(survey.inside() + survey.outside()).isEqualTo(8_000);
        assertThat(survey.differences())
                .extracting(one -> one.key() + "=" + one.value())
                .containsExactly("tenant.id=globex", "domain=report");
        assertThat(survey.keys()).extracting(AttributeSurvey.KeyUse::key).contains("tenant.id", "zone", "name");
    }

    private Exploration total(SpanSelection selection) {
        return explorer.group(new GroupQuery(selection, List.of(), List.of(), false), 1, UNHURRIED);
    }

    private static SpanSelection select(String domain, boolean requestsOnly, AttributeFilter... filters) {
        return new SpanSelection(
                domain, null, List.of(), 0, NOW - HOUR, NOW, requestsOnly, List.of(filters), 0, Long.MAX_VALUE);
    }

    private List<Sent> sendRandom(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Sent> sent = IntStream.range(0, count)
                .mapToObj(i -> new Sent(
                        List.of("shop", "stock", "shop@{staging}").get(random.nextInt(3)),
                        List.of("a", "b", "c").get(random.nextInt(3)),
                        TENANTS.get(random.nextInt(4)),
                        NOW - 1 - random.nextLong(70 * MINUTE),
                        (long) Math.exp(random.nextDouble(4, 14)),
                        random.nextInt(10) == 0))
                .toList();
        IntStream.range(0, count).forEach(i -> send(sent.get(i), i));
        engine.deliver(block);
        return sent;
    }

    private void send(Sent one, int number) {
        Span root = Span.builder(SpanKind.TRANSACTION, "URL", "/pay", one.millis)
                .durationMicros(one.micros)
                .status(one.failed ? "500" : "0")
                .attributes(one.tenant.isEmpty() ? Map.of() : Map.of("tenant.id", one.tenant))
                .child(Span.builder(SpanKind.TRANSACTION, "SQL", "select", one.millis)
                        .build())
                .build();
        block.add(MessageTree.builder(new Origin(one.domain, "pod", ""), root)
                .id("tree-" + number)
                .resource(Map.of("zone", one.zone))
                .build());
        if (number % 1_000 == 999) {
            engine.deliver(block);
        }
    }
}
