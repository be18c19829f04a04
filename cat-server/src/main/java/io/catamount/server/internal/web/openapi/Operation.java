package io.catamount.server.internal.web.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the document says of one route. Filling it is cheap: no schema is made until {@link #addTo}. */
public final class Operation {
    private final String method;
    private final String path;
    private final Map<String, String> texts = new LinkedHashMap<>();
    private final List<Param> params = new ArrayList<>();
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final Map<String, Function<JsonSchemas, JsonNode>> contents = new LinkedHashMap<>();
    private final List<String> extensions = new ArrayList<>();
    private @Nullable Class<?> body;
    private @Nullable Class<?> error;
    private String bodyType = "application/json";
    private int status = 200;
    private String outcome = "OK.";

    public Operation(String method, String path, String id, String summary) {
        this.method = method;
        this.path = path;
        texts.put("operationId", id);
        texts.put("summary", summary);
    }

    public void describe(String description) {
        texts.put("description", description);
    }

    public void addParams(List<Param> more) {
        params.addAll(more);
    }

    public void takes(Class<?> record) {
        body = record;
    }

    public void failsAs(Class<?> record) {
        error = record;
    }

    public void takesBytes(String mediaType) {
        body = mediaType.equals("application/json") ? Object.class : String.class;
        bodyType = mediaType;
    }

    public boolean hasBody() {
        return body != null;
    }

    public void returns(int code, String description) {
        status = code;
        outcome = description;
    }

    public void returnsNothing() {
        status = 204;
    }

    public int status() {
        return status;
    }

    public void addHeader(String name, String description) {
        headers.put(name, description);
    }

    public void addContent(String mediaType, Function<JsonSchemas, JsonNode> schema) {
        contents.put(mediaType, schema);
    }

    public void extend(String members) {
        extensions.add(members);
    }

    void addTo(ObjectNode paths, JsonSchemas schemas) {
        ObjectNode operation =
                paths.withObjectProperty(path.replaceAll(":(\\w+)", "{$1}")).putObject(method.toLowerCase(Locale.ROOT));
        texts.forEach(operation::put);
        addParameters(operation, schemas);
        if (body != null) {
            operation
                    .putObject("requestBody")
                    .put("required", true)
                    .putObject("content")
                    .putObject(bodyType)
                    .set("schema", schemas.of(body));
        }
        ObjectNode responses = operation.putObject("responses");
        ObjectNode response = responses.putObject(Integer.toString(status)).put("description", outcome);
        headers.forEach((name, description) -> response.withObjectProperty("headers")
                .putObject(name)
                .put("description", description)
                .set("schema", schemas.of(String.class)));
        contents.forEach((type, schema) -> response.withObjectProperty("content")
                .putObject(type)
                .set(
                        "schema",
                        type.equals("text/event-stream") ? events(schema.apply(schemas)) : schema.apply(schemas)));
        ObjectNode failure = responses.putObject("default");
        if (error == null) {
            failure.put("$ref", "#/components/responses/Problem");
        } else {
            failure.put("description", "An error.")
                    .withObject("/content/application~1json")
                    .set("schema", schemas.of(error));
        }
        extensions.forEach(members -> JsonSchemas.merge(operation, JsonSchemas.parse(members)));
    }

    private void addParameters(ObjectNode operation, JsonSchemas schemas) {
        List<String> segments = Stream.of(path.split("/"))
                .filter(segment -> segment.startsWith(":"))
                .map(segment -> segment.substring(1))
                .toList();
        Stream<Param> undescribed = segments.stream()
                .filter(name -> params.stream().noneMatch(param -> param.name().equals(name)))
                .map(name -> Param.text(name, ""));
        Stream.concat(undescribed, params.stream()).forEach(param -> {
            boolean inPath = segments.contains(param.name());
            ObjectNode entry = operation.withArrayProperty("parameters").addObject();
            entry.put("name", param.name()).put("in", inPath ? "path" : "query");
            if (inPath || param.isRequired()) {
                entry.put("required", true);
            }
            if (!param.description().isEmpty()) {
                entry.put("description", param.description());
            }
            entry.set("schema", schemas.mapper.valueToTree(param.schema()));
            if (param.example() != null) {
                entry.set("example", schemas.mapper.valueToTree(param.example()));
            }
        });
    }

    private static JsonNode events(JsonNode data) {
        return JsonSchemas.parse("type: string, contentMediaType: application/json")
                .set("contentSchema", data);
    }
}
