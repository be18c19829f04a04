package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.message.ServiceKey;

/** Reads the environment and the namespace of an answer, or of a part of one. */
final class ServiceLabels {
    private ServiceLabels() {}

    static ServiceKey keyOf(String name, JsonNode labelled) {
        return new ServiceKey(
                name,
                labelled.path("environment").asText(),
                labelled.path("namespace").asText());
    }

    static String describe(JsonNode labelled) {
        return keyOf(labelled.path("domain").asText("all domains"), labelled).describe();
    }

    /** What to type to get that service. */
    static String flagsFor(JsonNode labelled) {
        return "--environment " + labelled.path("environment").asText("'" + ServiceKey.NONE + "'")
                + (labelled.has("namespace")
                        ? " --namespace " + labelled.path("namespace").asText()
                        : "");
    }
}
