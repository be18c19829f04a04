package io.catamount.server.internal.web;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.CommaSeparated;
import io.catamount.common.internal.input.PastedText;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a request's JSON into a record, or throws a 400 that names the field. Jackson's own binding guesses, and its
 * errors quote values, which may be passwords. A text is read as whatever its field holds, if it can mean only one thing.
 *
 * <p>A component may be a string, boolean, int, long, double, enum (in lower case), record, {@code List} or
 * {@code Map<String, …>}. It is required unless it is an {@code Optional}, which is empty when missing or null.
 */
public final class JsonBody {
    private static final int MAX_DEPTH = 16;
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private JsonBody() {}

    /** The component that a value belongs to, and the objects around it, the innermost first. */
    private record Field(RecordComponent component, List<JsonNode> owners) {
        boolean isCommaSeparated() {
            return component.getAccessor().isAnnotationPresent(CommaSeparated.class);
        }
    }

    public static <B extends Record> B read(byte[] bytes, Class<B> type) {
        try {
            return type.cast(record(MAPPER.readTree(bytes), type, "", List.of()));
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException bad ? bad.getLocation() : null;
            throw new ProblemException(
                    400,
                    "The body is not valid JSON, repeats a field or is over " + MAX_DEPTH + " levels deep"
                            + (at == null
                                    ? "."
                                    : ": see line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
        }
    }

    private static Object value(JsonNode node, JavaType type, String path, Field field) {
        Class<?> raw = type.getRawClass();
        if (raw == Optional.class) {
            return node.isMissingNode() || node.isNull()
                    ? Optional.empty()
                    : Optional.of(value(node, type.containedType(0), path, field));
        }
        if (node.isMissingNode()) {
            throw new BadFieldException(path, "is missing.", "The field \"" + path + "\" is missing.")
                    .because("required");
        }
        if (raw == List.class) {
            return list(node, type.getContentType(), path, field);
        }
        if (raw == Map.class) {
            require(node.isObject(), path, "an object");
            Map<String, Object> entries = new LinkedHashMap<>();
            node.forEachEntry(
                    (key, item) -> entries.put(key, value(item, type.getContentType(), child(path, key), field)));
            return entries;
        }
        if (raw == String.class && node.isArray() && field.isCommaSeparated()) {
            require(!node.isEmpty(), path, "a list that is not empty");
            return list(node, type, path, field).stream().map(String::valueOf).collect(Collectors.joining(", "));
        }
        return raw.isRecord() ? record(node, raw, path, field.owners()) : scalar(node, raw, path, field);
    }

    private static List<Object> list(JsonNode node, JavaType itemType, String path, Field field) {
        if (itemType.getRawClass() == String.class && node.isValueNode() && !node.isNull()) {
            String text = text(node, path);
            if (field.isCommaSeparated()) {
                return List.copyOf(PastedText.items(text));
            }
            require(!text.isBlank(), path, "an array");
            require(
                    !PastedText.COMMA.matcher(text).find(),
                    path,
                    "an array such as [a, b], since one item may hold a comma");
            return List.of(text);
        }
        require(node.isArray(), path, "an array");
        List<Object> items = new ArrayList<>();
        node.forEach(item -> items.add(value(item, itemType, path + "[" + items.size() + "]", field)));
        return items;
    }

    private static Object scalar(JsonNode node, Class<?> type, String path, Field field) {
        if (type == String.class) {
            return text(node, path);
        }
        String word = PastedText.strip(node.asText()).toLowerCase(Locale.ROOT);
        if (type == boolean.class || type == Boolean.class) {
            require(word.matches("true|yes|on|false|no|off"), path, "true or false");
            return word.matches("true|yes|on");
        }
        if (type == int.class || type == Integer.class) {
            return whole(number(node, path, field), Integer.SIZE, path).intValue();
        }
        if (type == long.class || type == Long.class) {
            return whole(number(node, path, field), Long.SIZE, path).longValue();
        }
        if (type == double.class || type == Double.class) {
            return number(node, path, field).doubleValue();
        }
        if (type.isEnum()) {
            List<String> labels = Stream.of(type.getEnumConstants())
                    .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .toList();
            require(labels.contains(word), path, "one of " + String.join(", ", labels));
            return type.getEnumConstants()[labels.indexOf(word)];
        }
        throw new IllegalArgumentException("a body cannot hold a " + type);
    }

    /** A whole number will do, as JSON spells it in one way only. A fraction has lost its zeros. */
    private static String text(JsonNode node, String path) {
        require(node.isTextual() || node.isIntegralNumber(), path, "a string");
        // Half of a surrogate pair can be escaped in JSON, but would be stored as a question mark.
        require(
                node.asText().codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE),
                path,
                "valid Unicode");
        return node.asText();
    }

    private static BigDecimal number(JsonNode node, String path, Field field) {
        if (!node.isTextual()) {
            require(node.isNumber() && Double.isFinite(node.asDouble()), path, "a number");
            return node.decimalValue();
        }
        FieldUnit unit = FieldUnit.of(field.component().getName(), field.owners());
        Optional<BigDecimal> number = unit.parse(node.asText());
        require(number.isPresent(), path, unit.expected(node.asText()));
        return number.orElseThrow();
    }

    private static BigInteger whole(BigDecimal number, int bits, String path) {
        require(number.stripTrailingZeros().scale() <= 0, path, "a whole number");
        require(number.toBigInteger().bitLength() < bits, path, "a whole number of at most " + bits + " bits");
        return number.toBigInteger();
    }

    private static Object record(JsonNode node, Class<?> type, String path, List<JsonNode> around) {
        require(node.isObject(), path, "an object");
        List<RecordComponent> components = List.of(type.getRecordComponents());
        List<String> names = components.stream().map(RecordComponent::getName).toList();
        node.forEachEntry((name, value) -> {
            if (!names.contains(name)) {
                throw new BadFieldException(
                        child(path, name),
                        "there is no such field.",
                        "There is no field \"" + child(path, name) + "\". There are: " + String.join(", ", names)
                                + ".");
            }
        });
        List<JsonNode> owners = Stream.concat(Stream.of(node), around.stream()).toList();
        Object[] values = components.stream()
                .map(component -> value(
                        node.path(component.getName()),
                        MAPPER.constructType(component.getGenericType()),
                        child(path, component.getName()),
                        new Field(component, owners)))
                .toArray();
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
        }
    }

    private static String child(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    private static void require(boolean condition, String path, String expected) {
        if (!condition) {
            String complaint = "must be " + expected + ".";
            throw path.isEmpty()
                    ? new ProblemException(400, "The body " + complaint)
                    : new BadFieldException(path, complaint, "The field \"" + path + "\" " + complaint);
        }
    }
}
