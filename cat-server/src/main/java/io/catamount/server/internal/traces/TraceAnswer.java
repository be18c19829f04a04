package io.catamount.server.internal.traces;

import io.catamount.common.block.TreeWriter;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.trace.Trace;
import io.catamount.server.internal.web.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One page of a stitched trace as JSON. Spans are flat lists, as parsers give up long before a tree's depth limit. */
final class TraceAnswer {
    private static final int PAGE_SPANS = 20_000;
    private static final int PAGE_CHARS = 4 << 20;
    private static final int FIELD_CHARS = 1 << 20;
    private static final int MAX_LISTED = 1_000;

    private final Trace trace;
    private final int skip;
    private final Map<Long, Long> criticalMicros = new HashMap<>();
    /** Spans are counted through all the trees. */
    private int passed;

    private int shown;
    private long chars;

    TraceAnswer(Trace trace, int skip) {
        this.trace = trace;
        this.skip = skip;
        trace.criticalPath().forEach(step -> criticalMicros.put(key(step.tree(), step.span()), step.micros()));
    }

    Json describe(String id) {
        List<Json> trees =
                IntStream.range(0, trace.trees().size()).mapToObj(this::tree).toList();
        return new Json()
                .with("id", id)
                .with("trees", trees)
                .with("nextSkip", skip + shown < passed ? skip + shown : null)
                .with(
                        "missing",
                        trace.missing().stream()
                                .limit(MAX_LISTED)
                                .map(TraceAnswer::missing)
                                .toList())
                .with("missingCount", trace.missing().size())
                .with("criticalPath", longestSteps().map(this::step).toList())
                .with("criticalPathCount", trace.criticalPath().size())
                .with("cut", trace.cut());
    }

    private Json tree(int number) {
        Trace.Tree tree = trace.trees().get(number);
        int before = passed;
        int first = Math.min(tree.spanCount(), Math.max(0, skip - before));
        List<Json> spans = new ArrayList<>();
        for (int span = first; span < tree.spanCount() && shown < PAGE_SPANS && chars < PAGE_CHARS; span++) {
            spans.add(span(tree, span, criticalMicros.get(key(number, span))));
            shown++;
        }
        passed += tree.spanCount();
        int end = first + spans.size();
        MessageTree message = tree.message();
        return new Json()
                .with("id", message.id())
                .withText("parentId", message.parentId())
                .withText("rootId", message.rootId())
                .withText("w3cTraceId", TreeKeys.traceId(message.w3cIds()))
                .with("domain", message.origin().domain())
                .with("host", message.origin().host())
                .withText("hostName", message.origin().hostName())
                .withText("threadGroup", message.thread().group())
                .withText("threadId", message.thread().id())
                .withText("threadName", message.thread().name())
                .with("start", message.root().startMillis())
                .with("parent", parent(tree.parent()))
                .with("spans", spans)
                .with("firstSpan", first)
                .with("spanCount", tree.spanCount())
                .with("nextSkip", end < tree.spanCount() ? before + end : null);
    }

    private static @Nullable Json parent(Trace.@Nullable Parent parent) {
        return parent == null
                ? null
                : new Json()
                        .with("tree", parent.tree())
                        .with("span", parent.span())
                        .with("relation", word(parent.relation()));
    }

    private Json span(Trace.Tree tree, int number, @Nullable Long critical) {
        Span span = tree.span(number);
        chars += (long) span.type().length()
                + span.name().length()
                + span.status().length()
                + span.data().length();
        Json json = new Json()
                .with("depth", tree.depth(number))
                .with("kind", word(span.kind()))
                .with("type", cut(span.type()))
                .with("name", cut(span.name()))
                .with("start", span.startMillis());
        if (span.kind() == SpanKind.TRANSACTION) {
            json.with("durationMs", millis(tree.durationMicros(number)))
                    .with("selfMs", millis(tree.selfMicros(number)));
        }
        if (critical != null) {
            json.with("criticalMs", millis(critical));
        }
        SpanDetail detail = span.detail();
        if (detail != null && detail.getBlocked()) {
            json.with("blocked", true);
        }
        if (detail != null && detail.getTagsCount() > 0) {
            json.with("tags", new TreeMap<>(detail.getTagsMap()));
        }
        return json.with("status", cut(span.status()))
                .with("failed", span.failed())
                .withText("data", cut(span.data()));
    }

    private static Json missing(Trace.Missing missing) {
        return new Json()
                .with("id", missing.id())
                .with("role", word(missing.role()))
                .with("reason", word(missing.reason()))
                .with("tree", missing.tree())
                .with("span", missing.span());
    }

    private Stream<Trace.Step> longestSteps() {
        Set<Trace.Step> longest = trace.criticalPath().stream()
                .sorted(Comparator.comparingLong(Trace.Step::micros).reversed())
                .limit(MAX_LISTED)
                .collect(Collectors.toSet());
        return trace.criticalPath().stream().filter(longest::contains);
    }

    private Json step(Trace.Step step) {
        Trace.Tree tree = trace.trees().get(step.tree());
        Span span = tree.span(step.span());
        return new Json()
                .with("tree", step.tree())
                .with("span", step.span())
                .with("domain", KeyLength.shorten(tree.message().origin().domain()))
                .with("type", KeyLength.shorten(span.type()))
                .with("name", KeyLength.shorten(span.name()))
                .with("criticalMs", millis(step.micros()));
    }

    private static long key(int tree, int span) {
        return (long) tree * TreeWriter.MAX_SPANS + span;
    }

    static double millis(long micros) {
        return (double) micros / 1_000;
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static String cut(String text) {
        return text.length() <= FIELD_CHARS
                ? text
                : text.substring(0, FIELD_CHARS) + "… (" + (text.length() - FIELD_CHARS) + " more characters)";
    }
}
