package io.catamount.catctl.catimport;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** The server's API. Paths are below {@code /api/v1/}, and every failure is an {@link ImportException}. */
public interface ImportTarget {
    JsonNode get(String path, Map<String, String> parameters);

    default JsonNode get(String path) {
        return get(path, Map.of());
    }

    void put(String path, Map<String, ?> fields);

    /** Adds a document to a collection, which must have none of that name. */
    void create(String collection, String name, Map<String, ?> fields);

    JsonNode post(String path, Map<String, ?> fields);

    JsonNode delete(String path, Map<String, String> parameters);
}
