package io.catamount.server.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts the trace API's answer to its focus, its failures, its longest waits, and the spans that lead to them. For one use. */
final class TraceOutline {
    private static final int MAX_SPANS = 30;
    private static final int MAX_FAILURES = 8;
    private static final int MAX_WAITS = 8;
    private static final int MAX_ATTRIBUTES = 12;
    private static final int NAME_CHARS = 300;
    private static final int VALUE_CHARS = 150;
    private static final int TEXT_CHARS = 800;

    private final JsonNode trace;
    private final List<List<Node>> trees = new ArrayList<>();
    private final Set<Node> shown = new LinkedHashSet<>();
    private final @Nullable Node focus;

    private static final class Node {
        final JsonNode tree;
        final JsonNode span;

        @Nullable
        Node parent;

        boolean hasFailedChild;

        Node(JsonNode tree, JsonNode span, @Nullable Node parent) {
            this.tree = tree;
            this.span = span;
            this.parent = parent;
        }

        boolean failed() {
            return span.path("failed").asBoolean();
        }

        double criticalMs() {
            return span.path("criticalMs").asDouble();
        }

        Stream<Node> ancestors() {
            return Stream.iterate(parent, Objects::nonNull, node -> node.parent);
        }
    }

    TraceOutline(JsonNode trace) {
        this.trace = trace;
        for (JsonNode tree : trace.path("trees")) {
            List<Node> nodes = new ArrayList<>();
            Map<Integer, Node> byDepth = new HashMap<>();
            for (JsonNode span : tree.path("spans")) {
                int depth = span.path("depth").asInt();
                Node node = new Node(tree, span, byDepth.get(depth - 1));
                byDepth.put(depth, node);
                nodes.add(node);
            }
            trees.add(nodes);
        }
        trees.stream()
                .filter(nodes -> !nodes.isEmpty())
                .forEach(nodes -> nodes.get(0).parent = nodeAt(nodes.get(0).tree.path("parent")));
        all().filter(Node::failed)
                .forEach(node -> node.ancestors()
                        .takeWhile(above -> !above.hasFailedChild)
                        .forEach(above -> above.hasFailedChild = true));
        focus = nodeAt(trace.path("focus"));
    }

    /** Null for no place, and for one that is not on the trace's first page. */
    private @Nullable Node nodeAt(JsonNode place) {
        List<Node> nodes = place.has("tree") ? trees.get(place.path("tree").asInt()) : List.of();
        return place.path("span").asInt() < nodes.size()
                ? nodes.get(place.path("span").asInt())
                : null;
    }

    private Stream<Node> all() {
        return trees.stream().flatMap(List::stream);
    }

    ToolAnswer answer(String link) {
        choose();
        int spanCount = trace.path("trees")
                .valueStream()
                .mapToInt(tree -> tree.path("spanCount").asInt())
                .sum();
        ObjectNode data =
                JsonNodeFactory.instance.objectNode().put("id", trace.path("id").asText());
        long start = shown.stream()
                .mapToLong(node -> node.span.path("start").asLong())
                .min()
                .orElse(0);
        data.put("start", start)
                .put("spanCount", spanCount)
                .put("failedSpans", all().filter(Node::failed).count());
        list(data.putArray("spans"), null, 0, start);
        ToolAnswer answer = new ToolAnswer(data, link).keep("spans", MAX_SPANS);
        if (shown.size() < spanCount) {
            answer.noteCut(
                    "trace",
                    shown.size() + " of " + spanCount + " spans: failures, the longest waits, and the way to them.");
        }
        if (trace.hasNonNull("nextSkip")) {
            answer.lacks("capped", "Only the first " + trace.path("nextSkip").asInt() + " spans were read.");
        }
        if (trace.hasNonNull("cut")) {
            answer.lacks("capped", trace.path("cut").asText());
        }
        if (trace.path("missingCount").asInt() > 0) {
            answer.lacks(
                    "missingTrees",
                    "Parts of the trace were not sampled, were lost, have expired or are yet to arrive: "
                            + trace.path("missingCount").asInt() + ".");
        }
        if (all().anyMatch(node -> node.span.path("type").asText().equals("(hidden)"))) {
            answer.lacks("hidden", "Of services that are not yours, only the time and the outcome are shown.");
        }
        return answer;
    }

    /** A failure that has none under it is where one began, so those come first. */
    private void choose() {
        Stream.of(
                        Stream.ofNullable(focus),
                        all().filter(node -> node.parent == null).limit(2),
                        all().filter(Node::failed)
                                .sorted(Comparator.comparing(node -> node.hasFailedChild))
                                .limit(MAX_FAILURES),
                        all().filter(node -> node.criticalMs() > 0)
                                .sorted(Comparator.comparingDouble(node -> -node.criticalMs()))
                                .limit(MAX_WAITS))
                .flatMap(nodes -> nodes)
                .forEach(shown::add);
        for (Node node : List.copyOf(shown)) {
            // An event that only links two trees says nothing.
            node.ancestors()
                    .filter(above -> above.span.has("durationMs"))
                    .takeWhile(above -> shown.size() < MAX_SPANS)
                    .forEach(shown::add);
        }
    }

    private void list(ArrayNode into, @Nullable Node under, int depth, long startMillis) {
        shown.stream()
                .filter(node -> Objects.equals(
                        under,
                        node.ancestors().filter(shown::contains).findFirst().orElse(null)))
                .sorted(Comparator.comparingLong(node -> node.span.path("start").asLong()))
                .forEachOrdered(node -> {
                    describe(
                            node,
                            into.addObject().put("depth", depth),
                            startMillis,
                            under == null || !under.tree.path("host").equals(node.tree.path("host")));
                    list(into, node, depth + 1, startMillis);
                });
    }

    private void describe(Node node, ObjectNode into, long startMillis, boolean withHost) {
        JsonNode span = node.span;
        into.put("service", node.tree.path("domain").asText());
        if (withHost) {
            copy(node.tree, into, "environment", "namespace", "host");
        }
        into.put("type", ToolAnswer.printable(span.path("type").asText(), NAME_CHARS))
                .put("name", ToolAnswer.printable(span.path("name").asText(), NAME_CHARS))
                .put("atMs", span.path("start").asLong() - startMillis);
        copy(span, into, "durationMs", "selfMs", "criticalMs", "sampledMs", "blocked", "tags");
        if (node.failed()) {
            into.put("failed", true)
                    .put("status", ToolAnswer.printable(span.path("status").asText(), NAME_CHARS));
        }
        if (node.equals(focus)) {
            into.put("focus", true);
        }
        if (node.equals(focus) || node.parent == null || (node.failed() && !node.hasFailedChild)) {
            JsonNode attributes = span.path("attributes");
            attributes
                    .propertyStream()
                    .limit(MAX_ATTRIBUTES)
                    .forEach(one -> into.withObjectProperty("attributes")
                            .put(
                                    one.getKey(),
                                    ToolAnswer.printable(one.getValue().asText(), VALUE_CHARS)));
            if (attributes.size() > MAX_ATTRIBUTES) {
                into.put("attributesLeftOut", attributes.size() - MAX_ATTRIBUTES);
            }
            String text = span.path(attributes.isEmpty() ? "data" : "text").asText();
            into.put("text", text.isEmpty() ? null : ToolAnswer.printable(text, TEXT_CHARS));
        }
    }

    private static void copy(JsonNode from, ObjectNode into, String... fields) {
        Stream.of(fields).filter(from::has).forEach(field -> into.set(field, from.get(field)));
    }
}
