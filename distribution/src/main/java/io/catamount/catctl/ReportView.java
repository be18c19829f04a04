package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A report as a table, between the range that it covers and the reasons why it may not be exact. */
final class ReportView {
    private static final List<String> KEYS = List.of("type", "name", "host");
    private static final List<String> MARKS = List.of("overflow", "lowerBound");

    /** The most telling first. */
    private static final List<String> LINKS = List.of("failedTraceId", "slowestTraceId", "recentTraceId");

    /** Fields left to {@code --json}, to keep a row readable. Any other report shows all that it has. */
    private static final Map<String, List<String>> LEFT_OUT =
            Map.of("transaction", List.of("sumMs", "minMs", "stdDevMs", "p9999Ms"));

    private ReportView() {}

    static List<String> render(String report, JsonNode answer) {
        List<String> lines = new ArrayList<>();
        lines.add(TerminalText.safe(report + " report of " + Values.of(answer, "domain") + ", "
                + Values.of(answer, "from") + " to " + Values.of(answer, "to")));
        lines.add("");
        List<JsonNode> rows = answer.path("rows").valueStream().toList();
        lines.addAll(rows.isEmpty() ? List.of("Nothing in this range.") : table(report, rows, answer.path("total")));
        lines.add("");
        lines.addAll(completeness(answer.path("completeness")));
        return lines;
    }

    private static List<String> table(String report, List<JsonNode> rows, JsonNode total) {
        List<String> fields = fields(report, rows);
        boolean linked = rows.stream().anyMatch(row -> !link(row).isEmpty());
        List<Table.Style> styles = new ArrayList<>();
        for (String field : fields) {
            boolean numeric = rows.stream().anyMatch(row -> row.path(field).isNumber());
            styles.add(numeric ? Table.Style.NUMBER : Table.Style.LABEL);
        }
        styles.add(Table.Style.WHOLE);
        Table table = new Table(styles);
        table.add(append(fields.stream(), linked ? "trace" : ""));
        for (JsonNode row : rows) {
            table.add(append(fields.stream().map(field -> Values.of(row, field)), (link(row) + marks(row)).strip()));
        }
        if (rows.size() > 1 && total.isObject()) {
            table.add(append(fields.stream().map(field -> totalCell(total, field, fields)), ""));
        }
        return table.lines();
    }

    private static List<String> fields(String report, List<JsonNode> rows) {
        Set<String> fields = new LinkedHashSet<>(KEYS);
        rows.forEach(row -> row.fieldNames().forEachRemaining(fields::add));
        fields.removeAll(MARKS);
        fields.removeAll(LINKS);
        fields.removeAll(LEFT_OUT.getOrDefault(report, List.of()));
        fields.removeIf(field -> rows.stream().allMatch(row -> Values.isAbsent(row.path(field))));
        return List.copyOf(fields);
    }

    private static String totalCell(JsonNode total, String field, List<String> fields) {
        if (total.path(field).isNumber()) {
            return Values.of(total, field);
        }
        return field.equals(fields.get(0)) ? "(total)" : "";
    }

    private static String link(JsonNode row) {
        return LINKS.stream()
                .filter(row::hasNonNull)
                .findFirst()
                .map(link -> row.path(link).asText())
                .orElse("");
    }

    private static String marks(JsonNode row) {
        return (row.path("overflow").asBoolean() ? "  [overflow]" : "")
                + (row.path("lowerBound").asBoolean() ? "  [lower bound]" : "");
    }

    private static List<String> completeness(JsonNode completeness) {
        JsonNode reasons = completeness.path("reasons");
        String verdict = !completeness.path("complete").asBoolean()
                ? "Incomplete:"
                : reasons.isEmpty() ? "Complete and exact." : "Complete, but not exact:";
        Stream<String> explained = reasons.valueStream()
                .map(reason ->
                        TerminalText.safe("  " + Values.of(reason, "reason") + ": " + Values.of(reason, "message")));
        return Stream.concat(Stream.of(verdict), explained).toList();
    }

    private static List<String> append(Stream<String> cells, String last) {
        return Stream.concat(cells, Stream.of(last)).toList();
    }
}
