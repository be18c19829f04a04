package io.catamount.server.internal.traces;

import io.catamount.analyzers.internal.focus.TraceFocus;
import io.catamount.analyzers.internal.services.ServiceScope;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.trace.IncomingLinks;
import io.catamount.consumer.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts one {@link TraceAnswer} out of a trace, within limits on its spans and characters. For one use. */
final class TracePager {
    private static final int PAGE_SPANS = 20_000;
    private static final int PAGE_CHARS = 4 << 20;
    private static final int FIELD_CHARS = 1 << 20;
    private static final long LINK_CHARS = 75;
    private static final int MAX_LISTED = 1_000;

    private final Trace trace;
    private final TraceSamples samples;
    private final int skip;
    private final Map<TraceAnswer.SpanLink, List<IncomingLinks.Link>> linksByTarget;
    private final Map<Map<String, String>, Integer> resources = new LinkedHashMap<>();
    private final Map<Long, Long> criticalMicros = new HashMap<>();
    /** Spans are counted through all the trees. */
    private int passed;

    private int shown;
    private long chars;

    TracePager(Trace trace, List<IncomingLinks.Link> links, TraceSamples samples, int skip) {
        this.samples = samples;
        linksByTarget = links.stream().collect(Collectors.groupingBy(link -> linkTo(link.target())));
        this.trace = trace;
        this.skip = skip;
        trace.criticalPath().forEach(step -> criticalMicros.put(key(step.tree(), step.span()), step.micros()));
    }

    TraceAnswer page(String id, TraceFocus.Place focus) {
        List<TraceAnswer.TraceTree> trees =
                IntStream.range(0, trace.trees().size()).mapToObj(this::tree).toList();
        return new TraceAnswer(
                id,
                trees,
                List.copyOf(resources.keySet()),
                skip + shown < passed ? skip + shown : null,
                trace.missing().stream().limit(MAX_LISTED).toList(),
                trace.missing().size(),
                longestSteps().map(this::step).toList(),
                trace.criticalPath().size(),
                trace.cut(),
                focus);
    }

    private TraceAnswer.TraceTree tree(int number) {
        Trace.Tree tree = trace.trees().get(number);
        int before = passed;
        int first = Math.min(tree.spanCount(), Math.max(0, skip - before));
        List<TraceAnswer.TraceSpan> spans = new ArrayList<>();
        for (int span = first; span < tree.spanCount() && shown < PAGE_SPANS && chars < PAGE_CHARS; span++) {
            spans.add(span(tree, span, criticalMicros.get(key(number, span)), samples.sampledMs(number, span)));
            shown++;
        }
        passed += tree.spanCount();
        int end = first + spans.size();
        MessageTree message = tree.message();
        ServiceKey service = ServiceKey.parse(message.origin().domain());
        return new TraceAnswer.TraceTree(
                message.id(),
                message.parentId(),
                message.rootId(),
                TreeKeys.traceId(message.w3cIds()),
                service.name(),
                ServiceScope.Labels.of(service),
                message.origin().host(),
                message.resource().isEmpty() || spans.isEmpty()
                        ? Optional.empty()
                        : Optional.of(numberOf(message.resource())),
                Optional.of(message.weight()).filter(weight -> weight != 1),
                message.origin().hostName(),
                message.thread().group(),
                message.thread().id(),
                message.thread().name(),
                message.root().startMillis(),
                tree.parent(),
                spans,
                first,
                tree.spanCount(),
                end < tree.spanCount() ? before + end : null);
    }

    private int numberOf(Map<String, String> resource) {
        return resources.computeIfAbsent(resource, added -> {
            chars += added.toString().length();
            return resources.size();
        });
    }

    private static TraceAnswer.SpanLink linkTo(W3cIds span) {
        return new TraceAnswer.SpanLink(TreeKeys.traceId(span), HexFormat.of().toHexDigits(span.spanId()));
    }

    private static TraceAnswer.LinkingSpan describe(IncomingLinks.Link link) {
        ServiceKey service = ServiceKey.parse(link.domain());
        return new TraceAnswer.LinkingSpan(
                link.traceId(),
                service.name(),
                ServiceScope.Labels.of(service),
                KeyLength.shorten(link.label().type()),
                KeyLength.shorten(link.label().name()),
                link.startMillis());
    }

    private TraceAnswer.TraceSpan span(
            Trace.Tree tree, int number, @Nullable Long critical, Optional<Double> sampledMs) {
        Span span = tree.span(number);
        String data = span.data();
        chars += (long) span.type().length()
                + span.name().length()
                + span.status().length()
                + (span.attributes().isEmpty() ? 1L : 2L) * data.length()
                + LINK_CHARS * span.links().size();
        boolean timed = span.kind() == SpanKind.TRANSACTION;
        SpanDetail detail = span.detail();
        W3cIds ids = tree.message().w3cIds();
        long id = number == 0 && ids != null ? ids.spanId() : detail == null ? 0 : detail.getW3CSpanId();
        String spanId = id == 0 ? "" : HexFormat.of().toHexDigits(id);
        return new TraceAnswer.TraceSpan(
                tree.depth(number),
                span.kind(),
                cut(span.type()),
                cut(span.name()),
                span.startMillis(),
                timed ? Optional.of(millis(tree.durationMicros(number))) : Optional.empty(),
                timed ? Optional.of(millis(tree.selfMicros(number))) : Optional.empty(),
                Optional.ofNullable(critical).map(TracePager::millis),
                sampledMs,
                detail != null && detail.getBlocked(),
                detail == null ? Map.of() : new TreeMap<>(detail.getTagsMap()),
                cut(span.status()),
                span.failed(),
                cut(data),
                span.attributes(),
                span.attributes().isEmpty() ? "" : cut(span.text()),
                spanId,
                span.links().stream().map(TracePager::linkTo).toList(),
                linksByTarget.getOrDefault(new TraceAnswer.SpanLink(TreeKeys.traceId(ids), spanId), List.of()).stream()
                        .map(TracePager::describe)
                        .toList());
    }

    private Stream<Trace.Step> longestSteps() {
        Set<Trace.Step> longest = trace.criticalPath().stream()
                .sorted(Comparator.comparingLong(Trace.Step::micros).reversed())
                .limit(MAX_LISTED)
                .collect(Collectors.toSet());
        return trace.criticalPath().stream().filter(longest::contains);
    }

    private TraceAnswer.CriticalStep step(Trace.Step step) {
        Trace.Tree tree = trace.trees().get(step.tree());
        Span span = tree.span(step.span());
        return new TraceAnswer.CriticalStep(
                step.tree(),
                step.span(),
                KeyLength.shorten(
                        ServiceKey.parse(tree.message().origin().domain()).name()),
                KeyLength.shorten(span.type()),
                KeyLength.shorten(span.name()),
                millis(step.micros()));
    }

    private static long key(int tree, int span) {
        return (long) tree * TreeWriter.MAX_SPANS + span;
    }

    static double millis(long micros) {
        return (double) micros / 1_000;
    }

    private static String cut(String text) {
        return text.length() <= FIELD_CHARS
                ? text
                : text.substring(0, FIELD_CHARS) + "… (" + (text.length() - FIELD_CHARS) + " more characters)";
    }
}
