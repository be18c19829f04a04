package io.catamount.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.resource.AllowSchemaLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The served document, as a judge of answers. It is stricter than the original in allowing no field that it does not name. */
public final class OpenApiDocument {
    private static final String NAME = "urn:catamount:openapi";

    public final JsonNode root;
    private final JsonSchemaFactory schemas;
    private final Map<String, JsonSchema> compiled = new HashMap<>();

    public OpenApiDocument(JsonNode root) {
        this.root = root;
        JsonNode closed = root.deepCopy();
        close(closed);
        schemas = JsonSchemaFactory.getInstance(
                SpecVersion.VersionFlag.V202012,
                factory -> factory
                        // Nothing but the document itself can be loaded.
                        .schemaLoaders(loaders -> loaders.schemas(Map.of(NAME, closed.toString()))
                        .add(new AllowSchemaLoader(iri ->
                                iri.toString().equals(NAME) || iri.toString().startsWith("classpath:")))));
    }

    /** Closes each place where a value begins, rather than each schema, as schemas extend one another. */
    private static void close(JsonNode node) {
        node.forEach(OpenApiDocument::close);
        Stream.concat(
                        node.path("properties").valueStream(),
                        Stream.of("items", "schema", "contentSchema").map(node::path))
                .filter(JsonNode::isObject)
                .forEach(schema -> ((ObjectNode) schema).put("unevaluatedProperties", false));
    }

    public static String pointer(String... steps) {
        return Stream.of(steps).map(step -> "/" + step.replace("/", "~1")).collect(Collectors.joining());
    }

    /** Where the pointer's object really is. */
    public String follow(String pointer) {
        return root.at(pointer).has("$ref")
                ? root.at(pointer).path("$ref").asText().substring(1)
                : pointer;
    }

    public List<JsonNode> parameters(String path) {
        JsonNode item = root.path("paths").path(path);
        return Stream.concat(
                        item.path("parameters").valueStream(),
                        item.at("/get/parameters").valueStream())
                .map(parameter -> parameter.has("$ref")
                        ? root.at(parameter.path("$ref").asText().substring(1))
                        : parameter)
                .toList();
    }

    /** What is wrong with a value, by the schema at this pointer. */
    public List<String> faults(String pointer, JsonNode value) {
        return compiled
                .computeIfAbsent(pointer, at -> schemas.getSchema(SchemaLocation.of(NAME + "#" + at)))
                .validate(value)
                .stream()
                .map(Object::toString)
                .toList();
    }
}
