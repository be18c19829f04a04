package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "domains", description = "List the domains, one a line.")
final class DomainsCommand extends QueryCommand {
    @Mixin
    LabelOptions labels = new LabelOptions();

    @Override
    ApiClient.Answer ask(ApiClient api) {
        return api.get("domains?" + labels.addTo(new StringJoiner("&")));
    }

    @Override
    List<String> render(JsonNode answer) {
        return namesIn(answer).stream().map(TerminalText::safe).toList();
    }

    /** Each is a value for {@code --domain}. */
    static List<String> namesIn(JsonNode answer) {
        return answer.path("domains")
                .valueStream()
                .map(domain -> domain.path(domain.has("qualifiedName") ? "qualifiedName" : "name")
                        .asText())
                .distinct()
                .toList();
    }
}
