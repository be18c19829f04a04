package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "traces", description = "Search traces; by default, those of every service in the last hour.")
final class TracesCommand extends DomainCommand {
    @Option(names = "--host", paramLabel = "HOST", description = "Only from this host.")
    @Nullable
    String host;

    @Option(names = "--type", paramLabel = "TYPE", description = "With a span of this type.")
    @Nullable
    String type;

    @Option(names = "--name", paramLabel = "NAME", description = "With a span of this name, as sent or as in a report.")
    @Nullable
    String name;

    @Option(names = "--failed", description = "That span failed; without a type or name, any span.")
    boolean failed;

    @Option(
            names = "--min-ms",
            paramLabel = "MS",
            description = "That span took so long; without a type or name, the root.")
    @Nullable
    String minMillis;

    @Option(names = "--text", paramLabel = "TEXT", description = "A name, status or data contains this.")
    @Nullable
    String text;

    @Option(
            names = "--where",
            paramLabel = "KEY=VALUE",
            description = "That span has exactly this attribute. It can be repeated.")
    Map<String, String> filters = new LinkedHashMap<>();

    @Option(names = "--limit", paramLabel = "N", description = "Traces on a page. Default: 50.")
    @Nullable
    String limit;

    @Option(names = "--next", paramLabel = "MARK", description = "Go on where an earlier page ended.")
    @Nullable
    String next;

    @Override
    ApiClient.Answer ask(ApiClient api) {
        // The value of --next carries its range, which must not move on with --last.
        StringJoiner query = next == null ? query() : queryOfDomain();
        if (next != null) {
            add(query, "zone", range.zone);
        }
        add(query, "host", host);
        add(query, "type", type);
        add(query, "name", name);
        add(query, "failed", failed ? "true" : null);
        add(query, "minMs", minMillis);
        add(query, "text", text);
        filters.forEach((key, value) -> add(query, "where." + key, value));
        add(query, "limit", limit);
        add(query, "next", next);
        ApiClient.Answer answer = askingForDomain(api, () -> api.get("traces?" + query));
        if (answer.json().path("traces").isEmpty()) {
            checkDomainExists(api);
        }
        return answer;
    }

    @Override
    List<String> render(JsonNode answer) {
        return TracesView.render(answer, range.zone());
    }
}
