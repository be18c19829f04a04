package io.catamount.catctl.catimport;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** The server's API. Paths are below {@code /api/v1/}, and every failure is an {@link ImportException}. */
public interface ImportTarget {
    JsonNode get(String path);

    void put(String path, Map<String, ?> fields);

    JsonNode post(String path, Map<String, ?> fields);
}
