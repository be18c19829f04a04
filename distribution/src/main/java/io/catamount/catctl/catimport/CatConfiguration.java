package io.catamount.catctl.catimport;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.alerting.internal.rule.AlertRule;
import io.catamount.server.internal.catimport.ImportedReport;
import io.catamount.store.internal.document.DocumentCollection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Adds CAT's configuration to the server's. Nothing that the server has is replaced, so a second run changes nothing. */
final class CatConfiguration {
    /** The roots of the documents that are read. Rules come last, as they depend on the others. */
    static final List<String> ROOTS = List.of(
            "url-pattern",
            "sample-config",
            "server-config",
            "heartbeat-display-policy",
            "business-report-config",
            "exception-rule-config",
            "monitor-rules");

    private final ImportTarget server;
    private final ImportOptions options;
    private final ConfigNotes notes = new ConfigNotes();
    private final CatSettings settings;
    private final HeartbeatRules heartbeats;
    private final BusinessRules business;
    private final List<AlertRule> rules = new ArrayList<>();

    CatConfiguration(ImportTarget server, ImportOptions options) {
        this.server = server;
        this.options = options;
        settings = new CatSettings(server, notes);
        heartbeats = new HeartbeatRules(options);
        business = new BusinessRules(options);
    }

    void carryOver(Map<Path, ConfigElement> documents, ImportOutput output) {
        documents.entrySet().stream()
                .sorted(Comparator.comparingInt(document -> ROOTS.indexOf(document.getValue().name)))
                .forEach(document -> read(document.getKey(), document.getValue()));
        rules.addAll(business.standardRules(notes));
        heartbeats.noteOverlaps(notes);
        List<String> added = new ArrayList<>();
        Consumer<String> listener = what -> {
            added.add(what);
            output.line((options.dryRun() ? "Would add " : "Added ") + what);
        };
        try {
            settings.save(options.dryRun(), listener);
            saveRules(listener);
        } finally {
            notes.lines().forEach(output::line);
        }
        if (added.isEmpty()) {
            output.line("The configuration has nothing to add.");
        }
    }

    private void read(Path path, ConfigElement root) {
        String file = path.toString();
        switch (root.name) {
            case "url-pattern" -> settings.readUrlPatterns(file, root);
            case "sample-config" -> settings.readSampling(file, root);
            case "server-config" -> settings.readThresholds(file, root);
            case "heartbeat-display-policy" -> heartbeats.readPolicy(root);
            case "business-report-config" -> business.readMetrics(file, root);
            case "exception-rule-config" -> rules.addAll(new ExceptionRules(options).rulesOf(file, root, notes));
            default -> readRules(file, String.valueOf(path.getFileName()), root);
        }
        Map<String, Integer> unread = new LinkedHashMap<>();
        root.countUnread(unread);
        unread.forEach((what, times) -> notes.leftOut(
                file + ", " + what + (times > 1 ? ", " + times + " times" : ""), "nothing here stands for it"));
    }

    private void readRules(String file, String fileName, ConfigElement root) {
        Collection<ConfigElement> all = notes.lastOfEach(file, root.children("rule"), "id");
        Optional<ImportedReport> kind = CallRules.kindOf(fileName, all);
        CallRules calls = new CallRules(options, settings.nameRules());
        for (ConfigElement rule : all) {
            notes.carry(file + ", the rule " + rule.text("id"), rule, item -> {
                if (rule.optional("type").isPresent()) {
                    rules.addAll(business.rulesOf(fileName, rule, item));
                } else if (rule.text("id").contains(";")) {
                    rules.addAll(calls.rulesOf(
                            kind.orElseThrow(
                                    () -> new ImportException(
                                            "it does not say what it watches; put \"transaction\" or \"event\" in the file's name")),
                            rule,
                            item));
                } else {
                    rules.addAll(heartbeats.rulesOf(rule, item));
                }
            });
        }
    }

    private void saveRules(Consumer<String> listener) {
        if (rules.isEmpty()) {
            return;
        }
        Map<String, JsonNode> present = new HashMap<>();
        server.get("rules")
                .path("rules")
                .forEach(rule -> present.put(rule.path("name").asText(), rule));
        for (AlertRule rule : rules) {
            JsonNode json = DocumentCollection.JSON.valueToTree(rule);
            JsonNode earlier = present.putIfAbsent(rule.name(), json);
            if (earlier == null) {
                if (!options.dryRun()) {
                    server.create(
                            "rules",
                            rule.name(),
                            json.properties().stream()
                                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
                }
                listener.accept("the rule \"" + rule.name() + "\"" + (rule.isEnabled() ? "" : ", switched off"));
            } else if (!RuleDraft.parse(earlier).equals(rule)) {
                notes.leftOut("the rule \"" + rule.name() + "\"", "the server has another of that name, which stays");
            }
        }
        notes.changed(
                "every rule",
                "CAT alerted anew in each minute, and here an alert lasts until a healthy one. It is sent where the server's"
                        + " routes say, and not to CAT's receivers"
                        + (options.labels().isEmpty() ? ". Each environment of a service is watched apart" : ""));
    }
}
