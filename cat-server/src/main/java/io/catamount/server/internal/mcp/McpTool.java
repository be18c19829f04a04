package io.catamount.server.internal.mcp;

import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.openapi.Param;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A read-only tool. Its arguments have the names of the API's parameters, which its errors quote. */
record McpTool(
        String name, String title, String description, List<Param> params, Function<ToolCall, ToolAnswer> handler) {
    static final Param DOMAIN = Param.text("domain", "A service's name, as the tool services gives it.");
    static final Param ENVIRONMENT =
            Param.text("environment", "Such as staging. By default production, or the only one.");
    private static final int MAX_FILTERS = 20;

    /** These, and then the arguments that choose a range of time. */
    static List<Param> overRange(String usualLength, Param... own) {
        return Stream.concat(
                        Stream.of(own),
                        Stream.of(
                                Param.integer(
                                                "minutes",
                                                "The last so many minutes, in place of from and to. By default "
                                                        + usualLength + ".")
                                        .atLeast(1),
                                Param.text(
                                        "from",
                                        "The range's start in ISO-8601 with a zone, such as 2026-03-10T10:00Z."),
                                Param.text("to", "Its end. By default now.")))
                .toList();
    }

    /** An object, whose members become parameters such as {@code where.KEY}. */
    static Param filters(String name, String description) {
        return Param.text(name, description)
                .with("type", "object")
                .with("additionalProperties", Map.of("type", "string"));
    }

    static Param limit(String of, int usual, int most) {
        return Param.integer("limit", "At most so many " + of + ".")
                .range(1, most)
                .byDefault(usual);
    }

    Tool declaration() {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (Param param : params) {
            properties.put(
                    param.name(), param.with("description", param.description()).schema());
        }
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("type", "object");
        schema.put("properties", properties);
        schema.put(
                "required",
                params.stream().filter(Param::isRequired).map(Param::name).toList());
        schema.put("additionalProperties", false);
        return Tool.builder(name, schema)
                .title(title)
                .description(description)
                .annotations(ToolAnnotations.builder()
                        .readOnlyHint(true)
                        .destructiveHint(false)
                        .idempotentHint(true)
                        .openWorldHint(false)
                        .build())
                .build();
    }

    /** The arguments as a query would have them. Their values are left for the route to judge. */
    Map<String, String> read(Map<String, ? extends @Nullable Object> arguments) {
        Map<String, String> query = new LinkedHashMap<>();
        arguments.forEach((given, value) -> {
            Param param = params.stream()
                    .filter(one -> one.name().equals(given))
                    .findFirst()
                    .orElseThrow(() -> new ProblemException(
                            400,
                            name + " has no argument \"" + given + "\". It has: "
                                    + params.stream().map(Param::name).collect(Collectors.joining(", ")) + "."));
            if (value == null || value.equals("")) {
                return;
            }
            if (!"object".equals(param.schema().get("type"))) {
                query.put(given, textOf(given, value));
            } else if (value instanceof Map<?, ?> members && members.size() <= MAX_FILTERS) {
                members.forEach((key, member) -> query.put(given + "." + key, textOf(given + "." + key, member)));
            } else {
                throw new ProblemException(
                        400,
                        given + " must be an object of up to " + MAX_FILTERS + " keys, such as {\"type\": \"SQL\"}.");
            }
        });
        for (Param param : params) {
            if (param.isRequired() && !query.containsKey(param.name())) {
                throw new ProblemException(
                        400, name + " needs the argument " + param.name() + ": " + param.description());
            }
        }
        return query;
    }

    private static String textOf(String name, @Nullable Object value) {
        if (value instanceof Map<?, ?> || (value instanceof List<?> && !name.equals("by"))) {
            throw new ProblemException(400, name + " must be one string, number or boolean.");
        }
        if (value instanceof List<?> items) {
            return items.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        return value instanceof Double number && Double.isFinite(number)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : value == null ? "" : value.toString();
    }
}
