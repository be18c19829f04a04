package io.catamount.server.internal.alerting;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import io.catamount.server.internal.web.ProblemException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** A YAML file as a JSON tree of texts, with the line on which each of its fields stands. */
final class YamlWithLines {
    private static final int MAX_DEPTH = 16;
    private static final String NO_ALIASES = "aliases are not read; to begin a pattern with *, put it in quotes.";

    final JsonNode tree;

    /** By paths such as {@code rules[2].minutes}. */
    private final Map<String, Integer> lines = new HashMap<>();

    private final List<String> emptyValues = new ArrayList<>();
    private final YAMLParser yaml;

    /** Throws a 400 that names the line. */
    YamlWithLines(String text) {
        try (YAMLParser parser = new YAMLFactory().createParser(text)) {
            yaml = parser;
            yaml.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            if (yaml.nextToken() != JsonToken.START_OBJECT) {
                throw at(Math.max(1, line()), "expected lines such as \"rules:\", with an ASCII colon.");
            }
            tree = read("", 0);
            while (yaml.nextToken() != null) {
                if (!yaml.getText().isEmpty()) {
                    throw at(line(), "a second document begins; keep everything in one.");
                }
            }
        } catch (JsonProcessingException e) {
            throw e.getCause() instanceof MarkedYAMLException marked
                    ? at(
                            lineOf(marked),
                            "while scanning an alias".equals(marked.getContext())
                                    ? NO_ALIASES
                                    : marked.getProblem() + ".")
                    : at(e.getLocation() == null ? 1 : e.getLocation().getLineNr(), e.getOriginalMessage() + ".");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private JsonNode read(String path, int depth) throws IOException {
        lines.putIfAbsent(path, line());
        if (yaml.isCurrentAlias() || depth > MAX_DEPTH) {
            throw at(line(), yaml.isCurrentAlias() ? NO_ALIASES : "this is nested too deeply.");
        }
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        switch (yaml.currentToken()) {
            case START_OBJECT -> {
                ObjectNode fields = nodes.objectNode();
                while (yaml.nextToken() == JsonToken.FIELD_NAME) {
                    String name = yaml.currentName();
                    String inner = path.isEmpty() ? name : path + "." + name;
                    lines.put(inner, line());
                    yaml.nextToken();
                    fields.set(name, read(inner, depth + 1));
                }
                return fields;
            }
            case START_ARRAY -> {
                ArrayNode items = nodes.arrayNode();
                while (yaml.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(path + "[" + items.size() + "]", depth + 1));
                }
                return items;
            }
            default -> {
                if (yaml.currentToken() == JsonToken.VALUE_NULL) {
                    emptyValues.add(path);
                    return nodes.nullNode();
                }
                // Only its field knows what a value is. To YAML, 010 is eight, and a rule named 1.10 is 1.1.
                return nodes.textNode(yaml.getText());
            }
        }
    }

    /** That a key lacks its colon is noticed only on the line after it. */
    private static int lineOf(MarkedYAMLException fault) {
        return (fault.getProblem().startsWith("could not find") ? fault.getContextMark() : fault.getProblemMark())
                        .getLine()
                + 1;
    }

    private int line() {
        return yaml.currentTokenLocation().getLineNr();
    }

    /** For a section in which leaving a field out widens a rule, so that an unset variable of a template must not. */
    void refuseEmptyValuesUnder(String section) {
        emptyValues.stream()
                .filter(path -> path.startsWith(section + "."))
                .findFirst()
                .ifPresent(path -> {
                    throw blame(path, path + ": give it a value, or leave it out.");
                });
    }

    /** A field that is missing is blamed on what should hold it. */
    ProblemException blame(String path, String complaint) {
        String known = path;
        while (!lines.containsKey(known)) {
            known = known.substring(0, Math.max(0, Math.max(known.lastIndexOf('.'), known.lastIndexOf('['))));
        }
        return at(requireNonNull(lines.get(known)), complaint);
    }

    private static ProblemException at(int line, String complaint) {
        return new ProblemException(400, "line " + line + ": " + complaint);
    }
}
