package io.catamount.analyzers.internal.sample;

import static io.catamount.analyzers.internal.sample.SampledTree.NONE;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.internal.SelfTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hangs the trees of each trace from their parents, and lays each request out as {@link SampledRequests} has it. For one use. */
final class TreeLinker {
    /** Among more, looking at each pair would take too long. */
    private static final int MAX_SIBLINGS = 32;

    private final SampleDictionary dictionary;
    private final SampledRequests out;

    /** Those that OTLP's joins have measured. Their waits are not worked out a second time. */
    private final Set<Integer> measuredWaits = new HashSet<>();

    /** One span of the trace in hand. */
    private static final class Node {
        final SampledTree tree;
        final int span;
        final List<Node> children = new ArrayList<>(0);

        /** Its number in the result. */
        int number;

        @Nullable
        Node parent;

        Node(SampledTree tree, int span) {
            this.tree = tree;
            this.span = span;
        }

        int get(int field) {
            return tree.get(span, field);
        }

        long startMillis() {
            return tree.startMillis() + get(SampledTree.START_OFFSET_MILLIS);
        }
    }

    private final SelfTime selfTime = new SelfTime();

    TreeLinker(SampleDictionary dictionary, SampledRequests out) {
        this.dictionary = dictionary;
        this.out = out;
    }

    void link(List<SampledTree> trees) {
        trees.stream()
                .map(tree -> tree.get(0, SampledTree.OPERATION))
                .filter(root -> dictionary.operations().get(root).isWait())
                .forEach(measuredWaits::add);
        trees.sort(Comparator.comparingLong(SampledTree::traceHash).thenComparingLong(SampledTree::startMillis));
        for (int from = 0, to = 0; from < trees.size(); from = to) {
            while (to < trees.size()
                    && trees.get(to).traceHash() == trees.get(from).traceHash()) {
                to++;
            }
            linkTrace(trees.subList(from, to));
        }
    }

    private void linkTrace(List<SampledTree> trace) {
        Map<Long, Node> byId = new HashMap<>();
        List<Node> roots = new ArrayList<>();
        for (SampledTree tree : trace) {
            Node[] nodes = new Node[tree.spanIds().length];
            for (int span = 0; span < nodes.length; span++) {
                nodes[span] = new Node(tree, span);
                if (span > 0) {
                    hang(nodes[span], nodes[tree.get(span, SampledTree.PARENT)]);
                }
                if (trace.size() > 1 && tree.spanIds()[span] != 0) {
                    byId.put(tree.spanIds()[span], nodes[span]);
                }
            }
            roots.add(nodes[0]);
        }
        for (Node root : roots) {
            Node parent = byId.get(root.tree.parentId());
            // Nobody waits for the handling of a message, so it is a request of its own.
            if (parent != null
                    && (operationOf(root).role().isConsuming()
                            || operationOf(parent).role() == SpanRole.SEND)) {
                addWait(parent, root);
            } else if (parent != null) {
                hang(root, parent);
            }
        }
        // Trees whose ids form a cycle have no top, and are left out.
        roots.stream()
                .filter(root -> root.parent == null && !root.tree.inMargin())
                .forEach(this::layOut);
    }

    private static void hang(Node child, Node parent) {
        child.parent = parent;
        parent.children.add(child);
    }

    private void addWait(Node send, Node receive) {
        SpanOperation handling = operationOf(receive);
        out.addProducer(handling.domain(), operationOf(send).domain());
        int wait = dictionary.numberOf(SpanOperation.waitIn(handling.domain(), handling.name()));
        if (operationOf(send).role() == SpanRole.SEND && !measuredWaits.contains(wait) && !receive.tree.inMargin()) {
            long micros = (receive.startMillis() - send.startMillis()) * 1_000 - send.get(SampledTree.MICROS);
            int waited = (int) Math.max(0, Math.min(Integer.MAX_VALUE, micros));
            out.add(receive.tree, wait, NONE, waited, waited, NONE, NONE);
        }
    }

    private void layOut(Node front) {
        Deque<Node> waiting = new ArrayDeque<>(List.of(front));
        while (!waiting.isEmpty()) {
            Node node = waiting.pop();
            node.children.sort(Comparator.comparingLong(Node::startMillis));
            node.number = out.add(
                    node.tree,
                    node.get(SampledTree.OPERATION),
                    node.parent == null ? NONE : node.parent.number,
                    node.get(SampledTree.MICROS),
                    selfMicros(node),
                    node.get(SampledTree.STATUS),
                    node.get(SampledTree.PEER_HOST));
            for (int child = node.children.size() - 1; child >= 0; child--) {
                waiting.push(node.children.get(child));
            }
        }
    }

    private int selfMicros(Node node) {
        // The other end of a call has a clock of its own, so only its duration is used.
        boolean isCall = operationOf(node).role() == SpanRole.CALL;
        long remoteMicros = 0;
        selfTime.begin(node.startMillis(), node.get(SampledTree.MICROS));
        for (Node child : node.children) {
            if (isCall && child.tree.source() != node.tree.source()) {
                remoteMicros += child.get(SampledTree.MICROS);
            } else {
                selfTime.addChild(child.startMillis(), child.get(SampledTree.MICROS));
            }
        }
        if (node.children.isEmpty() && node.parent != null && operationOf(node).role() == SpanRole.OTHER) {
            callsDuring(node, node.parent)
                    .forEach(call -> selfTime.addChild(call.startMillis(), call.get(SampledTree.MICROS)));
        }
        return node.get(SampledTree.LACKS_CHILDREN) != 0 ? NONE : (int) Math.max(0, selfTime.micros() - remoteMicros);
    }

    /** Reactive frameworks record a filter and the call that it waits for side by side. */
    private Stream<Node> callsDuring(Node filter, Node parent) {
        long endMillis = filter.startMillis() + filter.get(SampledTree.MICROS) / 1_000 + 1;
        return parent.children.size() > MAX_SIBLINGS
                ? Stream.empty()
                : parent.children.stream()
                        .filter(call -> operationOf(call).role().isOutgoing()
                                && call.startMillis() >= filter.startMillis()
                                && call.startMillis() < endMillis - 1);
    }

    private SpanOperation operationOf(Node node) {
        return dictionary.operations().get(node.get(SampledTree.OPERATION));
    }
}
