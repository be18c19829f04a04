package io.catamount.server.internal.web.openapi;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.Doc;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes JSON Schemas of records. Each enum, and each record that is not generic, becomes a named schema. For one thread.
 *
 * <p>A component is required unless it is an {@code Optional} or has {@code @JsonInclude}, and may be null if it is
 * {@code @Nullable}. A boolean with {@code @JsonInclude} is true or absent. {@code @JsonUnwrapped}, {@code @JsonProperty} and
 * {@code @JsonIgnore} mean what they do to Jackson, and {@link Doc} adds descriptions and keywords.
 */
public final class JsonSchemas {
    private static final YAMLMapper YAML = new YAMLMapper();
    private static final String PREFIX = "#/components/schemas/";

    final ObjectMapper mapper;
    final Map<String, JsonNode> named = new TreeMap<>();
    private final Map<String, Class<?>> typesByName = new HashMap<>();

    /** The mapper is the one that writes the answers. */
    public JsonSchemas(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    /** Reads an object's members in YAML's flow style, such as {@code type: integer, minimum: 1}. */
    public static ObjectNode parse(String members) {
        try {
            return YAML.readValue("{" + members + "}", ObjectNode.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not YAML: " + members, e);
        }
    }

    /** Gives a schema a name, and returns a reference to it. */
    public ObjectNode define(String name, JsonNode schema) {
        named.put(name, schema);
        return mapper.createObjectNode().put("$ref", PREFIX + name);
    }

    /** The schema of a type. A generic one needs the schemas of its type arguments. */
    public ObjectNode of(Class<?> type, JsonNode... arguments) {
        ObjectNode schema = mapper.createObjectNode();
        if (type.isRecord() && arguments.length > 0) {
            return ofRecord(type, arguments);
        } else if (type.isRecord() || type.isEnum()) {
            return reference(type);
        } else if (type == Optional.class) {
            return arguments[0].deepCopy();
        } else if (Collection.class.isAssignableFrom(type)) {
            return schema.put("type", "array").set("items", arguments[0]);
        } else if (Map.class.isAssignableFrom(type)) {
            schema.put("type", "object").set("additionalProperties", arguments[1]);
            return arguments[0].has("$ref") ? schema.set("propertyNames", arguments[0]) : schema;
        }
        return switch (type.getSimpleName()) {
            case "String" -> schema.put("type", "string");
            case "boolean", "Boolean" -> schema.put("type", "boolean");
            case "int", "Integer" -> schema.put("type", "integer");
            case "long", "Long" -> schema.put("type", "integer").put("format", "int64");
            case "double", "Double", "Number" -> schema.put("type", "number");
            case "Object", "JsonNode" -> schema;
            default -> throw new IllegalArgumentException("the API cannot hold a " + type.getName());
        };
    }

    private ObjectNode reference(Class<?> type) {
        Doc doc = type.getAnnotation(Doc.class);
        String name = doc == null || doc.name().isEmpty() ? type.getSimpleName() : doc.name();
        // Noted before the components are read, as they may lead back to this type.
        Class<?> known = typesByName.putIfAbsent(name, type);
        if (known == null) {
            named.put(name, type.isEnum() ? ofEnum(type) : ofRecord(type));
        } else if (known != type) {
            throw new IllegalArgumentException(
                    known.getName() + " and " + type.getName() + " are both the schema " + name);
        }
        return mapper.createObjectNode().put("$ref", PREFIX + name);
    }

    private ObjectNode ofEnum(Class<?> type) {
        ObjectNode schema = mapper.createObjectNode().set("enum", mapper.valueToTree(type.getEnumConstants()));
        return described(schema, type.getAnnotation(Doc.class));
    }

    private ObjectNode ofRecord(Class<?> type, JsonNode... arguments) {
        Map<Type, JsonNode> variables = new HashMap<>();
        for (int i = 0; i < arguments.length; i++) {
            variables.put(type.getTypeParameters()[i], arguments[i]);
        }
        ObjectNode schema = mapper.createObjectNode().put("type", "object");
        // A component's annotations are on its accessor.
        Stream.of(type.getRecordComponents())
                .map(RecordComponent::getAccessor)
                .filter(component -> !component.isAnnotationPresent(JsonIgnore.class))
                .forEach(component -> addComponent(schema, component, variables));
        return described(schema, type.getAnnotation(Doc.class));
    }

    private void addComponent(ObjectNode record, Method component, Map<Type, JsonNode> variables) {
        ObjectNode schema = ofNonNull(component.getAnnotatedReturnType(), variables);
        boolean nullable = isNullable(component.getAnnotatedReturnType());
        if (component.isAnnotationPresent(JsonUnwrapped.class)) {
            if (nullable) {
                addAsOptional(record, schema);
            } else {
                record.withArrayProperty("allOf").add(schema);
            }
            return;
        }
        boolean omittable = component.isAnnotationPresent(JsonInclude.class);
        if (omittable && component.getReturnType() == boolean.class) {
            schema.put("const", true);
        }
        if (schema.path("type").asText().equals("string") && component.isAnnotationPresent(CommaSeparated.class)) {
            schema = parse("type: [string, array], items: {type: string}");
            schema.put("description", "With commas between, or as a list. Answers have the string.");
        }
        described(schema, component.getAnnotation(Doc.class));
        JsonProperty renamed = component.getAnnotation(JsonProperty.class);
        String name = renamed == null ? component.getName() : renamed.value();
        record.withObjectProperty("properties").set(name, nullable && !omittable ? orNull(schema) : schema);
        if (!omittable && component.getReturnType() != Optional.class) {
            record.withArrayProperty("required").add(name);
        }
    }

    private void addAsOptional(ObjectNode record, JsonNode part) {
        JsonNode schema = part.has("$ref")
                ? named.getOrDefault(part.path("$ref").asText().substring(PREFIX.length()), part)
                : part;
        schema.path("allOf").forEach(base -> addAsOptional(record, base));
        schema.path("properties").forEachEntry(record.withObjectProperty("properties")::set);
    }

    private ObjectNode ofNonNull(AnnotatedType type, Map<Type, JsonNode> variables) {
        if (type instanceof AnnotatedArrayType array) {
            return of(Collection.class, ofItem(array.getAnnotatedGenericComponentType(), variables));
        }
        JsonNode bound = variables.get(type.getType());
        if (bound != null) {
            return bound.deepCopy();
        }
        Stream<AnnotatedType> arguments = type instanceof AnnotatedParameterizedType generic
                ? Stream.of(generic.getAnnotatedActualTypeArguments())
                : Stream.empty();
        return of(
                mapper.constructType(type.getType()).getRawClass(),
                arguments.map(argument -> ofItem(argument, variables)).toArray(JsonNode[]::new));
    }

    private ObjectNode ofItem(AnnotatedType type, Map<Type, JsonNode> variables) {
        ObjectNode schema = ofNonNull(type, variables);
        return isNullable(type) ? orNull(schema) : schema;
    }

    private static boolean isNullable(AnnotatedType type) {
        return type.isAnnotationPresent(Nullable.class);
    }

    private ObjectNode orNull(ObjectNode schema) {
        if (schema.has("$ref") || schema.has("allOf")) {
            ObjectNode either = mapper.createObjectNode();
            either.putArray("anyOf").add(schema).addObject().put("type", "null");
            return schema.has("description") ? either.set("description", schema.remove("description")) : either;
        }
        if (schema.get("enum") instanceof ArrayNode values) {
            values.addNull();
        }
        JsonNode type = schema.path("type");
        if (type.isTextual()) {
            schema.putArray("type").add(type).add("null");
        }
        return schema;
    }

    private static ObjectNode described(ObjectNode schema, @Nullable Doc doc) {
        if (doc != null && !doc.value().isEmpty()) {
            schema.put("description", doc.value());
        }
        if (doc != null) {
            merge(schema, parse(doc.schema()));
        }
        return schema;
    }

    /** Objects are merged member by member, and any other value is replaced. */
    static void merge(ObjectNode into, JsonNode from) {
        from.forEachEntry((name, value) -> {
            if (into.get(name) instanceof ObjectNode known && value.isObject()) {
                merge(known, value);
            } else {
                into.set(name, value);
            }
        });
    }
}
