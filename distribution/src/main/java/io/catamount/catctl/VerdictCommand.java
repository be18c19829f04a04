package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IExitCodeGenerator;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verdict",
        description = "Judge a deploy. The exit status is 0 if it is good, 3 if it is bad, and 4 if that is not known.")
final class VerdictCommand extends QueryCommand implements IExitCodeGenerator {
    private static final int EXIT_BAD = 3;
    private static final int EXIT_UNKNOWN = 4;
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(10);

    @Option(names = "--domain", paramLabel = "DOMAIN", required = true, description = "The application.")
    String domain = "";

    @Mixin
    LabelOptions labels = new LabelOptions();

    @Option(names = "--version", paramLabel = "VERSION", description = "Default: that of its latest deploy.")
    @Nullable
    String version;

    @Option(
            names = "--wait-minutes",
            paramLabel = "N",
            description = "Ask again while the verdict is pending, for up to so long.")
    int waitMinutes;

    private String verdict = "";

    @Override
    ApiClient.Answer ask(ApiClient api) {
        StringJoiner query = labels.addTo(new StringJoiner("&"));
        DomainCommand.add(query, "domain", domain);
        DomainCommand.add(query, "version", version);
        for (Instant deadline = Instant.now().plus(Duration.ofMinutes(waitMinutes)); ; pause()) {
            ApiClient.Answer answer = api.get("deploys/verdict?" + query);
            verdict = answer.json().path("verdict").asText();
            if (!verdict.equals("pending") || !Instant.now().isBefore(deadline)) {
                return answer;
            }
        }
    }

    private static void pause() {
        try {
            Thread.sleep(POLL_INTERVAL.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("interrupted", e);
        }
    }

    @Override
    List<String> render(JsonNode answer) {
        Stream<String> more = answer.path("regressions")
                .valueStream()
                .skip(1)
                .map(regression -> "  " + ValueFormatter.of(regression, "summary"));
        return Stream.concat(
                        Stream.concat(Stream.of(verdict + ": " + ValueFormatter.of(answer, "summary")), more)
                                .map(TerminalText::safe),
                        ReportView.completeness(answer).stream())
                .toList();
    }

    @Override
    public int getExitCode() {
        return verdict.equals("good") ? 0 : verdict.equals("bad") ? EXIT_BAD : EXIT_UNKNOWN;
    }
}
