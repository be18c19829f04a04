package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** A page of a search as a table. */
final class TracesView {
    private TracesView() {}

    static List<String> render(JsonNode page, ZoneId zone) {
        List<String> lines = new ArrayList<>();
        lines.add("traces of " + Values.of(page, "domain") + ", " + Values.of(page, "from", zone) + " to "
                + Values.of(page, "to", zone));
        lines.add("");
        lines.addAll(page.path("traces").isEmpty() ? List.of("None found.") : table(page.path("traces"), zone));
        for (JsonNode reason : page.at("/completeness/reasons")) {
            lines.addAll(List.of("", "Incomplete: " + Values.of(reason, "message")));
        }
        if (page.hasNonNull("next")) {
            String why = page.path("stoppedEarly").asBoolean() ? "The search is not finished." : "There are more.";
            lines.addAll(List.of("", why + " To go on, add --next " + Values.of(page, "next")));
        }
        return lines.stream().map(TerminalText::safe).toList();
    }

    private static List<String> table(JsonNode hits, ZoneId zone) {
        Table table = new Table(List.of(
                Table.Style.WHOLE,
                Table.Style.LABEL,
                Table.Style.NUMBER,
                Table.Style.LABEL,
                Table.Style.LABEL,
                Table.Style.WHOLE));
        table.add(List.of("start", "host", "took ms", "root", "match", "trace"));
        for (JsonNode hit : hits) {
            JsonNode match = hit.path("match");
            table.add(List.of(
                    Values.of(hit, "start", zone),
                    Values.of(hit, "host"),
                    Values.of(hit, "durationMs"),
                    label(hit),
                    match.path("span").asInt() == 0 ? "" : label(match),
                    Values.of(hit, "id")));
        }
        return table.lines();
    }

    private static String label(JsonNode span) {
        return (span.path("failed").asBoolean() ? "FAILED " : "") + Values.of(span, "type") + " "
                + Values.of(span, "name");
    }
}
