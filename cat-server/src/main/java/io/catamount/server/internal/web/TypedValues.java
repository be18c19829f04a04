package io.catamount.server.internal.web;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.CollectionType;
import io.catamount.common.internal.input.PastedText;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Deserializers for values as people type them: {@code 2%}, {@code 1.5s}, {@code yes}, {@code a, b}. A text is read as
 * its field's type only if it can mean just one thing.
 */
final class TypedValues {
    private TypedValues() {}

    /** Its message says what was expected, and quotes nothing of what was given. */
    static final class WrongValue extends RuntimeException {
        WrongValue(String expected) {
            super(expected, null, false, false);
        }
    }

    private interface Reader<T> {
        T read(JsonNode value, Supplier<FieldPath> field) throws IOException;
    }

    static SimpleModule module() {
        SimpleModule module = new SimpleModule("typed-values").addDeserializer(String.class, of(TypedValues::string));
        add(module, boolean.class, Boolean.class, (value, field) -> yesOrNo(value));
        add(
                module,
                int.class,
                Integer.class,
                (value, field) -> whole(number(value, field), Integer.SIZE).intValue());
        add(
                module,
                long.class,
                Long.class,
                (value, field) -> whole(number(value, field), Long.SIZE).longValue());
        add(
                module,
                double.class,
                Double.class,
                (value, field) -> number(value, field).doubleValue());
        return module.setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyEnumDeserializer(
                    DeserializationConfig config, JavaType type, BeanDescription bean, JsonDeserializer<?> standard) {
                return of((value, field) -> constant(value, type.getRawClass()));
            }

            @Override
            public JsonDeserializer<?> modifyCollectionDeserializer(
                    DeserializationConfig config,
                    CollectionType type,
                    BeanDescription bean,
                    JsonDeserializer<?> standard) {
                return type.getContentType().hasRawClass(String.class) ? of(TypedValues::strings) : standard;
            }
        });
    }

    private static <T> void add(SimpleModule module, Class<T> primitive, Class<T> boxed, Reader<T> reader) {
        module.addDeserializer(primitive, of(reader)).addDeserializer(boxed, of(reader));
    }

    private static <T> JsonDeserializer<T> of(Reader<T> reader) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                FieldPath root = (FieldPath) context.getAttribute(FieldPath.class);
                return reader.read(
                        context.readTree(parser),
                        () -> root.at(parser.getParsingContext().pathAsPointer()));
            }
        };
    }

    /** What a value of this type must be, to end the sentence "It must be". */
    static String expected(Class<?> type) {
        return switch (type.getSimpleName()) {
            case "String" -> "a string";
            case "boolean", "Boolean" -> "true or false";
            case "int", "Integer", "long", "Long", "double", "Double" -> "a number";
            case "List" -> "an array";
            default -> type.isEnum() ? "one of " + String.join(", ", labels(type)) : "an object";
        };
    }

    private static String string(JsonNode value, Supplier<FieldPath> field) throws IOException {
        if (value.isArray() && field.get().isCommaSeparated()) {
            require(!value.isEmpty(), "a list that is not empty");
            return String.join(", ", strings(value, field));
        }
        return text(value);
    }

    private static List<String> strings(JsonNode value, Supplier<FieldPath> field) throws IOException {
        if (value.isValueNode()) {
            String text = text(value);
            if (field.get().isCommaSeparated()) {
                return List.copyOf(PastedText.items(text));
            }
            require(!text.isBlank(), "an array");
            require(!PastedText.COMMA.matcher(text).find(), "an array such as [a, b], since one item may hold a comma");
            return List.of(text);
        }
        require(value.isArray(), "an array");
        List<String> items = new ArrayList<>();
        try {
            for (JsonNode item : value) {
                items.add(string(item, field));
            }
        } catch (WrongValue wrong) {
            throw JsonMappingException.wrapWithPath(wrong, items, items.size());
        }
        return items;
    }

    /** A whole number will do, as JSON spells it in one way only. A fraction has lost its zeros. */
    private static String text(JsonNode value) {
        require(value.isTextual() || value.isIntegralNumber(), "a string");
        // Half of a surrogate pair can be escaped in JSON, but would be stored as a question mark.
        require(
                value.asText().codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE),
                "valid Unicode");
        return value.asText();
    }

    private static boolean yesOrNo(JsonNode value) {
        require(word(value).matches("true|yes|on|false|no|off"), expected(boolean.class));
        return word(value).matches("true|yes|on");
    }

    private static Object constant(JsonNode value, Class<?> type) {
        int index = labels(type).indexOf(word(value));
        require(index >= 0, expected(type));
        return type.getEnumConstants()[index];
    }

    private static List<String> labels(Class<?> type) {
        return Stream.of(type.getEnumConstants())
                .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static String word(JsonNode value) {
        return PastedText.strip(value.asText()).toLowerCase(Locale.ROOT);
    }

    private static BigDecimal number(JsonNode value, Supplier<FieldPath> field) {
        if (value.isTextual()) {
            FieldUnit unit = field.get().unit();
            return unit.parse(value.asText()).orElseThrow(() -> new WrongValue(unit.expected(value.asText())));
        }
        require(value.isNumber() && Double.isFinite(value.asDouble()), "a number");
        return value.decimalValue();
    }

    private static BigInteger whole(BigDecimal number, int bits) {
        require(number.stripTrailingZeros().scale() <= 0, "a whole number");
        require(number.toBigInteger().bitLength() < bits, "a whole number of at most " + bits + " bits");
        return number.toBigInteger();
    }

    private static void require(boolean condition, String expected) {
        if (!condition) {
            throw new WrongValue(expected);
        }
    }
}
