package io.catamount.catctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Print the alert rules, SLOs, routes, senders, limits and dashboards as YAML, without secrets.")
final class ExportCommand extends ServerCommand {
    @Option(
            names = "--team",
            paramLabel = "NAME",
            description = "Only this team's, in a file that replaces only those.")
    String team = "";

    @Override
    public void run() {
        // YAML has already escaped whatever a terminal would act on.
        spec.commandLine()
                .getOut()
                .print(connect()
                        .get("alerting?team=" + URLEncoder.encode(team, UTF_8))
                        .json()
                        .path("yaml")
                        .asText());
    }
}
