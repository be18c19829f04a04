package io.catamount.analyzers.internal.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.engine.Rig;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

class HeartbeatAnalyzerTest extends AnalyzerContract {
    private static final List<String> BEATS = List.of("(common)", "heartbeats");
    private static final String BROKEN = "<status><extension id='g0'><extensionDetail id='n0' value='1'/>";

    /** The readings that each heartbeat was made to have. NaN is one that cannot be read. */
    private final IdentityHashMap<Span, Map<List<String>, Double>> meanings = new IdentityHashMap<>();

    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new HeartbeatAnalyzer();
    }

    @Override
    protected MessageTree randomTree(Rig rig, Random random, long millis) {
        Span.Builder root = Rig.call("System", "Status", millis);
        for (int left = random.nextInt(3); left > 0; left--) {
            Map<List<String>, Double> readings = new LinkedHashMap<>(Map.of(BEATS, 1.0));
            Span beat = Span.builder(SpanKind.HEARTBEAT, "Heartbeat", "ip", millis + random.nextInt(5_000))
                    .data(random.nextInt(10) == 0 ? BROKEN : randomStatus(random, readings))
                    .build();
            meanings.put(beat, readings);
            root.child(beat);
        }
        return rig.tree("shop" + random.nextInt(2), "h" + random.nextInt(3), root);
    }

    private static String randomStatus(Random random, Map<List<String>, Double> readings) {
        StringBuilder xml = new StringBuilder("<status>");
        if (random.nextBoolean()) {
            int heap = random.nextInt(1 << 30);
            xml.append("<memory heap-usage='" + heap + "'/>");
            readings.put(List.of("(common)", "heapUsedBytes"), (double) heap);
        }
        for (int group = random.nextInt(4); group < 4; group += 2) {
            xml.append("<extension id='g" + group + "'>");
            for (int name = random.nextInt(3); name < 3; name++) {
                double value = random.nextInt(20) == 0 ? Double.NaN : random.nextInt(-1_000, 100_000) / 10.0;
                xml.append("<extensionDetail id='n" + name + "' value='" + value + "'/>");
                readings.put(List.of("g" + group, "n" + name), value);
            }
            xml.append("</extension>");
        }
        return xml + "</status>";
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        return tree.root().children().stream()
                .flatMap(beat -> meanings.get(beat).keySet().stream()
                        .map(key -> Fact.of(tree, beat, "group", key.get(0), "name", key.get(1))))
                .toList();
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        List<Fact> read =
                facts.stream().filter(fact -> !Double.isNaN(valueOf(fact))).toList();
        long broken =
                facts.stream().filter(fact -> fact.span().data().equals(BROKEN)).count();
        assertThat(row)
                .containsEntry("count", (long) read.size())
                .containsEntry("unreadable", broken + facts.size() - read.size());
        if (read.isEmpty()
                || facts.stream().map(HeartbeatAnalyzerTest::keyOf).distinct().count() > 1) {
            assertThat(Stream.of("last", "min", "max", "mean").map(row::get)).containsOnlyNulls();
            return;
        }
        DoubleSummaryStatistics all = read.stream().mapToDouble(this::valueOf).summaryStatistics();
        Fact last = Collections.max(read, Comparator.comparingLong(Fact::millis).thenComparingDouble(this::valueOf));
        assertThat(row)
                .containsEntry("min", all.getMin())
                .containsEntry("max", all.getMax())
                .containsEntry("last", valueOf(last));
        assertThat((Double) row.get("mean")).isCloseTo(all.getAverage(), within(1e-5));
    }

    private double valueOf(Fact fact) {
        return meanings.get(fact.span()).get(keyOf(fact));
    }

    private static List<String> keyOf(Fact fact) {
        return List.of(fact.key().get("group"), fact.key().get("name"));
    }
}
