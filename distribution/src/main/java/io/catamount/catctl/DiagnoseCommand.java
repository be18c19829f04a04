package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diagnose",
        description = "Rank the causes of what got worse; by default, in the last 15 minutes against the hour before.")
final class DiagnoseCommand extends QueryCommand {
    @Option(names = "--environment", paramLabel = "NAME", description = "Such as staging, or (none).")
    @Nullable
    String environment;

    @Mixin
    TimeRangeOptions range = new TimeRangeOptions();

    @Mixin
    ComparisonOptions comparison = new ComparisonOptions();

    @Override
    ApiClient.Answer ask(ApiClient api) {
        StringJoiner query = new StringJoiner("&");
        DomainCommand.add(query, "environment", environment);
        range.addTo((parameter, value) -> DomainCommand.add(query, parameter, value), spec.commandLine());
        comparison.addTo(query);
        return api.get("diagnosis?" + query);
    }

    @Override
    List<String> render(JsonNode answer) {
        List<String> text = new ArrayList<>();
        JsonNode causes = answer.path("causes");
        if (causes.isEmpty()) {
            text.add(ValueFormatter.of(answer, "summary"));
        }
        for (int index = 0; index < causes.size(); index++) {
            JsonNode cause = causes.get(index);
            text.add(String.format(
                    Locale.ROOT,
                    "%2d. %s: %s",
                    index + 1,
                    ValueFormatter.of(cause, "service"),
                    ValueFormatter.of(cause, "summary")));
            text.add("    " + ChangesCommand.percent(cause.path("share").asDouble()) + " of the harm, "
                    + ValueFormatter.of(cause, "confidence") + " confidence; bad trace "
                    + ValueFormatter.of(cause, "badTraceId") + ", good trace "
                    + ValueFormatter.of(cause, "goodTraceId"));
            cause.path("evidence")
                    .valueStream()
                    .skip(1)
                    .forEach(more -> text.add("    " + (more.path("symptom").asBoolean() ? "So: " : "Also: ")
                            + ValueFormatter.of(more, "summary")));
        }
        return Stream.of(
                        ReportView.heading("diagnosis of", answer, range.zone()),
                        text.stream().map(TerminalText::safe).toList(),
                        ReportView.completeness(answer))
                .flatMap(List::stream)
                .toList();
    }
}
