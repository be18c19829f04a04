package io.catamount.analyzers.internal.live;

import io.catamount.analyzers.node.MetricNode;
import io.catamount.analyzers.node.Resource;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Adds up several servers' answers to one query. */
public final class LiveSum {
    private final Resource resource;
    private final MetricNode[] seconds;
    private final Map<Resource, LiveSum> children = new HashMap<>();
    private boolean overflow;
    private boolean aggregated;
    private boolean picked;

    /** How many of the answers that omitted rows have this row. */
    private int truncatedAnswersWithRow;

    private LiveSum(Resource resource, long fromMillis, int count) {
        this.resource = resource;
        seconds = new MetricNode[count];
        Arrays.setAll(seconds, second -> new MetricNode(fromMillis + second * 1_000L, 0, 0, 0, 0, 0, 0, 0));
    }

    /** It covers the seconds of the answer that ends last. There must be at least one. */
    public static LiveAnswer of(List<LiveAnswer> answers, int limit) {
        LiveAnswer latest = Collections.max(answers, Comparator.comparingLong(LiveAnswer::toMillis));
        LiveSum top = new LiveSum(
                LiveDomain.OVERFLOW, latest.fromMillis(), (int) ((latest.toMillis() - latest.fromMillis()) / 1_000));
        Map<String, LiveAnswer.Reason> reasons = new LinkedHashMap<>();
        for (LiveAnswer answer : answers) {
            top.add(
                    answer.rows(),
                    (int) Math.min(
                            top.seconds.length,
                            Math.round((double) (latest.fromMillis() - answer.fromMillis()) / 1_000)),
                    answer.omittedRows() > 0);
            answer.reasons().forEach(reason -> reasons.putIfAbsent(reason.reason(), reason));
        }
        long truncatedAnswers =
                answers.stream().filter(answer -> answer.omittedRows() > 0).count();
        List<LiveSum> picked =
                RowPicker.busiest(top.children.values(), sum -> sum.children.values(), busiestFirst(), limit);
        picked.forEach(sum -> sum.picked = true);
        if (picked.stream().anyMatch(row -> row.truncatedAnswersWithRow < truncatedAnswers)) {
            reasons.putIfAbsent(
                    "capped",
                    new LiveAnswer.Reason(
                            "capped", true, "A server left out its quietest rows, so some here may lack its calls."));
        }
        return new LiveAnswer(
                latest.fromMillis(),
                latest.toMillis(),
                top.rows(),
                top.descendants()
                        - picked.size()
                        + answers.stream()
                                .mapToInt(LiveAnswer::omittedRows)
                                .max()
                                .orElse(0),
                answers.stream().mapToLong(LiveAnswer::lateCalls).sum(),
                answers.stream().mapToInt(LiveAnswer::unsettledSeconds).max().orElse(0),
                List.copyOf(reasons.values()));
    }

    private void add(List<LiveAnswer.Row> rows, int secondsBehind, boolean truncated) {
        for (LiveAnswer.Row row : rows) {
            LiveSum sum = children.computeIfAbsent(
                    row.resource(), absent -> new LiveSum(absent, seconds[0].startMillis(), seconds.length));
            for (int second = secondsBehind; second < seconds.length; second++) {
                sum.seconds[second - secondsBehind] =
                        sum.seconds[second - secondsBehind].plus(row.seconds().get(second));
            }
            sum.overflow |= row.overflow();
            sum.aggregated |= row.aggregated();
            sum.truncatedAnswersWithRow += truncated ? 1 : 0;
            sum.add(row.children(), secondsBehind, truncated);
        }
    }

    private static Comparator<LiveSum> busiestFirst() {
        return RowPicker.busiestFirst(sum -> RowPicker.callsOf(sum.total()), sum -> sum.resource);
    }

    private List<LiveAnswer.Row> rows() {
        return children.values().stream()
                .filter(sum -> sum.picked)
                .sorted(busiestFirst())
                .map(sum -> new LiveAnswer.Row(
                        sum.resource, sum.overflow, sum.aggregated, sum.total(), List.of(sum.seconds), sum.rows()))
                .toList();
    }

    private MetricNode total() {
        return Stream.of(seconds).reduce(MetricNode::plus).orElseThrow();
    }

    private int descendants() {
        return children.values().stream()
                .mapToInt(child -> 1 + child.descendants())
                .sum();
    }
}
