package io.catamount.server.engine;

import static io.catamount.server.engine.Rig.HOUR;
import static io.catamount.server.engine.Rig.MINUTE;
import static io.catamount.server.engine.Rig.TEN_O_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random trees, split at random into blocks, checkpoints, merges and crashes, against a plain list of their calls. */
class ReportsAgreeWithTheTruthTest {
    private static final long START = TEN_O_CLOCK - 2 * HOUR;

    private record Made(String traceId, String domain, String host, Span span) {
        String value(String dimension) {
            return switch (dimension) {
                case "type" -> span.type();
                case "name" -> span.name();
                default -> host;
            };
        }
    }

    private final List<Made> truth = new ArrayList<>();

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void everyRowIsExactBelowTheCaps(long seed) throws Exception {
        check(new Random(seed), ReportLimits.defaults(), false);
    }

    @ParameterizedTest
    @ValueSource(longs = {4, 5, 6})
    void aboveTheCapsTotalsAreExactAndEveryShortRowIsMarked(long seed) throws Exception {
        check(new Random(seed), new ReportLimits(100, 3, 4, 2, 1 << 20), true);
    }

    private void check(Random random, ReportLimits limits, boolean capped) throws Exception {
        try (Rig rig = new Rig(directory)) {
            rig.limits = limits;
            rig.start();
            for (int step = 0; step < 12; step++) {
                rig.send(Stream.generate(() -> randomTree(rig, random))
                        .limit(1 + random.nextInt(250))
                        .toList());
                switch (random.nextInt(6)) {
                    case 0, 1 -> rig.checkpoint();
                    case 2 -> rig.consumer.compact();
                    case 3 -> {
                        rig.crash();
                        rig.start().settle();
                    }
                    default -> {}
                }
                for (int query = 0; query < 15; query++) {
                    compare(rig, random, capped);
                }
            }
        }
    }

    private MessageTree randomTree(Rig rig, Random random) {
        long millis = START + random.nextLong(150 * MINUTE);
        Span.Builder root = randomSpan(random, SpanKind.TRANSACTION, millis);
        for (int children = random.nextInt(4); children > 0; children--) {
            SpanKind kind = random.nextBoolean() ? SpanKind.TRANSACTION : SpanKind.EVENT;
            root.child(randomSpan(random, kind, millis + random.nextLong(-MINUTE, 5 * MINUTE))
                    .build());
        }
        MessageTree tree = rig.tree("d" + random.nextInt(3), "h" + random.nextInt(4), root);
        tree.walk((span, depth) -> truth.add(
                new Made(tree.id(), tree.origin().domain(), tree.origin().host(), span)));
        return tree;
    }

    private static Span.Builder randomSpan(Random random, SpanKind kind, long millis) {
        return Span.builder(kind, "t" + random.nextInt(4), "n" + random.nextInt(1 + random.nextInt(8)), millis)
                .durationMicros(kind == SpanKind.EVENT ? 0 : (long) Math.exp(random.nextDouble(17)))
                .status(random.nextInt(10) == 0 ? "ERROR" : "0");
    }

    private void compare(Rig rig, Random random, boolean capped) {
        SpanKind kind = random.nextInt(3) == 0 ? SpanKind.EVENT : SpanKind.TRANSACTION;
        Map<String, String> filters = new HashMap<>();
        for (String dimension : List.of("type", "name", "host")) {
            if (random.nextInt(3) == 0) {
                filters.put(dimension, dimension.substring(0, 1) + random.nextInt(4));
            }
        }
        String by = List.of("type", "name", "host").get(random.nextInt(3));
        long from = START + random.nextInt(-10, 150) * MINUTE;
        ReportQuery query = new ReportQuery(
                        "d" + random.nextInt(3), from, from + random.nextInt(1, 170) * MINUTE, filters)
                .withRowsFor(List.of(by));
        ReportResult result = rig.consumer.reports().query(kind.name().toLowerCase(Locale.ROOT), query);

        boolean widened = result.fromMillis() != query.fromMillis() || result.toMillis() != query.toMillis();
        assertThat(Rig.reasons(result).contains(Caveat.Reason.WIDENED)).isEqualTo(widened);
        Map<String, List<Made>> expected = truth.stream()
                .filter(made -> made.span.kind() == kind && made.domain.equals(query.domain()))
                .filter(made ->
                        made.span.startMillis() >= result.fromMillis() && made.span.startMillis() < result.toMillis())
                .filter(made -> filters.entrySet().stream()
                        .allMatch(filter -> made.value(filter.getKey()).equals(filter.getValue())))
                .collect(Collectors.groupingBy(made -> made.value(by)));
        boolean saysCapped = Rig.reasons(result).contains(Caveat.Reason.CAPPED);
        assertThat(capped || !saysCapped).isTrue();
        if (filters.isEmpty() || !saysCapped) {
            assertThat(Rig.count(result))
                    .as("%s", query)
                    .isEqualTo(expected.values().stream().mapToLong(List::size).sum());
        }
        for (Map<String, Object> row : result.rows()) {
            List<Made> calls = expected.get((String) row.get(by));
            if (row.containsKey("lowerBound")) {
                assertThat((Long) row.get("count")).isLessThanOrEqualTo(calls.size());
            } else if (!row.containsKey("overflow")) {
                compareRow(row, calls, kind);
            }
        }
    }

    private static void compareRow(Map<String, Object> row, List<Made> calls, SpanKind kind) {
        List<Made> failed = calls.stream().filter(made -> made.span.failed()).toList();
        assertThat(row).containsEntry("count", (long) calls.size()).containsEntry("failures", (long) failed.size());
        assertThat(row.get("recentTraceId")).isIn(idsOfHighest(calls, Span::startMillis));
        assertThat(row.get("failedTraceId")).isIn(idsOfHighest(failed, Span::startMillis));
        if (kind == SpanKind.EVENT) {
            return;
        }
        double[] millis = calls.stream()
                .mapToDouble(made -> made.span.durationMicros() / 1e3)
                .sorted()
                .toArray();
        double mean = Arrays.stream(millis).average().orElseThrow();
        double variance = Arrays.stream(millis)
                .map(value -> Math.pow(value - mean, 2))
                .average()
                .orElseThrow();
        assertThat(row).containsEntry("minMs", millis[0]).containsEntry("maxMs", millis[millis.length - 1]);
        assertThat((Double) row.get("sumMs")).isCloseTo(mean * millis.length, within(0.001));
        assertThat((Double) row.get("meanMs")).isCloseTo(mean, within(0.001));
        assertThat((Double) row.get("stdDevMs")).isCloseTo(Math.sqrt(variance), within(0.002));
        assertThat(row.get("slowestTraceId")).isIn(idsOfHighest(calls, Span::durationMicros));
        for (int percent : new int[] {50, 95, 99}) {
            double exact = millis[(millis.length * percent + 99) / 100 - 1];
            assertThat((Double) row.get("p" + percent + "Ms")).isCloseTo(exact, withinPercentage(1));
        }
    }

    private static List<String> idsOfHighest(List<Made> calls, ToLongFunction<Span> score) {
        long best = calls.stream()
                .mapToLong(made -> score.applyAsLong(made.span))
                .max()
                .orElse(0);
        return calls.isEmpty()
                ? Collections.singletonList(null)
                : calls.stream()
                        .filter(made -> score.applyAsLong(made.span) == best)
                        .map(Made::traceId)
                        .toList();
    }
}
