package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A report as a table, between the range that it covers and the reasons why it may not be exact. */
final class ReportView {
    private ReportView() {}

    static List<String> render(String report, JsonNode answer, ZoneId zone) {
        List<String> lines = new ArrayList<>(heading(report + " report of", answer, zone));
        List<JsonNode> rows = answer.path("rows").valueStream().toList();
        JsonNode earlier = answer.path("earlier");
        ReportTable table = new ReportTable(report, zone);
        if (answer.has("series")) {
            JsonNode points = answer.path("series");
            lines.addAll(table.lines(
                    IntStream.range(0, points.size())
                            .mapToObj(i ->
                                    beside(points.get(i), earlier.path("series").path(i)))
                            .toList(),
                    beside(answer.path("total"), earlier.path("total"))));
        } else if (rows.isEmpty() && answer.path("rowCount").asInt() == 0) {
            lines.add("Nothing in this range.");
        } else {
            lines.addAll(table.lines(rows, beside(answer.path("total"), earlier.path("total"))));
            if (answer.path("rowCount").asInt() > rows.size()) {
                lines.add("The first " + rows.size() + " of " + ValueFormatter.of(answer, "rowCount") + " rows.");
            }
        }
        if (answer.path("total").hasNonNull("historyFrom")) {
            lines.add("firstSeen goes back to " + ValueFormatter.of(answer.path("total"), "historyFrom", zone)
                    + ", where the domain's reports begin.");
        }
        lines.addAll(completeness(answer));
        return lines;
    }

    /** The title goes before the service's name. Ends with a blank line. */
    static List<String> heading(String title, JsonNode answer, ZoneId zone) {
        String against = answer.has("earlier") ? ", against " + range(answer.path("earlier"), zone) : "";
        String others =
                answer.path("others").valueStream().map(ServiceLabels::flagsFor).collect(Collectors.joining("; "));
        return Stream.of(
                        Stream.of(title + " " + ServiceLabels.describe(answer) + ", " + range(answer, zone) + against),
                        Stream.of("Left out: " + others).filter(line -> !others.isEmpty()),
                        Stream.of(""))
                .flatMap(line -> line)
                .map(TerminalText::safe)
                .toList();
    }

    /** Starts with a blank line. */
    static List<String> completeness(JsonNode answer) {
        List<String> lines = new ArrayList<>(List.of(""));
        addVerdict("", answer.path("completeness"), lines);
        if (!answer.at("/earlier/completeness/reasons").isEmpty()) {
            addVerdict("The earlier range: ", answer.at("/earlier/completeness"), lines);
        }
        return lines;
    }

    private static void addVerdict(String prefix, JsonNode completeness, List<String> lines) {
        JsonNode reasons = completeness.path("reasons");
        lines.add(prefix
                + (!completeness.path("complete").asBoolean()
                        ? "Incomplete:"
                        : reasons.isEmpty() ? "Complete and exact." : "Complete, but not exact:"));
        reasons.forEach(reason -> lines.add(TerminalText.safe(
                "  " + ValueFormatter.of(reason, "reason") + ": " + ValueFormatter.of(reason, "message"))));
    }

    private static String range(JsonNode answer, ZoneId zone) {
        return ValueFormatter.of(answer, "from", zone) + " to " + ValueFormatter.of(answer, "to", zone);
    }

    private static JsonNode beside(JsonNode figures, JsonNode earlier) {
        return figures instanceof ObjectNode object && earlier.isObject()
                ? object.deepCopy().set("earlier", earlier)
                : figures;
    }
}
