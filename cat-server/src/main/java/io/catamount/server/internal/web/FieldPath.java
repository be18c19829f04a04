package io.catamount.server.internal.web;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.catamount.common.internal.input.CommaSeparated;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a request's body, with what was given there and what its record expects.
 *
 * @param text as in {@code conditions[0].minutes}
 * @param type without any {@code Optional} around it
 * @param component the one that the value is, or is an item of
 * @param owners the records' objects around the value, the innermost first
 */
record FieldPath(
        String text,
        JsonNode value,
        JavaType type,
        @Nullable RecordComponent component,
        List<JsonNode> owners) {
    static FieldPath root(JsonNode body, JavaType record) {
        return new FieldPath("", body, record, null, List.of());
    }

    FieldPath at(JsonPointer pointer) {
        return pointer.matches() ? this : child(pointer.getMatchingProperty()).at(pointer.tail());
    }

    /** The step is a field's name, a map's key or a list's index. */
    FieldPath child(String step) {
        if (value.isArray()) {
            JavaType item = type.isCollectionLikeType() ? type.getContentType() : type;
            return new FieldPath(text + "[" + step + "]", value.path(Integer.parseInt(step)), item, component, owners);
        }
        String path = text.isEmpty() ? step : text + "." + step;
        if (type.isMapLikeType()) {
            return new FieldPath(path, value.path(step), type.getContentType(), component, owners);
        }
        RecordComponent named = Stream.of(type.getRawClass().getRecordComponents())
                .filter(one -> one.getName().equals(step))
                .findFirst()
                .orElse(null);
        JavaType declared =
                TypeFactory.defaultInstance().constructType(named == null ? Object.class : named.getGenericType());
        return new FieldPath(
                path,
                value.path(step),
                declared.hasRawClass(Optional.class) ? declared.containedType(0) : declared,
                named,
                Stream.concat(Stream.of(value), owners.stream()).toList());
    }

    boolean isCommaSeparated() {
        return component != null && component.getAccessor().isAnnotationPresent(CommaSeparated.class);
    }

    FieldUnit unit() {
        return FieldUnit.of(component == null ? "" : component.getName(), owners);
    }
}
