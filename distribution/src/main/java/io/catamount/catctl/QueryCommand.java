package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that asks one question and prints the answer. */
abstract class QueryCommand extends ServerCommand {
    @Option(names = "--json", description = "Print the server's answer as it is.")
    boolean json;

    abstract ApiClient.Answer ask(ApiClient api);

    /** The lines to print, safe for a terminal. */
    abstract List<String> render(JsonNode answer);

    @Override
    public final void run() {
        print(ask(connect()), spec.commandLine().getOut());
    }

    void print(ApiClient.Answer answer, PrintWriter out) {
        if (json) {
            out.println(TerminalText.safeJson(answer.text().strip()));
        } else {
            render(answer.json()).forEach(out::println);
        }
    }
}
