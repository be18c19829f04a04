package io.catamount.analyzers.internal.business;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.engine.Rig;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.MetricValue;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

class BusinessAnalyzerTest extends AnalyzerContract {
    /** What each span was made to mean. The values are null when the client added them up. */
    private record Meant(String kind, String tags, long count, double sum, List<Double> values) {}

    private static final Meant UNREADABLE = new Meant(null, "", 0, 0, List.of());
    private static final List<List<String>> RUBBISH = List.of(
            List.of("S", "NaN"),
            List.of("T", "Infinity"),
            List.of("S", "1e308"),
            List.of("S,C", "2,7,50"),
            List.of("S,C", "-1,4"),
            List.of("C", "1.5"),
            List.of("C", "0x10"),
            List.of("TD", "3"),
            List.of("what", "1"));

    private final IdentityHashMap<Span, Meant> meanings = new IdentityHashMap<>();

    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new BusinessAnalyzer();
    }

    @Override
    protected MessageTree randomTree(Rig rig, Random random, long millis) {
        Span.Builder root = Rig.call("URL", "/pay", millis);
        for (int left = random.nextInt(4); left > 0; left--) {
            Span metric = randomMetric(random, millis + random.nextInt(90_000));
            root.child(
                    random.nextBoolean()
                            ? metric
                            : Rig.call("Step", "s", millis).child(metric).build());
        }
        return rig.tree("shop" + random.nextInt(2), "h" + random.nextInt(3), root);
    }

    private Span randomMetric(Random random, long millis) {
        int dialect = random.nextInt(10);
        // Most names keep to one dialect, as otherwise hardly a row would know its extremes.
        Span.Builder span = Span.builder(SpanKind.METRIC, "", "m" + (random.nextInt(8) == 0 ? "" : dialect), millis);
        int n = 2 + random.nextInt(5);
        double value = random.nextInt(500_000) / 100.0;
        String city = "c" + random.nextInt(4);
        String tags = "city=" + city + ",tier=a\\,b";
        SpanDetail.Builder tagged =
                SpanDetail.newBuilder().putTags("tier", "a,b").putTags("city", city);
        Meant meant = switch (dialect) {
            case 0 -> {
                int step = n - 3;
                span.status("C").data(step == 1 ? "" : "" + step);
                yield new Meant("counter", "", step, step, step == 0 ? List.of() : null);
            }
            case 1 -> {
                span.status("T").data("" + value);
                yield new Meant("timer", "", 1, value, List.of(value));
            }
            case 2 -> {
                double amount = random.nextInt(4) > 0 ? value : random.nextBoolean() ? 1e17 : -1e17;
                span.status("S").data("" + amount);
                yield new Meant("sum", "", 1, amount, List.of(amount));
            }
            case 3 -> {
                span.status("S,C").data(n + "," + value);
                yield new Meant(null, "", n, value, null);
            }
            case 4 -> {
                span.status("TC").data(n + "," + n + ",tier=a,b&city=" + city);
                yield new Meant("counter", tags, n, n, null);
            }
            case 5 -> {
                span.status("TD").data(n + "," + value + ",city=" + city + "&tier=a,b");
                yield new Meant("timer", tags, n, value, null);
            }
            case 6 -> {
                span.status("GAUGE").detail(tagged.setMetric(metric(1, -value)).build());
                yield new Meant("gauge", tags, 1, -value, List.of(-value));
            }
            case 7 -> timer(span, tagged, tags, random.longs(n, 0, 9_000_000).toArray());
            case 8 -> {
                span.status("SUM")
                        .detail(tagged.clearTags()
                                .setMetric(metric(1, Double.NaN))
                                .build());
                yield UNREADABLE;
            }
            default -> {
                List<String> rubbish = RUBBISH.get(random.nextInt(RUBBISH.size()));
                span.status(rubbish.get(0)).data(rubbish.get(1));
                yield UNREADABLE;
            }
        };
        Span built = span.build();
        meanings.put(built, meant);
        return built;
    }

    private static Meant timer(Span.Builder span, SpanDetail.Builder detail, String tags, long[] micros) {
        Histogram histogram = new Histogram();
        Arrays.stream(micros).forEach(histogram::record);
        ByteSink encoded = new ByteSink();
        histogram.writeTo(encoded);
        LongSummaryStatistics all = Arrays.stream(micros).summaryStatistics();
        double sum = (double) all.getSum() / 1_000;
        detail.setMetric(metric(micros.length, sum))
                .getAggregateBuilder()
                .setCount(micros.length)
                .setSumMicros(all.getSum())
                .setMinMicros(all.getMin())
                .setMaxMicros(all.getMax())
                .setHistogram(ByteString.copyFrom(encoded.toByteArray()));
        span.status("DURATION").detail(detail.build());
        return new Meant(
                "timer",
                tags,
                micros.length,
                sum,
                Arrays.stream(micros).mapToObj(each -> (double) each / 1_000).toList());
    }

    private static MetricValue metric(long count, double sum) {
        return MetricValue.newBuilder().setCount(count).setSum(sum).build();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        List<Fact> facts = new ArrayList<>();
        tree.walk((span, depth) -> {
            if (span.kind() == SpanKind.METRIC) {
                facts.add(Fact.of(tree, span, "name", span.name(), "tags", meanings.get(span).tags));
            }
        });
        return facts;
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        List<Meant> all = facts.stream().map(fact -> meanings.get(fact.span())).toList();
        long count = all.stream().mapToLong(Meant::count).sum();
        double sum = all.stream()
                .map(meant -> new BigDecimal(meant.sum))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
        List<String> kinds = all.stream()
                .map(Meant::kind)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        assertThat(row)
                .containsEntry("count", count)
                .containsEntry(
                        "unreadable", all.stream().filter(UNREADABLE::equals).count())
                .containsEntry("kind", kinds.isEmpty() ? null : kinds.size() == 1 ? kinds.get(0) : "mixed");
        double rounding = 1e-9 + Math.abs(sum) * 1e-14;
        assertThat((Double) row.get("sum")).isCloseTo(sum, within(rounding));
        if (count > 0 && !kinds.contains("counter")) {
            assertThat((Double) row.get("mean")).isCloseTo(sum / (double) count, within(rounding));
        } else {
            assertThat(row).containsEntry("mean", null);
        }
        assertThat(row.get("recentTraceId")).isIn(idsOfHighest(facts, Span::startMillis));
        assertThat(row.get("last")).isIn(possibleLasts(facts));
        compareSpread(row, all);
    }

    private List<Double> possibleLasts(List<Fact> facts) {
        List<Fact> counted = facts.stream()
                .filter(fact -> meanings.get(fact.span()).count != 0)
                .toList();
        long latest = counted.stream().mapToLong(Fact::millis).max().orElse(0);
        return counted.isEmpty()
                ? Collections.singletonList(null)
                : counted.stream()
                        .filter(fact -> fact.millis() == latest)
                        .map(fact -> meanings.get(fact.span()).values)
                        .map(values -> values != null && values.size() == 1 ? values.get(0) : null)
                        .toList();
    }

    private static void compareSpread(Map<String, Object> row, List<Meant> all) {
        List<Double> values = all.stream().anyMatch(meant -> meant.values == null)
                ? List.of()
                : all.stream().flatMap(meant -> meant.values.stream()).sorted().toList();
        assertThat(row)
                .containsEntry("min", values.isEmpty() ? null : values.get(0))
                .containsEntry("max", values.isEmpty() ? null : values.get(values.size() - 1));
        if (values.isEmpty() || all.stream().anyMatch(meant -> meant.count != 0 && !"timer".equals(meant.kind))) {
            assertThat(row).containsEntry("p95Ms", null);
        } else {
            double p95 = values.get((values.size() * 95 + 99) / 100 - 1);
            assertThat((Double) row.get("p95Ms")).isCloseTo(p95, within(p95 / 100 + 0.001));
        }
    }
}
