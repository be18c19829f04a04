package io.catamount.server.internal.web.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the schemas of an OpenAPI document as TypeScript, a type to a line, so that changes merge well. */
final class TypeScriptWriter {
    private static final String JSON = "/content/application~1json/schema";

    private final JsonNode document;

    TypeScriptWriter(JsonNode document) {
        this.document = document;
    }

    String write() {
        Map<String, String> types = new TreeMap<>();
        document.at("/components/schemas").forEachEntry((name, schema) -> {
            if (!isAlias(schema) && types.put(identifier(name), type(schema)) != null) {
                throw new IllegalArgumentException("two schemas are the type " + identifier(name));
            }
        });
        Map<String, String> answers = new TreeMap<>();
        Map<String, String> bodies = new TreeMap<>();
        for (JsonNode operation : document.path("paths").findParents("operationId")) {
            String id = key(operation.path("operationId").asText());
            Stream.of("/responses/200", "/responses/201")
                    .map(response -> resolve(operation.at(response)).at(JSON))
                    .filter(JsonNode::isObject)
                    .forEach(schema -> answers.put(id, type(schema)));
            if (operation.at("/requestBody" + JSON).isObject()) {
                bodies.put(id, type(operation.at("/requestBody" + JSON)));
            }
        }
        return lines(types, "export type %s = %s;\n")
                + "\n/** By operationId. */\nexport interface Answers {\n" + lines(answers, "  %s: %s;\n")
                + "}\n\n/** By operationId. */\nexport interface Bodies {\n" + lines(bodies, "  %s: %s;\n") + "}\n";
    }

    private static String lines(Map<String, String> entries, String format) {
        return entries.entrySet().stream()
                .map(entry -> format.formatted(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining());
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.at(node.path("$ref").asText().substring(1)) : node;
    }

    /** A named number or string is written out where it is used. */
    private static boolean isAlias(JsonNode schema) {
        return !schema.has("enum") && schema.path("type").toString().matches(".*(string|number|integer).*");
    }

    private String type(JsonNode schema) {
        if (schema.has("const")) {
            return schema.path("const").toString();
        }
        if (schema.has("enum")) {
            return union(schema.path("enum").valueStream().map(JsonNode::toString));
        }
        if (schema.has("anyOf")) {
            return union(schema.path("anyOf").valueStream().map(this::type));
        }
        JsonNode type = schema.path("type");
        // A request may give patterns as a list, but answers have the string, and so do the console's requests.
        if (type.toString().equals("[\"string\",\"array\"]")) {
            return "string";
        }
        return union((type.isArray() ? type.valueStream() : Stream.of(type)).map(one -> type(one.asText(), schema)));
    }

    private String type(String type, JsonNode schema) {
        return switch (type) {
            case "integer" -> "number";
            case "array" -> array(schema);
            case "object", "" -> object(schema);
            default -> type;
        };
    }

    private String array(JsonNode schema) {
        String item = type(schema.path("items"));
        if (schema.path("minItems").asInt() == 2 && schema.path("maxItems").asInt() == 2) {
            return "[" + item + ", " + item + "]";
        }
        return (item.matches("[\\w\\[\\]]+") ? item : "(" + item + ")") + "[]";
    }

    private String object(JsonNode schema) {
        List<String> parts = new ArrayList<>();
        if (schema.has("$ref")) {
            String name = schema.path("$ref").asText().replaceFirst(".*/", "");
            parts.add(isAlias(resolve(schema)) ? type(resolve(schema)) : identifier(name));
        }
        schema.path("allOf").forEach(base -> parts.add(type(base)));
        List<String> required =
                schema.path("required").valueStream().map(JsonNode::asText).toList();
        if (schema.has("properties")) {
            parts.add(schema.path("properties")
                    .propertyStream()
                    .map(field -> key(field.getKey())
                            + (required.contains(field.getKey()) ? ": " : "?: ")
                            + type(field.getValue()))
                    .collect(Collectors.joining("; ", "{ ", " }")));
        }
        if (schema.has("additionalProperties")) {
            parts.add("{ [key: string]: " + type(schema.path("additionalProperties")) + " }");
        }
        return parts.isEmpty() ? (schema.has("type") ? "object" : "unknown") : String.join(" & ", parts);
    }

    private static String union(Stream<String> types) {
        return types.collect(Collectors.joining(" | "));
    }

    /** {@code top.Row} becomes {@code TopRow}. */
    private static String identifier(String name) {
        return Pattern.compile("(?:^|\\W+)(\\w)")
                .matcher(name)
                .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    }

    private static String key(String name) {
        return name.matches("\\w+") ? name : '"' + name + '"';
    }
}
