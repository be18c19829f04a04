package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A trace as one indented tree, with each tree under the span that it hangs from, and then its gaps and its path. */
final class TraceView {
    /** Deeper spans give their depth as a number, so that a runaway recursion stays on the screen. */
    private static final int MAX_INDENTED_DEPTH = 30;

    private static final int STEPS_SHOWN = 10;

    private record Place(int tree, int span) {}

    private final JsonNode trace;
    private final Map<Integer, NavigableMap<Integer, List<Integer>>> hanging = new HashMap<>();
    private final Map<Place, JsonNode> missingChildren = new HashMap<>();
    private final List<String> lines = new ArrayList<>();
    private long startMillis;

    private TraceView(JsonNode trace) {
        this.trace = trace;
        for (int tree = 0; tree < trace.path("trees").size(); tree++) {
            JsonNode parent = tree(tree).path("parent");
            if (parent.isObject()) {
                // A part goes on where its parent ends, and is no deeper.
                int span = isPart(tree(tree))
                        ? Integer.MAX_VALUE
                        : parent.path("span").asInt();
                hanging.computeIfAbsent(parent.path("tree").asInt(), absent -> new TreeMap<>())
                        .computeIfAbsent(span, absent -> new ArrayList<>())
                        .add(tree);
            }
        }
        for (JsonNode missing : trace.path("missing")) {
            if (missing.path("role").asText().equals("child")) {
                missingChildren.put(
                        new Place(
                                missing.path("tree").asInt(),
                                missing.path("span").asInt()),
                        missing);
            }
        }
    }

    static List<String> render(JsonNode trace) {
        TraceView view = new TraceView(trace);
        for (int tree = 0; tree < trace.path("trees").size(); tree++) {
            if (!view.tree(tree).path("parent").isObject()) {
                view.addTop(tree);
            }
        }
        view.addCriticalPath();
        view.addGaps();
        return view.lines.stream().skip(1).map(TerminalText::safe).toList();
    }

    private void addTop(int number) {
        JsonNode tree = tree(number);
        startMillis = tree.path("start").asLong();
        lines.addAll(List.of(
                "",
                ValueFormatter.of(tree, "id") + " at " + ValueFormatter.of(tree, "start"),
                origin(tree) + optional(tree, "parentId", ", called by ") + optional(tree, "rootId", ", under "),
                "",
                line("at ms", "took ms", "self ms", false, "")));
        addSpans(number, 0);
    }

    private void addSpans(int number, int rootDepth) {
        JsonNode tree = tree(number);
        NavigableMap<Integer, List<Integer>> below = hanging.getOrDefault(number, new TreeMap<>());
        int place = tree.path("firstSpan").asInt();
        for (JsonNode span : tree.path("spans")) {
            int depth = rootDepth + span.path("depth").asInt();
            addSpan(span, depth);
            JsonNode missing = missingChildren.get(new Place(number, place));
            if (missing != null) {
                addNote(
                        depth + 1,
                        "MISSING: " + ValueFormatter.of(missing, "id") + ", " + ValueFormatter.of(missing, "reason"));
            }
            addTrees(below.remove(place++), depth + 1);
        }
        // What is left are its parts, and the trees that hang from spans on other pages.
        below.forEach((span, trees) -> addTrees(trees, span == Integer.MAX_VALUE ? rootDepth : rootDepth + 1));
    }

    private void addTrees(@Nullable List<Integer> numbers, int depth) {
        for (int number : numbers == null ? List.<Integer>of() : numbers) {
            JsonNode tree = tree(number);
            if (!tree.path("spans").isEmpty()) {
                addNote(
                        depth,
                        "> " + ValueFormatter.of(tree.path("parent"), "relation") + " " + ValueFormatter.of(tree, "id")
                                + ": " + origin(tree));
            }
            addSpans(number, depth);
        }
    }

    private void addSpan(JsonNode span, int depth) {
        lines.add(line(
                String.format(Locale.ROOT, "%+,d", span.path("start").asLong() - startMillis),
                span.has("durationMs")
                        ? ValueFormatter.of(span, "durationMs")
                        : span.path("kind").asText(),
                span.has("selfMs") ? ValueFormatter.of(span, "selfMs") : "",
                span.has("criticalMs"),
                indent(depth) + (depth > MAX_INDENTED_DEPTH ? "(depth " + depth + ") " : "")
                        + ValueFormatter.of(span, "type") + " " + ValueFormatter.of(span, "name")
                        + (span.path("failed").asBoolean() ? "  FAILED: " + ValueFormatter.of(span, "status") : "")));
        span.path("data").asText("").lines().forEach(data -> addNote(depth, "  | " + data.replace("\t", "    ")));
        span.path("links")
                .forEach(link -> addNote(
                        depth, "  caused by the trace " + link.path("traceId").asText()));
        span.path("linkedFrom")
                .forEach(link -> addNote(
                        depth,
                        "  continued by " + ServiceLabels.describe(link) + " in the trace "
                                + link.path("traceId").asText()));
    }

    private void addNote(int depth, String text) {
        lines.add(line("", "", "", false, indent(depth) + text));
    }

    private void addCriticalPath() {
        if (trace.path("criticalPath").size() < 2) {
            return;
        }
        lines.addAll(List.of("", "Most of the critical path (*), in ms:"));
        trace.path("criticalPath")
                .valueStream()
                .sorted(Comparator.comparingDouble(
                        step -> -step.path("criticalMs").asDouble()))
                .limit(STEPS_SHOWN)
                .forEach(step -> lines.add("%12s  %s: %s %s"
                        .formatted(
                                ValueFormatter.of(step, "criticalMs"),
                                ValueFormatter.of(step, "domain"),
                                ValueFormatter.of(step, "type"),
                                ValueFormatter.of(step, "name"))));
    }

    private void addGaps() {
        if (!trace.path("missing").isEmpty()) {
            lines.addAll(List.of("", "Missing trees: " + ValueFormatter.of(trace, "missingCount")));
        }
        for (JsonNode missing : trace.path("missing")) {
            lines.add("  " + ValueFormatter.of(missing, "id") + ", " + ValueFormatter.of(missing, "role") + " of "
                    + ValueFormatter.of(tree(missing.path("tree").asInt()), "id") + ": "
                    + ValueFormatter.of(missing, "reason"));
        }
        if (trace.hasNonNull("cut")) {
            lines.addAll(List.of("", ValueFormatter.of(trace, "cut")));
        }
        if (trace.hasNonNull("nextSkip")) {
            lines.addAll(List.of("", "For the next spans, add --skip " + trace.path("nextSkip")));
        }
    }

    private JsonNode tree(int number) {
        return trace.path("trees").path(number);
    }

    private static boolean isPart(JsonNode tree) {
        return tree.at("/parent/relation").asText().equals("part");
    }

    private static String origin(JsonNode tree) {
        return ServiceLabels.describe(tree) + " on " + ValueFormatter.of(tree, "host")
                + optional(tree, "hostName", ", named ") + optional(tree, "threadName", ", thread ");
    }

    private static String indent(int depth) {
        return "  ".repeat(Math.min(depth, MAX_INDENTED_DEPTH));
    }

    private static String line(String offset, String duration, String self, boolean critical, String text) {
        return "%8s %12s %12s %s %s"
                .formatted(offset, duration, self, critical ? "*" : " ", text)
                .stripTrailing();
    }

    private static String optional(JsonNode tree, String field, String introduction) {
        String value = tree.path(field).asText("");
        return value.isEmpty() ? "" : introduction + value;
    }
}
