package io.catamount.catctl.catimport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.internal.names.WildcardPattern;
import io.catamount.consumer.names.NamePattern;
import io.catamount.consumer.names.NameRules;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds CAT's sampling, slow thresholds and URL patterns to the server's settings. A value that the server has stays. */
final class CatSettings {
    private static final int MAX_ITEMS = 1_000;
    private static final int MAX_CHARS = 1_024;
    private static final double LEAST_SHARE = 0.0001;
    private static final long MAX_SLOW_MILLIS = Duration.ofDays(1).toMillis();
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");
    private static final Pattern ORIGIN = Pattern.compile("^https?://[^/]*(?=/)");
    private static final List<SlowThresholds.Kind> KINDS =
            List.of(SlowThresholds.Kind.URL, SlowThresholds.Kind.SQL, SlowThresholds.Kind.SERVICE);

    private final ImportTarget server;
    private final ConfigNotes notes;
    private final Map<String, Group> groups = new LinkedHashMap<>();

    /** One of {@code /api/v1/settings}, as the server has it and with what is to be added. */
    private record Group(JsonNode revised, List<String> added) {
        ObjectNode value() {
            return (ObjectNode) revised.path("value");
        }
    }

    CatSettings(ImportTarget server, ConfigNotes notes) {
        this.server = server;
        this.notes = notes;
    }

    private Group group(String name) {
        return groups.computeIfAbsent(name, absent -> new Group(server.get("settings/" + name), new ArrayList<>()));
    }

    void readSampling(String file, ConfigElement root) {
        Group sampling = group("sampling");
        for (ConfigElement domain : notes.lastOfEach(file, root.children("domain"), "id")) {
            notes.carry(file + ", the sample of " + domain.text("id"), domain, item -> {
                double given = domain.number("sample", 1);
                double share = Math.max(LEAST_SHARE, Math.min(1, given));
                if (share != given) {
                    item.changed("a share is from 0.0001 to 1 here, so it becomes " + plain(share));
                }
                add(sampling, "domains", Map.of("domain", domain.text("id")), Map.of("share", share));
            });
        }
    }

    /** A server's own thresholds would lose to those for all servers, which are read first. */
    void readThresholds(String file, ConfigElement root) {
        notes.lastOfEach(file, root.children("server"), "id").stream()
                .sorted(Comparator.comparing(one -> !one.text("id").equals("default")))
                .flatMap(one -> one.children("consumer").stream())
                .flatMap(consumer -> consumer.children("long-config").stream())
                .forEach(config -> {
                    KINDS.forEach(kind -> readThreshold(file, config, "default-", kind, Optional.empty()));
                    for (ConfigElement domain : notes.lastOfEach(file, config.children("domain"), "name")) {
                        KINDS.forEach(kind -> readThreshold(file, domain, "", kind, Optional.of(domain.text("name"))));
                    }
                });
    }

    private void readThreshold(
            String file, ConfigElement element, String prefix, SlowThresholds.Kind kind, Optional<String> domain) {
        String attribute = prefix + kind.label() + "-threshold";
        if (element.optional(attribute).isEmpty()) {
            return;
        }
        Group slow = group("slow-calls");
        notes.carry(file + ", " + attribute + domain.map(name -> " of " + name).orElse(""), item -> {
            long ms = Math.round(element.number(attribute, 0));
            long standard = kind.standard().toMillis();
            if (ms < 1 || ms > MAX_SLOW_MILLIS) {
                throw new ImportException("a threshold is from 1 ms to a day here");
            }
            if (ms > standard) {
                item.changed("CAT recorded calls from " + standard + " ms even so; here one under " + ms
                        + " ms is no problem");
            } else if (ms < standard && domain.isEmpty()) {
                item.changed("CAT recorded calls only from " + standard + " ms even so; here one of " + ms
                        + " ms is a problem");
            }
            if (domain.isPresent()) {
                add(slow, "domains", Map.of("domain", domain.get(), "kind", kind.label()), Map.of("ms", ms));
                return;
            }
            ObjectNode everywhere = slow.value().withObjectProperty("ms");
            long present = everywhere.path(kind.label()).asLong();
            if (present != ms && present != standard) {
                throw new ImportException("the server has " + present + " ms, which stays");
            }
            if (present != ms) {
                everywhere.put(kind.label(), ms);
                slow.added.add("kind " + kind.label() + ", ms " + ms);
            }
        });
    }

    void readUrlPatterns(String file, ConfigElement root) {
        Group names = group("names");
        for (ConfigElement pattern : notes.lastOfEach(file, root.children("pattern-item"), "name")) {
            notes.carry(
                    file + ", the pattern " + pattern.text("pattern"),
                    pattern,
                    item -> add(
                            names,
                            "patterns",
                            Map.of("type", "URL", "pattern", patternOf(pattern.text("pattern"), item)),
                            Map.of()));
        }
    }

    private static String patternOf(String given, ConfigNotes.Item item) {
        String path = ORIGIN.matcher(given.strip()).replaceFirst("");
        String pattern = PLACEHOLDER.matcher(path).replaceAll(placeholder -> {
            String word = placeholder.group(1).replaceFirst("(?s):.*", "").replaceAll("\\W", "");
            if (!word.equals(placeholder.group(1))) {
                item.changed(placeholder.group() + " folds any text here, with no test of its length or form");
            }
            return "{" + (word.isEmpty() ? "any" : word) + "}";
        });
        if (new WildcardPattern(pattern).isLiteral()) {
            throw new ImportException("it has no placeholder, and a URL has its own row here without a pattern");
        }
        item.changed("URL transactions of any service are reported as " + pattern
                + ", and not under the pattern's name; a placeholder takes no slash"
                + (pattern.contains("*") ? ", and * is any text" : "")
                + (path.equals(given.strip()) ? "" : "; the scheme and the host are left out"));
        return pattern;
    }

    /** Adds an item to a list of the group, unless that has one with this key. */
    private static void add(Group group, String list, Map<String, String> key, Map<String, Number> values) {
        if (key.values().stream().anyMatch(text -> text.isBlank() || text.length() > MAX_CHARS)) {
            throw new ImportException("a name or a pattern has 1 to " + MAX_CHARS + " characters here");
        }
        ArrayNode items = group.value().withArrayProperty(list);
        for (JsonNode item : items) {
            if (key.entrySet().stream()
                    .allMatch(field -> item.path(field.getKey()).asText().equals(field.getValue()))) {
                values.forEach((name, value) -> {
                    if (item.path(name).asDouble() != value.doubleValue()) {
                        throw new ImportException(
                                "the server has " + plain(item.path(name).asDouble()) + ", which stays");
                    }
                });
                return;
            }
        }
        if (items.size() >= MAX_ITEMS) {
            throw new ImportException("the server has " + MAX_ITEMS + " already, which is the most");
        }
        ObjectNode item = items.addObject();
        new TreeMap<>(key).forEach(item::put);
        values.forEach((name, value) -> item.put(name, new BigDecimal(plain(value.doubleValue()))));
        group.added.add(item.properties().stream()
                .map(field -> field.getKey() + " " + field.getValue().asText())
                .collect(Collectors.joining(", ")));
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    /** Those that will be in force once the patterns are added. */
    NameRules nameRules() {
        JsonNode names = group("names").value();
        Set<NameRules.BuiltIn> builtIn = Stream.of(NameRules.BuiltIn.values())
                .filter(rule -> names.path(rule.name().toLowerCase(Locale.ROOT)).asBoolean())
                .collect(Collectors.toSet());
        return new NameRules(
                builtIn,
                names.path("patterns")
                        .valueStream()
                        .map(one -> new NamePattern(
                                one.path("type").asText(), one.path("pattern").asText()))
                        .toList());
    }

    /** Tells the listener of each thing that is added. */
    void save(boolean dryRun, Consumer<String> listener) {
        groups.forEach((name, group) -> {
            if (group.added.isEmpty()) {
                return;
            }
            if (!dryRun) {
                server.put(
                        "settings/" + name + "?revision="
                                + group.revised.path("revision").asLong(),
                        group.value().properties().stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
            }
            group.added.forEach(what -> listener.accept("to " + name + ": " + what));
            if (!group.revised.path("saved").asBoolean()) {
                notes.changed(
                        "the server's " + name,
                        "once it is saved, with the values that it has now, it no longer follows the server's flags and file");
            }
        });
    }
}
