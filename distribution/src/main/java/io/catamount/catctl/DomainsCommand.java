package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "domains", description = "List the domains, one a line.")
final class DomainsCommand extends QueryCommand {
    @Override
    ApiClient.Answer ask(ApiClient api) {
        return api.get("domains");
    }

    @Override
    List<String> render(JsonNode answer) {
        return answer.findValuesAsText("name").stream().map(TerminalText::safe).toList();
    }
}
