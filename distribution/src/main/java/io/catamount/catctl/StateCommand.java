package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "state", description = "Show the server's own health and its count of trees.")
final class StateCommand extends QueryCommand {
    @Override
    ApiClient.Answer ask(ApiClient api) {
        return api.get("state");
    }

    @Override
    List<String> render(JsonNode answer) {
        return StateView.render(answer);
    }
}
