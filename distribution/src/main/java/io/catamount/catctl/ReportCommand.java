package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Show a report as a table; by default, for the last hour.")
final class ReportCommand extends DomainCommand {
    private static final Pattern BETWEEN_SEPARATORS = Pattern.compile("[^\\r\\n\\t]+");

    @Parameters(
            arity = "0..1",
            paramLabel = "REPORT",
            converter = LowerCaseConverter.class,
            description = "transaction (the default), event, problem, top, ...")
    String report = "transaction";

    @Mixin
    ComparisonOptions comparison = new ComparisonOptions();

    @Option(names = "--type", paramLabel = "TYPE", description = "Only this type, with a row for each name.")
    @Nullable
    String type;

    @Option(names = "--name", paramLabel = "NAME", description = "Only this name.")
    @Nullable
    String name;

    @Option(names = "--host", paramLabel = "HOST", description = "Only this host.")
    @Nullable
    String host;

    @Option(
            names = "--where",
            paramLabel = "KEY=VALUE",
            description = "Only this value of any dimension, as kind=error.")
    Map<String, String> where = new LinkedHashMap<>();

    @Option(
            names = "--by",
            paramLabel = "KEYS",
            split = "\\s*[,，]\\s*",
            hideParamSyntax = true,
            description = "A row for each of these, as host or name,host.")
    List<String> by = new ArrayList<>();

    @Option(
            names = "--step",
            paramLabel = "STEP",
            converter = LowerCaseConverter.class,
            description = "Show the total for each minute, hour, day, week or month.")
    @Nullable
    String step;

    @Option(names = "--limit", paramLabel = "ROWS", description = "At most so many rows.")
    @Nullable
    String limit;

    @Option(names = "--csv", description = "Print CSV, for a spreadsheet.")
    boolean csv;

    @Override
    ApiClient.Answer ask(ApiClient api) {
        if (csv && json) {
            throw usage("give either --csv or --json");
        }
        StringJoiner query = query();
        comparison.addTo(query);
        add(query, "type", type);
        add(query, "name", name);
        add(query, "host", host);
        where.forEach((dimension, value) -> add(query, "where." + dimension, value));
        add(query, "by", by.isEmpty() ? null : String.join(",", by));
        add(query, "step", step);
        add(query, "limit", limit);
        add(query, "format", csv ? "csv" : null);
        ApiClient.Answer answer =
                askingForDomain(api, () -> api.get("reports/" + ApiClient.escape(report) + "?" + query));
        if (answer.json().path("rows").isEmpty()
                && (!csv || answer.text().lines().count() <= 1)) {
            checkDomainExists(api);
        }
        return answer;
    }

    @Override
    void print(ApiClient.Answer answer, PrintWriter out) {
        if (csv) {
            out.print(BETWEEN_SEPARATORS
                    .matcher(answer.text())
                    .replaceAll(text -> Matcher.quoteReplacement(TerminalText.safe(text.group()))));
        } else {
            super.print(answer, out);
        }
    }

    @Override
    List<String> render(JsonNode answer) {
        return ReportView.render(report, answer, range.zone());
    }
}
