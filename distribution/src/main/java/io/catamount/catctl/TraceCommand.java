package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "trace", description = "Show a whole trace, with self times and its critical path.")
final class TraceCommand extends QueryCommand {
    @Parameters(paramLabel = "ID", description = "A message id, as in a report's last column, or a W3C trace id.")
    String id = "";

    @Option(names = "--skip", paramLabel = "N", description = "Start after so many spans, in a very large trace.")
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
