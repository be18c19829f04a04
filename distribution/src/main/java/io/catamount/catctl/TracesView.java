package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** A page of a search as a table. */
final class TracesView {
    private TracesView() {}

    static List<String> render(JsonNode page, ZoneId zone) {
        List<String> lines = new ArrayList<>(ReportView.heading("traces of", page, zone));

        lines.addAll(page.path("traces").isEmpty() ? List.of("None found.") : table(page.path("traces"), zone));
        for (JsonNode reason : page.at("/completeness/reasons")) {
            lines.addAll(List.of("", "Incomplete: " + ValueFormatter.of(reason, "message")));
        }
        if (page.hasNonNull("next")) {
            String why = page.path("stoppedEarly").asBoolean() ? "The search is not finished." : "There are more.";
            lines.addAll(List.of("", why + " To go on, add --next " + ValueFormatter.of(page, "next")));
        }
        return lines.stream().map(TerminalText::safe).toList();
    }

    private static List<String> table(JsonNode hits, ZoneId zone) {
        TextTable table = new TextTable(List.of(
                TextTable.Style.WHOLE,
                TextTable.Style.LABEL,
                TextTable.Style.NUMBER,
                TextTable.Style.LABEL,
                TextTable.Style.LABEL,
                TextTable.Style.WHOLE));
        table.add(List.of("start", "host", "took ms", "root", "match", "trace"));
        for (JsonNode hit : hits) {
            JsonNode match = hit.path("match");
            table.add(List.of(
                    ValueFormatter.of(hit, "start", zone),
                    ValueFormatter.of(hit, "host"),
                    ValueFormatter.of(hit, "durationMs"),
                    label(hit),
                    match.path("span").asInt() == 0 ? "" : label(match),
                    ValueFormatter.of(hit, "id")));
        }
        return table.lines();
    }

    private static String label(JsonNode span) {
        return (span.path("failed").asBoolean() ? "FAILED " : "") + ValueFormatter.of(span, "type") + " "
                + ValueFormatter.of(span, "name");
    }
}
