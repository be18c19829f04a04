package io.catamount.server.internal.jaeger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.internal.web.ProblemException;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A query string as Jaeger reads it: some names repeat, of the others the first value counts, and unknown ones are passed over. */
final class JaegerParameters {
    private static final int MAX_VALUES = 1_000;
    private static final int MAX_TAGS = 20;
    private static final BigDecimal MAX_DURATION_NANOS = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Pattern DURATION_PART =
            Pattern.compile("\\G(\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(ns|us|µs|μs|ms|s|m|h|d|w)");

    private final Map<String, List<String>> values;

    JaegerParameters(String uri) {
        try {
            values = new QueryStringDecoder(uri, UTF_8, true, MAX_VALUES + 1, true).parameters();
        } catch (IllegalArgumentException e) {
            throw new ProblemException(400, "The query is not properly escaped: " + e.getMessage());
        }
        if (values.values().stream().mapToInt(List::size).sum() > MAX_VALUES) {
            throw new ProblemException(400, "A query has at most " + MAX_VALUES + " parameters.");
        }
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of()).stream()
                .filter(value -> !value.isEmpty())
                .toList();
    }

    Optional<String> text(String name) {
        return all(name).stream().findFirst();
    }

    String service() {
        return text("service").orElseThrow(() -> new ProblemException(400, "parameter 'service' is required"));
    }

    /** Seventeen digits reach past the year 5000 in microseconds. */
    Optional<Long> number(String name) {
        return text(name).map(text -> {
            if (!text.matches("\\d{1,17}")) {
                throw unreadable(name, "a whole number of up to 17 digits", text);
            }
            return Long.parseLong(text);
        });
    }

    /** One of Go's durations, such as {@code 1m30.5s}. Jaeger's page has days and weeks too. */
    Optional<Long> durationMicros(String name) {
        return text(name).map(String::strip).map(text -> {
            BigDecimal nanos = BigDecimal.ZERO;
            int end = 0;
            for (Matcher part = DURATION_PART.matcher(text); part.find(); end = part.end()) {
                nanos = nanos.add(new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(nanosIn(requireNonNull(part.group(2))))));
            }
            if ((end < text.length() && !text.equals("0")) || nanos.compareTo(MAX_DURATION_NANOS) > 0) {
                throw unreadable(name, "a duration such as 500us, 100ms or 1.5s", text);
            }
            return nanos.longValue() / 1_000;
        });
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "ns" -> 1;
            case "ms" -> 1_000_000;
            case "s" -> 1_000_000_000;
            case "m" -> 60 * nanosIn("s");
            case "h" -> 60 * nanosIn("m");
            case "d" -> 24 * nanosIn("h");
            case "w" -> 7 * nanosIn("d");
            default -> 1_000;
        };
    }

    /** Those of {@code tag=key:value}, and of {@code tags} as a JSON object. */
    Map<String, String> tags() {
        Map<String, String> tags = new LinkedHashMap<>();
        for (String tag : all("tag")) {
            int colon = tag.indexOf(':');
            if (colon < 0) {
                throw unreadable("tag", "key:value", tag);
            }
            tags.put(tag.substring(0, colon), tag.substring(colon + 1));
        }
        all("tags").forEach(json -> objectIn(json).forEachEntry((key, value) -> tags.put(key, value.asText())));
        if (tags.size() > MAX_TAGS) {
            throw new ProblemException(400, "A search has at most " + MAX_TAGS + " tags, not " + tags.size() + ".");
        }
        return tags;
    }

    private static JsonNode objectIn(String json) {
        try {
            JsonNode object = JSON.readTree(json);
            if (object.isObject() && object.valueStream().allMatch(JsonNode::isValueNode)) {
                return object;
            }
        } catch (JsonProcessingException | NumberFormatException e) {
            // Refused below, like JSON of another shape.
        }
        throw unreadable("tags", "a JSON object of strings", json);
    }

    private static ProblemException unreadable(String name, String expected, String given) {
        return new ProblemException(
                400, "unable to parse param '" + name + "': it must be " + expected + ", not \"" + given + "\"");
    }
}
