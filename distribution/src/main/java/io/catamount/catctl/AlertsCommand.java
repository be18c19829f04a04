package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.catctl.TextTable.Style;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "alerts",
        description = "List the alerts that are firing or pending, and the rules that cannot be evaluated.")
final class AlertsCommand extends QueryCommand {
    @Mixin
    LabelOptions labels = new LabelOptions();

    @Override
    ApiClient.Answer ask(ApiClient api) {
        return api.get("alerts?" + labels.addTo(new StringJoiner("&")));
    }

    @Override
    List<String> render(JsonNode answer) {
        TextTable table = new TextTable(List.of(Style.LABEL, Style.LABEL, Style.LABEL, Style.WHOLE, Style.WHOLE));
        table.add(List.of("state", "rule", "where", "since", ""));
        for (JsonNode alert : answer.path("alerts")) {
            String state = alert.path("state").asText();
            table.add(List.of(
                    state.equals("firing") ? alert.path("severity").asText() : state,
                    alert.path("rule").asText(),
                    whereOf(alert),
                    timeOf(alert, "since"),
                    marksOf(alert)));
        }
        List<String> lines =
                new ArrayList<>(answer.path("alerts").isEmpty() ? List.of("No alert is firing.") : table.lines());
        lines.add("");
        for (JsonNode failure : answer.path("unjudged")) {
            lines.add(TerminalText.safe("The rule " + failure.path("rule").asText() + " CANNOT BE EVALUATED in "
                    + whereOf(failure) + " since " + timeOf(failure, "since") + ": "
                    + failure.path("why").asText()));
        }
        lines.add("Evaluated up to " + timeOf(answer, "judgedUntil") + ".");
        return lines;
    }

    private static String whereOf(JsonNode alert) {
        String domain = alert.path("domain").asText();
        return Stream.concat(
                        Stream.of(domain.isEmpty() ? "(this server)" : domain),
                        alert.path("labels").valueStream().map(JsonNode::asText))
                .collect(Collectors.joining(" "));
    }

    private static String timeOf(JsonNode object, String field) {
        return Instant.ofEpochMilli(object.path(field).asLong()).toString();
    }

    private static String marksOf(JsonNode alert) {
        return (alert.path("unrouted").asBoolean() ? "[NOBODY NOTIFIED: no route or no sender] " : "")
                + (alert.path("silenced").asBoolean() ? "[silenced] " : "")
                + (alert.hasNonNull("acknowledgedBy") ? "[acknowledged] " : "")
                + (alert.hasNonNull("doubt")
                        ? "[cannot tell: " + alert.path("doubt").asText() + "]"
                        : "");
    }
}
