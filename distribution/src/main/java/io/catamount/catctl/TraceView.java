package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A trace as an indented tree, with each span's offset from the root and its duration. */
final class TraceView {
    /** Deeper spans give their depth as a number, so that a runaway recursion stays on the screen. */
    private static final int MAX_INDENTED_DEPTH = 30;

    private TraceView() {}

    static List<String> render(JsonNode trace) {
        List<String> lines = new ArrayList<>();
        for (JsonNode tree : trace.path("trees")) {
            if (!lines.isEmpty()) {
                lines.add("");
            }
            addHeading(tree, lines);
            long startMillis = tree.path("spans").path(0).path("start").asLong();
            tree.path("spans").forEach(span -> addSpan(span, startMillis, lines));
            if (tree.hasNonNull("nextSkip")) {
                lines.add("The tree has " + tree.path("spanCount") + " spans. For the next ones, add --skip "
                        + tree.path("nextSkip"));
            }
        }
        return lines.stream().map(TerminalText::safe).toList();
    }

    private static void addHeading(JsonNode tree, List<String> lines) {
        lines.add(Values.of(tree, "id") + " at " + Values.of(tree.path("spans").path(0), "start"));
        lines.add(Values.of(tree, "domain") + " on " + Values.of(tree, "host") + optional(tree, "hostName", ", named ")
                + optional(tree, "threadName", ", thread ") + optional(tree, "parentId", ", called by ")
                + optional(tree, "rootId", ", under "));
        lines.add("");
        lines.add(line("at ms", "took ms", ""));
    }

    private static void addSpan(JsonNode span, long rootStartMillis, List<String> lines) {
        int depth = span.path("depth").asInt();
        String indent = "  ".repeat(Math.min(depth, MAX_INDENTED_DEPTH));
        String kind = span.path("kind").asText();
        lines.add(line(
                String.format(Locale.ROOT, "%+,d", span.path("start").asLong() - rootStartMillis),
                span.has("durationMs") ? Values.of(span, "durationMs") : kind,
                indent + (depth > MAX_INDENTED_DEPTH ? "(depth " + depth + ") " : "")
                        + Values.of(span, "type") + " " + Values.of(span, "name")
                        + (span.path("failed").asBoolean() ? "  FAILED: " + Values.of(span, "status") : "")));
        span.path("data")
                .asText("")
                .lines()
                .forEach(data -> lines.add(line("", "", indent + "  | " + data.replace("\t", "    "))));
    }

    private static String line(String offset, String duration, String text) {
        return "%8s %12s  %s".formatted(offset, duration, text).stripTrailing();
    }

    private static String optional(JsonNode tree, String field, String introduction) {
        String value = tree.path(field).asText("");
        return value.isEmpty() ? "" : introduction + value;
    }
}
