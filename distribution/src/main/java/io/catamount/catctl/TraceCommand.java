package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "trace", description = "Show a trace as a tree.")
final class TraceCommand extends QueryCommand {
    @Parameters(paramLabel = "ID", description = "A message id, as in a report's last column.")
    String id = "";

    @Option(names = "--skip", paramLabel = "N", description = "Start after so many spans, in a very large tree.")
    int skip;

    @Override
    ApiClient.Answer ask(ApiClient api) {
        return api.get("traces/" + ApiClient.escape(id) + "?skip=" + skip);
    }

    @Override
    List<String> render(JsonNode answer) {
        return TraceView.render(answer);
    }
}
