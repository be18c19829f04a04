package io.catamount.server.internal.web.openapi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of a route's query or path. Immutable.
 *
 * @param description may be empty
 * @param schema keywords of JSON Schema
 */
public record Param(
        String name,
        String description,
        Map<String, Object> schema,
        boolean isRequired,
        @Nullable Object example) {
    public static Param text(String name, String description) {
        return new Param(name, description, Map.of("type", "string"), false, null);
    }

    public static Param integer(String name, String description) {
        return text(name, description).with("type", "integer");
    }

    public static Param number(String name, String description) {
        return text(name, description).with("type", "number");
    }

    public static Param flag(String name, String description) {
        return text(name, description).with("type", "boolean");
    }

    public static Param choice(String name, String description, String... values) {
        return text(name, description).with("enum", List.of(values));
    }

    public Param required() {
        return new Param(name, description, schema, true, example);
    }

    public Param example(Object value) {
        return new Param(name, description, schema, isRequired, value);
    }

    public Param byDefault(Object value) {
        return with("default", value);
    }

    public Param atLeast(int minimum) {
        return with("minimum", minimum);
    }

    /** Both ends are included. */
    public Param range(int minimum, int maximum) {
        return atLeast(minimum).with("maximum", maximum);
    }

    public Param with(String keyword, Object value) {
        Map<String, Object> keywords = new LinkedHashMap<>(schema);
        keywords.put(keyword, value);
        return new Param(name, description, keywords, isRequired, example);
    }
}
