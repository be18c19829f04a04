package io.catamount.server.internal.web;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.vertx.core.http.HttpServerResponse;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object whose fields keep their order. */
public final class Json implements Response {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    public Json with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    /** Leaves out what is empty. */
    public Json withText(String name, String value) {
        return value.isEmpty() ? this : with(name, value);
    }

    @JsonValue
    Map<String, @Nullable Object> fields() {
        return fields;
    }

    public byte[] toBytes() {
        try {
            return MAPPER.writeValueAsBytes(this);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(Object value) {
        return MAPPER.valueToTree(value).toString();
    }

    @Override
    public byte[] prepare(HttpServerResponse response) {
        return Response.of("application/json", toBytes()).prepare(response);
    }
}
