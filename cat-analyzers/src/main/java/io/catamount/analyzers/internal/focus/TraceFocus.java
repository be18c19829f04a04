package io.catamount.analyzers.internal.focus;

import io.catamount.analyzers.internal.calls.CallMap;
import io.catamount.analyzers.internal.calls.CallTarget;
import io.catamount.analyzers.internal.calls.CallTarget.Field;
import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.analyzers.internal.problem.StackTrace;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.trace.Trace;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Finds the span of one trace to look at first. For one thread. */
public final class TraceFocus {
    /** What a span can be asked to be. After the first four, they are the {@link SpanRole}s of the reports. */
    public static final List<String> ROLES = List.of(
            "request",
            "transaction",
            "event",
            "storage",
            "error",
            "url",
            "service",
            "call",
            "sql",
            "cache",
            "send",
            "receive");

    private static final Comparator<SpanNode> LATEST =
            Comparator.comparingLong(SpanNode::startMillis).thenComparingInt(node -> node.number);
    private static final Comparator<SpanNode> LONGEST = Comparator.comparingLong(SpanNode::durationMicros);

    private final List<List<SpanNode>> trees;
    private final LongFunction<NameRules> rules;
    private final Map<Integer, CallMap> callMaps = new HashMap<>();

    /** A span of the trace, by its tree's index and its own. */
    @Doc(name = "FocusedSpan")
    public record Place(
            int tree,
            int span,

            @Doc("False if no span met the parameters, which were then ignored.")
            boolean matched) {}

    /** A report's row links to the very tree that it counted, so only the trees with this id are looked in, if there are any. */
    public TraceFocus(Trace trace, String id, LongFunction<NameRules> rules) {
        List<List<SpanNode>> all = SpanNode.of(trace);
        List<List<SpanNode>> asked = all.stream()
                .filter(spans -> spans.get(0).tree.message().id().equals(id))
                .toList();
        this.trees = asked.isEmpty() ? all : asked;
        this.rules = rules;
    }

    /** With no blame, it is the latest span that the filter names. */
    public Place find(SpanFilter filter, @Nullable FocusTarget blame) {
        Optional<SpanNode> match = pick(filter, blame);
        SpanNode node = match.or(() -> pick(SpanFilter.ANY, null)).orElseThrow();
        return new Place(node.treeNumber, node.number, match.isPresent());
    }

    private Optional<SpanNode> pick(SpanFilter filter, @Nullable FocusTarget blame) {
        List<SpanNode> matches = trees.stream()
                .filter(spans -> treeMatches(filter, spans.get(0).tree.message()))
                .flatMap(List::stream)
                .filter(node -> (blame != FocusTarget.FAILURE || node.failed()) && spanMatches(filter, node))
                .toList();
        matches = preferring(Field.ADDRESS, filter.address(), matches);
        matches = preferring(Field.OPERATION, filter.operation(), matches);
        if (blame == null) {
            return filter.namesASpan() ? matches.stream().max(LATEST) : mostTelling(matches);
        }
        Comparator<SpanNode> outermost = Comparator.comparingInt(node -> -node.depth());
        return matches.stream()
                .max(blame == FocusTarget.TIME ? LONGEST : outermost.thenComparing(LATEST))
                .map(blame::under);
    }

    /** Why the request failed, or else the last exception that was logged, or else what it waited for. */
    private Optional<SpanNode> mostTelling(List<SpanNode> spans) {
        return spans.stream()
                .max(LONGEST)
                .map(request -> request.failed()
                        ? FocusTarget.FAILURE.under(request)
                        : spans.stream()
                                .filter(node -> node.failed() && hasRole("error", node))
                                .max(LATEST)
                                .orElseGet(() -> FocusTarget.TIME.under(request)));
    }

    private List<SpanNode> preferring(Field field, @Nullable String wanted, List<SpanNode> spans) {
        List<SpanNode> preferred = spans.stream()
                .filter(node -> wanted == null || is(wanted, targetText(node, field)))
                .toList();
        return preferred.isEmpty() ? spans : preferred;
    }

    private static boolean treeMatches(SpanFilter filter, MessageTree tree) {
        Long start = filter.treeStartMillis();
        return isService(filter.domain(), tree.origin().domain())
                && is(filter.host(), tree.origin().host())
                && (start == null || start == tree.root().startMillis());
    }

    private boolean spanMatches(SpanFilter filter, SpanNode node) {
        Span span = node.span();
        return (filter.spanNumber() == null || filter.spanNumber() == node.number)
                && is(filter.type(), span.type())
                && (is(filter.name(), span.name())
                        || is(filter.name(), rulesOf(node).fold(span.type(), span.name())))
                && (filter.role() == null || hasRole(filter.role(), node))
                && (filter.peer() == null || hasPeer(filter.peer(), node))
                && (filter.fingerprint() == null
                        || (node.failed()
                                && hasRole("error", node)
                                && StackTrace.ofError(
                                                span.text(),
                                                span.name(),
                                                node.tree.message().resource())
                                        .fingerprint()
                                        .equals(filter.fingerprint())));
    }

    private boolean hasRole(String role, SpanNode node) {
        return switch (role) {
            case "transaction" -> node.isTransaction();
            case "event" -> node.span().kind() == SpanKind.EVENT;
            case "storage" -> hasRole("sql", node) || hasRole("cache", node);
            case "receive" ->
                CallTarget.role(callMapOf(node).target(node.number)).isConsuming();
            case "request" -> CallTarget.isRequest(callMapOf(node).target(node.number));
            default ->
                CallTarget.role(callMapOf(node).target(node.number)).name().equalsIgnoreCase(role);
        };
    }

    /** An OpenTelemetry span seldom names the service at its other end, which is then that of the tree linked to it. */
    private boolean hasPeer(String peer, SpanNode node) {
        SpanNode above = node.parent;
        return node.isTransaction()
                && (is(peer, targetText(node, Field.PEER))
                        || (CallTarget.has(callMapOf(node).target(node.number), Field.ADDRESS)
                                && is(peer, targetText(node, Field.ADDRESS)))
                        || (node.number == 0 && above != null && isService(peer, above.domain()))
                        || node.steps().stream().anyMatch(step -> step.number == 0 && isService(peer, step.domain())));
    }

    private String targetText(SpanNode node, Field field) {
        CallMap map = callMapOf(node);
        return map.text(map.target(node.number), field);
    }

    /** The tree is made a block again, so that its spans mean here exactly what they meant to the reports. */
    private CallMap callMapOf(SpanNode node) {
        return callMaps.computeIfAbsent(node.treeNumber, number -> {
            Block block = new BlockBuilder().add(node.tree.message()).seal();
            return CallMap.of(block, rulesOf(node).labelsOf(block));
        });
    }

    private NameRules rulesOf(SpanNode node) {
        return rules.apply(node.endMillis());
    }

    private static boolean is(@Nullable String wanted, String value) {
        return wanted == null || wanted.equals(value) || wanted.equals(KeyLength.shorten(value));
    }

    private static boolean isService(@Nullable String wanted, String domain) {
        return wanted == null || is(wanted, domain) || ServiceKey.parse(domain).isCalled(wanted);
    }
}
