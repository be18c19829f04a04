package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "deploy", description = "Announce a deploy, or any other change to a service.")
final class DeployCommand extends ServerCommand {
    @Option(names = "--domain", paramLabel = "DOMAIN", required = true, description = "The application.")
    String domain = "";

    @Mixin
    LabelOptions labels = new LabelOptions();

    @Option(names = "--version", paramLabel = "VERSION", description = "As service.version will give it.")
    @Nullable
    String version;

    @Option(names = "--description", paramLabel = "TEXT", description = "What changed.")
    @Nullable
    String description;

    @Override
    public void run() {
        Map<String, String> fields = new HashMap<>(Map.of("domain", domain));
        Optional.ofNullable(labels.environment).ifPresent(value -> fields.put("environment", value));
        Optional.ofNullable(labels.namespace).ifPresent(value -> fields.put("namespace", value));
        Optional.ofNullable(version).ifPresent(value -> fields.put("version", value));
        Optional.ofNullable(description).ifPresent(value -> fields.put("description", value));
        JsonNode deploy = connect().post("deploys", fields).json();
        spec.commandLine()
                .getOut()
                .println(TerminalText.safe("Announced a change to " + ValueFormatter.of(deploy, "service") + "."));
    }
}
