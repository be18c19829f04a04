package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description =
                "Make the server's alert rules, SLOs, routes, senders, limits and dashboards those of a YAML file.")
final class ApplyCommand extends ServerCommand {
    private static final long MAX_BYTES = 4 << 20;

    @Parameters(paramLabel = "FILE", description = "A section that it lacks is left alone.")
    Path file = Path.of("");

    @Option(names = "--dry-run", description = "Check it and list what would change, but change nothing.")
    boolean dryRun;

    @Override
    public void run() {
        String yaml = read();
        JsonNode answer;
        try {
            answer = connect()
                    .post("alerting", Map.of("yaml", yaml, "dryRun", dryRun))
                    .json();
        } catch (CommandException refused) {
            throw String.valueOf(refused.getMessage()).startsWith("line ")
                    ? new CommandException(file + " " + refused.getMessage(), refused)
                    : refused;
        }
        PrintWriter out = spec.commandLine().getOut();
        answer.path("changes").forEach(change -> out.println(TerminalText.safe(change.asText())));
        out.println(
                answer.path("changes").isEmpty()
                        ? "Nothing to change."
                        : dryRun ? "Nothing was changed: this was a dry run." : "Applied.");
    }

    private String read() {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new CommandException(file + " is larger than 4 MB");
            }
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw new CommandException(file + " is not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new CommandException("cannot read " + file + ": " + e, e);
        }
    }
}
