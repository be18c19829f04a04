package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "traces", description = "Search a domain's traces; by default, those of the last hour.")
final class TracesCommand extends QueryCommand {
    @Option(names = "--domain", required = true, paramLabel = "DOMAIN", description = "The application.")
    String domain = "";

    @Mixin
    TimeRange range = new TimeRange();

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

    @Option(names = "--limit", paramLabel = "N", description = "Traces on a page. Default: 50.")
    @Nullable
    String limit;

    @Option(names = "--next", paramLabel = "MARK", description = "Go on where an earlier page ended.")
    @Nullable
    String next;

    @Override
    ApiClient.Answer ask(ApiClient api) {
        StringJoiner query = new StringJoiner("&");
        BiConsumer<String, @Nullable String> parameters = (parameter, value) -> {
            if (value != null) {
                query.add(parameter + "=" + ApiClient.escape(value));
            }
        };
        // A mark carries its range, which must not move on with --last.
        if (next == null) {
            range.addTo(parameters, spec.commandLine());
        }
        parameters.accept("domain", domain);
        parameters.accept("host", host);
        parameters.accept("type", type);
        parameters.accept("name", name);
        parameters.accept("failed", failed ? "true" : null);
        parameters.accept("minMs", minMillis);
        parameters.accept("text", text);
        parameters.accept("limit", limit);
        parameters.accept("next", next);
        return api.get("traces?" + query);
    }

    @Override
    List<String> render(JsonNode answer) {
        return TracesView.render(answer);
    }
}
