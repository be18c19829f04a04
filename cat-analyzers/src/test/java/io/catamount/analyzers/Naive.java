package io.catamount.analyzers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.catamount.analyzers.AnalyzerContract.Fact;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What the spans of {@link RandomRequests} mean, spelled out the slow way. */
public final class Naive {
    public static final String UNKNOWN = "(unknown)";

    /** One domain has a threshold of its own. */
    public static final SlowThresholds THRESHOLDS = new SlowThresholds(
            Map.of(SlowThresholds.Kind.CACHE, Duration.ofMillis(3)),
            Map.of("d1", Map.of(SlowThresholds.Kind.SQL, Duration.ofMillis(1))));

    private Naive() {}

    public static Stream<Span> spans(MessageTree tree, SpanKind kind) {
        List<Span> spans = new ArrayList<>();
        tree.walk((span, depth) -> spans.add(span));
        return spans.stream().filter(span -> span.kind() == kind);
    }

    public static List<Fact> byTypeAndName(MessageTree tree, SpanKind kind) {
        return Naive.spans(tree, kind)
                .map(span -> Fact.of(tree, span, "type", span.type(), "name", Naive.name(span.name())))
                .toList();
    }

    public static String name(String sent) {
        return sent.replaceFirst("/\\d$", "/{num}");
    }

    /** url, service, call, sql, cache, or else the type. */
    public static String kind(Span span) {
        return switch (span.type()) {
            case "URL", "SQL", "Call", "Service", "PigeonCall", "PigeonService" ->
                span.type().replace("Pigeon", "").toLowerCase(Locale.ROOT);
            case "Cache.redis", "Squirrel.mem" -> "cache";
            default -> span.type();
        };
    }

    public static Optional<String> hint(Span span, String suffix) {
        return span.children().stream()
                .filter(child -> child.type().equals(span.type() + suffix))
                .map(Span::name)
                .findAny();
    }

    public static Optional<String> tag(Span span, String key) {
        return Optional.ofNullable(span.detail())
                .map(detail -> detail.getTagsMap().get(key));
    }

    public static Optional<String> peer(Span span) {
        return switch (kind(span)) {
            case "sql" ->
                hint(span, ".Database").map(url -> url.split("[/?]", -1)[3]).or(() -> tag(span, Tags.DATABASE));
            case "cache" -> Optional.of(span.type().split("\\.", -1)[1]);
            case "call", "service" -> hint(span, ".app").or(() -> tag(span, Tags.PEER));
            default -> Optional.of(span.name());
        };
    }

    public static Optional<String> address(Span span) {
        return hint(span, ".server")
                .or(() -> hint(span, ".client"))
                .or(() -> hint(span, ".Database").map(url -> url.split("/", -1)[2]))
                .map(address -> address.split(":", -1)[0]);
    }

    public static boolean isRequest(MessageTree tree, Span span) {
        return span.equals(tree.root())
                || (tree.root().kind() == SpanKind.GROUP && span.type().equals("URL"));
    }

    public static boolean isSlow(Fact fact) {
        long millis = switch (kind(fact.span())) {
            case "url" -> 1_000;
            case "sql" -> fact.tree().origin().domain().equals("d1") ? 1 : 100;
            case "call" -> 100;
            case "service" -> 50;
            case "cache" -> 3;
            default -> Integer.MAX_VALUE;
        };
        return micros(fact.span()) >= millis * 1_000;
    }

    public static boolean isWhole(Span span) {
        return span.detail() == null || !span.detail().hasAggregate();
    }

    public static long count(Span span) {
        return isWhole(span) ? 1 : span.detail().getAggregate().getCount();
    }

    public static long failures(Span span) {
        return isWhole(span)
                ? (span.failed() ? 1 : 0)
                : span.detail().getAggregate().getFailures();
    }

    /** Of each of its calls. */
    public static long micros(Span span) {
        return isWhole(span)
                ? span.durationMicros()
                : span.detail().getAggregate().getMaxMicros();
    }

    public static long sum(List<Fact> facts, ToLongFunction<Span> figure) {
        return facts.stream().map(Fact::span).mapToLong(figure).sum();
    }

    public static List<Fact> where(List<Fact> facts, Predicate<Span> condition) {
        return facts.stream().filter(fact -> condition.test(fact.span())).toList();
    }

    @SuppressWarnings("unchecked")
    public static Map<String, Object> part(Map<String, Object> row, String field) {
        return (Map<String, Object>) row.get(field);
    }

    public static void compareCounts(Map<String, Object> row, List<Fact> facts) {
        List<Fact> whole = where(facts, Naive::isWhole);
        assertThat(row)
                .containsEntry("count", sum(facts, Naive::count))
                .containsEntry("failures", sum(facts, Naive::failures));
        assertThat(row.get("recentTraceId")).isIn(AnalyzerContract.idsOfHighest(whole, Span::startMillis));
        assertThat(row.get("failedTraceId"))
                .isIn(AnalyzerContract.idsOfHighest(where(whole, Span::failed), Span::startMillis));
    }

    public static void compareTimed(Map<String, Object> row, List<Fact> facts) {
        compareCounts(row, facts);
        double[] millis = facts.stream()
                .flatMap(fact -> Collections.nCopies((int) count(fact.span()), micros(fact.span()) / 1e3).stream())
                .mapToDouble(Double::doubleValue)
                .sorted()
                .toArray();
        if (millis.length == 0) {
            assertThat(row).containsEntry("meanMs", null);
            return;
        }
        double mean = Arrays.stream(millis).average().orElseThrow();
        double variance = Arrays.stream(millis)
                .map(value -> Math.pow(value - mean, 2))
                .average()
                .orElseThrow();
        assertThat(row).containsEntry("minMs", millis[0]).containsEntry("maxMs", millis[millis.length - 1]);
        assertThat((Double) row.get("sumMs")).isCloseTo(mean * millis.length, within(0.001));
        assertThat((Double) row.get("meanMs")).isCloseTo(mean, within(0.001));
        assertThat((Double) row.get("stdDevMs")).isCloseTo(Math.sqrt(variance), within(0.002));
        assertThat(row.get("slowestTraceId"))
                .isIn(AnalyzerContract.idsOfHighest(where(facts, Naive::isWhole), Span::durationMicros));
        for (int percent : new int[] {50, 95, 99}) {
            double exact = millis[(millis.length * percent + 99) / 100 - 1];
            assertThat((Double) row.get("p" + percent + "Ms")).isCloseTo(exact, withinPercentage(1));
        }
    }
}
