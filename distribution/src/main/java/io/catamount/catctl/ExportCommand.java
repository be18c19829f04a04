package io.catamount.catctl;

import picocli.CommandLine.Command;

@Command(name = "export", description = "Print the alert rules, SLOs, routes and senders as YAML, without secrets.")
final class ExportCommand extends ServerCommand {
    @Override
    public void run() {
        // YAML has already escaped whatever a terminal would act on.
        spec.commandLine()
                .getOut()
                .print(connect().get("alerting").json().path("yaml").asText());
    }
}
