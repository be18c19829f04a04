package io.catamount.server.internal.jaeger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.trace.Trace;
import io.catamount.server.internal.jaeger.JaegerTrace.JaegerLog;
import io.catamount.server.internal.jaeger.JaegerTrace.JaegerProcess;
import io.catamount.server.internal.jaeger.JaegerTrace.JaegerReference;
import io.catamount.server.internal.jaeger.JaegerTrace.JaegerSpan;
import io.catamount.server.internal.jaeger.JaegerTrace.JaegerTag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link JaegerTrace} of a stitched trace. A transaction becomes a span, and anything else a log of the span around it.
 * The result is the same whichever of the trace's ids was asked for. For one use.
 */
final class JaegerTraceWriter {
    /** Jaeger's API has no pages. This is some 15,000 ordinary spans. */
    static final int MAX_CHARS = 8 << 20;

    private static final int CHARS_OF_A_SPAN = 250;
    private static final int CHARS_OF_A_TAG = 40;
    private static final int CHARS_OF_A_REFERENCE = 100;
    private static final int NO_TREE = -1;

    private final Trace trace;
    private final JaegerNames names;
    private final LongFunction<NameRules> rules;
    private final List<Integer> topDown;
    private final String traceId;
    private final Set<String> missingIds;
    private final List<JaegerSpan> spans = new ArrayList<>();
    private final Set<Long> spanIds = new HashSet<>();
    private final Map<JaegerProcess, String> processIds = new LinkedHashMap<>();

    /** By tree and then by span: the Jaeger span that it became, or lies in. */
    private final Map<Integer, List<@Nullable JaegerSpan>> holders = new HashMap<>();

    private long chars;
    private boolean cut;

    JaegerTraceWriter(Trace trace, JaegerNames names, LongFunction<NameRules> rules) {
        this.trace = trace;
        this.names = names;
        this.rules = rules;
        topDown = topDown();
        traceId = Stream.concat(
                        topDown.stream()
                                .map(tree -> TreeKeys.traceId(message(tree).w3cIds())),
                        topDown.stream().map(tree -> message(tree).id()))
                .filter(id -> !id.isEmpty())
                .findFirst()
                .orElse("");
        missingIds = trace.missing().stream().map(Trace.Missing::id).collect(Collectors.toSet());
    }

    /** The trace has the tree that was asked for first, so its own order would change the ids that are given here. */
    private List<Integer> topDown() {
        Map<Integer, List<Integer>> children = IntStream.range(0, trace.trees().size())
                .boxed()
                .sorted(Comparator.comparingLong(
                                (Integer tree) -> message(tree).root().startMillis())
                        .thenComparing(tree -> message(tree).id()))
                .collect(Collectors.groupingBy(tree -> {
                    Trace.Parent parent = trace.trees().get(tree).parent();
                    return parent == null ? NO_TREE : parent.tree();
                }));
        List<Integer> order = new ArrayList<>(children.getOrDefault(NO_TREE, List.of()));
        for (int done = 0; done < order.size(); done++) {
            order.addAll(children.getOrDefault(order.get(done), List.of()));
        }
        return order;
    }

    private MessageTree message(int tree) {
        return trace.trees().get(tree).message();
    }

    JaegerTrace write() {
        for (int i = 0; i < topDown.size() && !cut; i++) {
            add(topDown.get(i));
        }
        spans.forEach(span -> span.logs().sort(Comparator.comparingLong(JaegerLog::timestamp)));
        List<String> warnings = Stream.of(
                        trace.cut(),
                        cut
                                ? "The trace is over " + (MAX_CHARS >> 20)
                                        + " MB, and its deepest trees are left out. The console has them."
                                : null,
                        missingIds.isEmpty()
                                ? null
                                : "Trees that the trace names were not sampled, were lost or have expired: "
                                        + missingIds.size() + ".")
                .filter(Objects::nonNull)
                .toList();
        if (!warnings.isEmpty()) {
            // Grafana shows only the warnings of spans.
            spans.set(0, spans.get(0).withWarnings(warnings));
        }
        Map<String, JaegerProcess> processes = new LinkedHashMap<>();
        processIds.forEach((process, id) -> processes.put(id, process));
        return new JaegerTrace(traceId, spans, processes, warnings.isEmpty() ? null : warnings, chars, cut);
    }

    private void add(int number) {
        Trace.Tree tree = trace.trees().get(number);
        Trace.Parent parent = tree.parent();
        JaegerSpan caller = parent == null
                ? null
                : requireNonNull(holders.get(parent.tree())).get(parent.span());
        // A log line or a part of a long tree belongs to the span that it hangs from, unless that is another service's.
        boolean joinsParent = parent != null
                && message(parent.tree())
                        .origin()
                        .domain()
                        .equals(tree.message().origin().domain());
        List<@Nullable JaegerSpan> held = new ArrayList<>();
        holders.put(number, held);
        Map<Integer, JaegerSpan> byDepth = new HashMap<>();
        String processId = "";
        for (int at = 0; at < tree.spanCount(); at++) {
            if (chars > MAX_CHARS) {
                cut = true;
                return;
            }
            Span span = tree.span(at);
            JaegerSpan holder = at == 0 ? caller : byDepth.get(tree.depth(at) - 1);
            if (span.kind() == SpanKind.TRANSACTION || holder == null || (at == 0 && !joinsParent)) {
                processId = processId.isEmpty() ? processIdOf(tree.message()) : processId;
                holder = spanOf(tree, at, holder, processId);
                spans.add(holder);
            }
            if (!span.kind().canHaveChildren()) {
                holder.logs().add(new JaegerLog(span.startMillis() * 1_000, tagsOf(JaegerConventions.fieldsOf(span))));
            }
            byDepth.put(tree.depth(at), holder);
            held.add(holder);
        }
    }

    private JaegerSpan spanOf(Trace.Tree tree, int at, @Nullable JaegerSpan parent, String processId) {
        Span span = tree.span(at);
        W3cIds ids = tree.message().w3cIds();
        List<JaegerReference> references = new ArrayList<>();
        if (parent != null) {
            references.add(new JaegerReference("CHILD_OF", traceId, parent.spanID()));
        } else if (ids != null && missingIds.contains(hex(ids.parentSpanId()))) {
            references.add(new JaegerReference("CHILD_OF", traceId, hex(ids.parentSpanId())));
        }
        span.links()
                .forEach(link -> references.add(
                        new JaegerReference("FOLLOWS_FROM", TreeKeys.traceId(link), hex(link.spanId()))));
        String method = JaegerConventions.methodOf(span);
        String name = span.name().isEmpty() ? span.type() : span.name();
        chars += CHARS_OF_A_SPAN + traceId.length() + name.length() + (long) CHARS_OF_A_REFERENCE * references.size();
        return new JaegerSpan(
                traceId,
                hex(idOf(tree, at)),
                JaegerConventions.operationOf(method, name),
                JaegerConventions.operationOf(
                        method,
                        KeyLength.shorten(rules.apply(span.startMillis()).fold(span.type(), span.name()))),
                references,
                span.startMillis() * 1_000,
                tree.durationMicros(at),
                tagsOf(JaegerConventions.tagsOf(tree.message(), span, at == 0)),
                new ArrayList<>(),
                processId,
                null);
    }

    /** Its W3C id, unless it has none or shares it, as a call and its callee do under Zipkin. Then it is a hash of its place. */
    private long idOf(Trace.Tree tree, int at) {
        MessageTree message = tree.message();
        W3cIds ids = message.w3cIds();
        SpanDetail detail = tree.span(at).detail();
        long id = at == 0 && ids != null ? ids.spanId() : detail == null ? 0 : detail.getW3CSpanId();
        while (id == 0 || !spanIds.add(id)) {
            String place = String.join(
                    "\n",
                    message.id(),
                    message.origin().domain(),
                    message.origin().host(),
                    message.root().startMillis() + " " + at + " " + id);
            // Trees may be alike in all of this, so a second try counts the ids that are taken.
            id = UUID.nameUUIDFromBytes((id == 0 ? place : place + spanIds.size()).getBytes(UTF_8))
                    .getLeastSignificantBits();
        }
        return id;
    }

    private String processIdOf(MessageTree tree) {
        ServiceKey key = ServiceKey.parse(tree.origin().domain());
        Map<String, Object> tags = JaegerConventions.processTagsOf(tree);
        return processIds.computeIfAbsent(new JaegerProcess(key, names.nameOf(key), JaegerTag.of(tags)), added -> {
            chars += charsOf(tags);
            return "p" + (processIds.size() + 1);
        });
    }

    private List<JaegerTag> tagsOf(Map<String, Object> values) {
        chars += charsOf(values);
        return JaegerTag.of(values);
    }

    private static long charsOf(Map<String, Object> tags) {
        return tags.entrySet().stream()
                .mapToLong(tag -> (long) CHARS_OF_A_TAG
                        + tag.getKey().length()
                        + tag.getValue().toString().length())
                .sum();
    }

    private static String hex(long id) {
        return HexFormat.of().toHexDigits(id);
    }
}
