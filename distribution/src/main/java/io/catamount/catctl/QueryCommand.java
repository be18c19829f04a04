package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the commands share: finding the server and its token, asking one question, and printing the answer. */
abstract class QueryCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The server. Default: CAT_URL, or http://127.0.0.1:8080.")
    String url = "http://127.0.0.1:8080";

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "Default: CAT_ADMIN_TOKEN, or the file admin-token in the data directory.")
    @Nullable
    String token;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Default: CAT_DATA_DIR, or ./data.")
    Path dataDir = Path.of("data");

    @Option(names = "--json", description = "Print the server's answer as it is.")
    boolean json;

    abstract ApiClient.Answer ask(ApiClient api);

    /** The lines to print, safe for a terminal. */
    abstract List<String> render(JsonNode answer);

    @Override
    public final void run() {
        ApiClient.Answer answer = ask(new ApiClient(url, token == null ? tokenFromFile() : token));
        print(answer, spec.commandLine().getOut());
    }

    void print(ApiClient.Answer answer, PrintWriter out) {
        if (json) {
            out.println(TerminalText.safeJson(answer.text().strip()));
        } else {
            render(answer.json()).forEach(out::println);
        }
    }

    private String tokenFromFile() {
        Path file = dataDir.resolve("admin-token");
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new Failure(
                    "no token: cannot read " + file + "; give --token, CAT_ADMIN_TOKEN or the server's --data-dir", e);
        }
    }
}
