package io.catamount.server.internal.web.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The parts of the document that are in the YAML files under {@code openapi/}. */
public final class HandWritten {
    private HandWritten() {}

    static void addTo(ObjectNode document) {
        YAMLMapper yaml = new YAMLMapper();
        try {
            for (String file : "server limits intake alerts senders".split(" ", -1)) {
                JsonSchemas.merge(document, yaml.readTree(read(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(String file) throws IOException {
        try (InputStream in = HandWritten.class.getResourceAsStream("/openapi/" + file + ".yaml")) {
            return in == null ? "{}" : new String(in.readAllBytes(), UTF_8);
        }
    }
}
