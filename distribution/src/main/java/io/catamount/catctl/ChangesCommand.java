package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "changes",
        description = "Say what changed in a domain; by default, in the last 15 minutes against the hour before.")
final class ChangesCommand extends DomainCommand {
    @Mixin
    ComparisonOptions comparison = new ComparisonOptions();

    @Override
    ApiClient.Answer ask(ApiClient api) {
        StringJoiner query = query();
        comparison.addTo(query);
        ApiClient.Answer answer = askingForDomain(api, () -> api.get("changes?" + query));
        if (answer.json().path("findings").isEmpty()) {
            checkDomainExists(api);
        }
        return answer;
    }

    @Override
    List<String> render(JsonNode answer) {
        List<String> lines = new ArrayList<>(ReportView.heading("changes in", answer, range.zone()));
        JsonNode findings = answer.path("findings");
        if (findings.isEmpty()) {
            lines.add(TerminalText.safe(ValueFormatter.of(answer, "summary")));
        }
        for (int index = 0; index < findings.size(); index++) {
            JsonNode finding = findings.get(index);
            String cause = finding.hasNonNull("explainedBy")
                    ? ", a symptom of " + (finding.path("explainedBy").asInt() + 1)
                    : "";
            lines.add(TerminalText.safe(
                    String.format(Locale.ROOT, "%2d. %s", index + 1, ValueFormatter.of(finding, "summary"))));
            lines.add(TerminalText.safe(String.format(
                    Locale.ROOT,
                    "    %s of the change in %s%s; trace %s",
                    percent(finding.path("share").asDouble()),
                    ValueFormatter.of(finding, "measure"),
                    cause,
                    ValueFormatter.of(finding, "traceId"))));
        }
        lines.addAll(ReportView.completeness(answer));
        return lines;
    }

    /** Rounding never makes a little into none, or most into all. */
    static String percent(double share) {
        return share > 0 && share < 0.01 ? "<1%" : share > 0.99 && share < 1 ? ">99%" : Math.round(100 * share) + "%";
    }
}
