package io.catamount.server.internal.flowcontrol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads Sentinel's rules and their fields as leniently as Sentinel does. A field that makes no sense leaves its rule out. */
final class SentinelJson {
    /** What a dashboard or a person adds to any rule, and Sentinel takes no notice of. */
    private static final Pattern IGNORED_FIELDS = Pattern.compile(
            "(?i)id|app|ip|port|gmtCreate|gmtModified|name|desc|description|memo|(?:remark|comment|note)s?|[_@/#].*");

    /** A rule cannot be converted. The message ends the sentence "Rule 3 is left out: ". */
    static final class LeftOutException extends RuntimeException {
        LeftOutException(String why) {
            super(why, null, false, false);
        }
    }

    private SentinelJson() {}

    static List<JsonNode> rulesIn(String text) {
        try {
            JsonNode root = DocumentCollection.JSON
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    // Sentinel's parser takes all of these.
                    .withFeatures(
                            JsonReadFeature.ALLOW_JAVA_COMMENTS,
                            JsonReadFeature.ALLOW_TRAILING_COMMA,
                            JsonReadFeature.ALLOW_SINGLE_QUOTES,
                            JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
                    .readTree(text.getBytes(UTF_8));
            if (root.isObject() && !root.valueStream().allMatch(JsonNode::isArray)) {
                return List.of(root);
            }
            return (root.isObject() ? root.valueStream().flatMap(JsonNode::valueStream) : root.valueStream()).toList();
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException bad ? bad.getLocation() : null;
            throw new BadFieldException(
                    "json", "it is not valid JSON" + (at == null ? "." : "; see line " + at.getLineNr() + "."));
        }
    }

    /** A field that is not read here may narrow the rule or change its unit, and without it the limit would be another. */
    static void requireOnly(JsonNode rule, String kind, String fields) {
        Set<String> known = Set.of((fields + " resource limitApp regex").split(" "));
        rule.forEachEntry((field, value) -> require(
                value.isNull()
                        || known.contains(field)
                        || IGNORED_FIELDS.matcher(field).matches(),
                "Sentinel's " + kind + " rules have no field " + KeyLength.shorten(field)
                        + ", which may change its meaning."));
    }

    static boolean hasCaller(JsonNode rule) {
        String caller = rule.path("limitApp").asText("default");
        require(!rule.path("limitApp").isContainerNode(), "its limitApp is not text.");
        require(
                caller.matches("default|other") || !caller.strip().matches("(?i)default|other"),
                "its limitApp would be a caller of that name. Write default or other exactly so.");
        return !caller.equals("default") && !caller.isBlank();
    }

    static int choice(JsonNode rule, String field, int fallback, int most) {
        double value = number(rule, field, fallback);
        require(
                value >= 0 && value <= most && value == (int) value,
                "its " + field + " is not a whole number from 0 to " + most + ".");
        return (int) value;
    }

    static boolean flag(JsonNode rule, String field) {
        String value = rule.hasNonNull(field) ? rule.path(field).asText() : "false";
        require(value.matches("(?i)true|false|1|0"), "its " + field + " is neither true nor false.");
        return value.matches("(?i)true|1");
    }

    /** Sentinel's parser takes a number in quotes too. */
    static double number(JsonNode rule, String field, double fallback) {
        double value = rule.hasNonNull(field) ? rule.path(field).asDouble(Double.NaN) : fallback;
        require(Double.isFinite(value), "its " + field + " is not a number.");
        return value;
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new LeftOutException(otherwise);
        }
    }
}
