package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Lays out any report's rows. A nested field is a column such as {@code client.count}. */
final class ReportTable {
    private static final String EARLIER = "earlier.";
    private static final List<String> MARKS = List.of("overflow", "lowerBound", "maybeEarlier");

    /** The most important first. */
    private static final List<String> LINKS =
            List.of("failedTraceId", "errorTraceId", "slowestTraceId", "recentTraceId");

    private static final List<String> RARELY_READ = List.of("sumMs", "minMs", "stdDevMs", "p9999Ms");
    private static final List<String> OF_WIDE_ROWS = Stream.concat(
                    RARELY_READ.stream(), Stream.of("perSecond", "p90Ms", "p95Ms", "p999Ms", "maxMs"))
            .toList();

    /** Fields left to {@code --json} and {@code --csv}, to keep a row readable. Any other report shows all that it has. */
    private static final Map<String, List<String>> LEFT_OUT = Map.of(
            "transaction", RARELY_READ,
            "dependency", RARELY_READ,
            "storage", RARELY_READ,
            "top", RARELY_READ,
            "problem", List.of("firstInRange", "historyFrom"),
            "cross", OF_WIDE_ROWS,
            "matrix", List.of("sumMs", "min", "traceId"));

    private final String report;
    private final ZoneId zone;

    ReportTable(String report, ZoneId zone) {
        this.zone = zone;
        this.report = report;
    }

    List<String> lines(List<JsonNode> nestedRows, JsonNode nestedTotal) {
        List<JsonNode> rows = nestedRows.stream().map(ReportTable::flat).toList();
        JsonNode total = flat(nestedTotal);
        List<String> fields = fields(rows);
        List<TextTable.Style> styles = new ArrayList<>();
        for (String field : fields) {
            boolean numeric = !ValueFormatter.isTime(field)
                    && rows.stream().anyMatch(row -> row.path(field).isNumber());
            styles.add(numeric ? TextTable.Style.NUMBER : TextTable.Style.LABEL);
        }
        styles.add(TextTable.Style.WHOLE);
        TextTable table = new TextTable(styles);
        table.add(
                append(fields.stream(), rows.stream().anyMatch(row -> !link(row).isEmpty()) ? "trace" : ""));
        for (JsonNode row : rows) {
            table.add(append(
                    fields.stream().map(field -> ValueFormatter.of(row, field, zone)),
                    (link(row) + marks(row)).strip()));
        }
        if (rows.size() > 1 && !total.isEmpty()) {
            table.add(append(fields.stream().map(field -> totalCell(total, field, fields)), ""));
        }
        return table.lines();
    }

    /** Each earlier figure comes right after the current one. */
    private List<String> fields(List<JsonNode> rows) {
        Set<String> present = new LinkedHashSet<>();
        rows.forEach(row -> row.fieldNames().forEachRemaining(present::add));
        List<String> usuallyLeftOut = LEFT_OUT.getOrDefault(report, List.of());
        boolean compared = present.stream().anyMatch(field -> field.startsWith(EARLIER));
        List<String> leftOut = compared && usuallyLeftOut.contains("sumMs") ? OF_WIDE_ROWS : usuallyLeftOut;
        return present.stream()
                .filter(field -> !field.startsWith(EARLIER) && !MARKS.contains(field) && !field.endsWith("TraceId"))
                .filter(field -> !leftOut.contains(leaf(field)))
                .flatMap(field -> Stream.of(field, EARLIER + field))
                .filter(field -> rows.stream()
                        .map(row -> row.path(field))
                        .anyMatch(value ->
                                field.startsWith(EARLIER) ? value.isNumber() : !ValueFormatter.isAbsent(value)))
                .toList();
    }

    private static JsonNode flat(JsonNode row) {
        ObjectNode flat = JsonNodeFactory.instance.objectNode();
        row.properties().forEach(field -> {
            if (field.getValue().isObject()) {
                flat(field.getValue())
                        .properties()
                        .forEach(inner -> flat.set(field.getKey() + "." + inner.getKey(), inner.getValue()));
            } else {
                flat.set(field.getKey(), field.getValue());
            }
        });
        return flat;
    }

    private static String leaf(String field) {
        return field.substring(field.lastIndexOf('.') + 1);
    }

    private String totalCell(JsonNode total, String field, List<String> fields) {
        if (total.path(field).isNumber()) {
            return ValueFormatter.of(total, field, zone);
        }
        return field.equals(fields.get(0)) ? "(total)" : "";
    }

    /** A link that only this report has comes before the common ones. */
    private static String link(JsonNode row) {
        return row.propertyStream()
                .filter(field -> field.getKey().endsWith("TraceId")
                        && !field.getKey().startsWith(EARLIER)
                        && field.getValue().isTextual())
                .min(Comparator.comparingInt(field -> LINKS.indexOf(leaf(field.getKey()))))
                .map(field -> field.getValue().asText())
                .orElse("");
    }

    private static String marks(JsonNode row) {
        return (row.path("overflow").asBoolean() ? "  [overflow]" : "")
                + (row.path("maybeEarlier").asBoolean() ? "  [maybe seen earlier]" : "")
                + (row.path("lowerBound").asBoolean()
                                || row.path(EARLIER + "lowerBound").asBoolean()
                        ? "  [lower bound]"
                        : "");
    }

    private static List<String> append(Stream<String> cells, String last) {
        return Stream.concat(cells, Stream.of(last)).toList();
    }
}
