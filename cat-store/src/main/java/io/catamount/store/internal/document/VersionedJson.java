package io.catamount.store.internal.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.consumer.NewerFormatException;
import java.io.IOException;

/** Documents that each have their own version, in a field named {@code format}. */
public final class VersionedJson {
    public static final ObjectMapper JSON = new ObjectMapper();

    private VersionedJson() {}

    /** A document of a later format is refused, under the name {@code what}. */
    public static <T> T read(String text, Class<T> type, int knownFormat, String what) throws IOException {
        JsonNode tree = JSON.readTree(text);
        int format = tree.path("format").asInt();
        if (format > knownFormat) {
            throw new NewerFormatException(what, format, knownFormat);
        }
        return JSON.treeToValue(tree, type);
    }

    public static String write(Object document) {
        return JSON.valueToTree(document).toString();
    }
}
